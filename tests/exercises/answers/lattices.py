import itertools
import math
from collections import Counter

import numpy as np

import lessons_lib
from lessons_lib import spectral_test


def counter(
    order=sorted,
    wrap=lambda b, days: [b[0] + days],
    count=lambda gaps: len(gaps) - len(set(gaps)),
):
    def solution(birthdays, days):
        ordered = order(birthdays)
        return count(np.diff(ordered + wrap(ordered, days)))

    return solution


def sorts_in_place(birthdays, days):
    birthdays.sort()
    gaps = [(birthdays[i] - birthdays[i - 1]) % days for i in range(len(birthdays))]
    return sum(gap in gaps[:i] for i, gap in enumerate(gaps))


def predictor(
    ratio=lambda first, second, m: second * pow(first, -1, m) % m,
    finish=lambda a, c, x1, x2, m: (a * x2 + c) % m,
):
    def solution(x0, x1, x2, m):
        a = ratio(x1 - x0, x2 - x1, m)
        return finish(a, (x1 - a * x0) % m, x1, x2, m)

    return solution


def by_search(first, second, m):
    return next(a for a in range(m) if (a * first - second) % m == 0)


def reducer(
    nearest=lambda p, r: (2 * p + r) // (2 * r),
    done=lambda vv, ww: vv >= ww,
    result=min,
    kind=object,
):
    def solution(a, m):
        v, w = np.array([m, 0], dtype=kind), np.array([-a, 1], dtype=kind)
        while True:
            v = v - nearest(v @ w, w @ w) * w
            if done(v @ v, w @ w):
                return result(v @ v, w @ w)
            v, w = w, v

    return solution


def shortest_vector(a, m):
    """A student's own helper, which happens to have the library's name."""
    return reducer()(a, m)


def searches(a, m):
    return min(min(a * s % m, -a * s % m) ** 2 + s**2 for s in range(1, m))


VALID = {
    "lattice-normal": [(6, 2), [-6, -2], np.array([6.0, 2.0])],
    "good-multiplier": [501, 729.0, np.int64(4041)],
    "repeated-spacings": [
        counter(),
        counter(count=lambda gaps: np.sum(np.diff(np.sort(gaps)) == 0)),
        sorts_in_place,
    ],
    "predict-lcg": [
        predictor(),
        lambda x0, x1, x2, m: np.uint64((x2 + (x2 - x1) ** 2 * pow(x1 - x0, -1, m)) % m),
    ],
    "spectral-pairs": [
        reducer(),
        reducer(nearest=lambda p, r: round(p / r)),
        lambda a, m: shortest_vector(a, m),
    ],
}

MISTAKES = {
    "lattice-normal": [
        ((0, 0), "zero vector"),
        ((0.95, 0.32), "whole numbers"),
        ((-29, 1), "a long one"),
        ((2, 6), "swapped"),
        ((-6, 2), "sign"),
        ((2, -6), "along the lines"),
        ((3, 1), "cancelled"),
        ((1, 2), "`59`"),
        (0.16, "length 2"),
    ],
    "good-multiplier": [
        (0.91, "multiplier itself"),
        (4096 + 501, "multiplier itself"),
        (503, "full period"),
        (5, "dimension 2"),
        (65, "dimension 3"),
        ([501, 729], "one number"),
    ],
    "repeated-spacings": [
        (counter(order=list), "Sort the birthdays"),
        (counter(order=lambda b: sorted(set(b))), "spacing of 0"),
        (counter(wrap=lambda b, days: []), "is missing"),
        (counter(wrap=lambda b, days: [days]), "year's end"),
        (counter(wrap=lambda b, days: [b[0]]), "plus `days`"),
        (counter(wrap=lambda b, days: [b[0] + days - 1]), "their sum"),
        (counter(count=len), "their sum"),
        (lambda b, days: len(b) - len(set(b)), "repeated birthdays"),
        (counter(count=lambda g: np.sum(g[1:] == g[:-1])), "neighbouring"),
        (counter(count=lambda g: len(set(g))), "different spacings"),
        (counter(count=lambda g: sum(k > 1 for k in Counter(g).values())), "value once"),
        (counter(count=lambda g: sum(k for k in Counter(g).values() if k > 1)), "first appear"),
        (counter(count=lambda g: sum(x == y for x, y in itertools.combinations(g, 2))), "pairs"),
    ],
    "predict-lcg": [
        (predictor(ratio=lambda d, e, m: e / d), "Ordinary division"),
        (predictor(ratio=lambda d, e, m: e // d), "Ordinary division"),
        (predictor(ratio=lambda d, e, m: d * pow(e, -1, m)), "upside down"),
        (predictor(ratio=lambda d, e, m: e * d), "Test your a and c"),
        (lambda x0, x1, x2, m: (x2 + (x2 - x1) // (x1 - x0) * (x2 - x1)) % m, "Ordinary division"),
        (predictor(ratio=lambda d, e, m: abs(e) * pow(abs(d), -1, m)), "wrong sign"),
        (predictor(ratio=lambda d, e, m: e * pow(d, m - 2, m)), "not prime"),
        (predictor(ratio=by_search), "too many multipliers"),
        (predictor(finish=lambda a, c, x1, x2, m: a), "is the multiplier"),
        (predictor(finish=lambda a, c, x1, x2, m: a * x2 + c), "remainder on division"),
        (predictor(finish=lambda a, c, x1, x2, m: a * x2 % m), "increment"),
        (predictor(finish=lambda a, c, x1, x2, m: (a * x1 + c) % m), "`x2` again"),
        (predictor(finish=lambda a, c, x1, x2, m: (float(a) * x2 + c) % m), "digits"),
        (lambda x0, x1, x2, m: x2 * x2 * pow(x1, -1, m) % m, "increment"),
    ],
    "spectral-pairs": [
        (reducer(result=max), "second shortest"),
        (reducer(result=lambda vv, ww: math.sqrt(ww)), "Return its square"),
        (reducer(result=lambda vv, ww: math.sqrt(ww) ** 2), "square root"),
        (reducer(nearest=lambda p, r: p // r), "nearest whole number"),
        (reducer(nearest=lambda p, r: p / r), "keep q whole"),
        (reducer(done=lambda vv, ww: True), "repeat until"),
        (reducer(done=lambda vv, ww: vv > ww), "strictly shorter"),
        (reducer(kind=float), "digits"),
        (reducer(kind=None, nearest=lambda p, r: round(p / r)), "overflow"),
        (searches, "too slow"),
        (reducer(nearest=lambda p, r: int(p / r)), "nearest whole number"),
        (lambda a, m: spectral_test(a, m, 2), "yourself"),
        (lambda a, m: lessons_lib.spectral_test(a, m, 2), "yourself"),
    ],
}
