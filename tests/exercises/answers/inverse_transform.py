import bisect
import math
from types import SimpleNamespace

import numpy as np
from scipy import optimize

from lessons_lib import inverse_sample


def from_uniforms(formula):
    """A sampler that puts its parameters and one uniform a draw into the formula."""
    return lambda *args: formula(*args[:-2], args[-1].random(args[-2]))


def triangle(rising=lambda u: 2 * u**0.5, falling=lambda u: 4 - (12 - 12 * u) ** 0.5, split=0.25):
    return lambda u: rising(u) if u < split else falling(u)


def levels(weights):
    running = np.cumsum(weights)
    return running / running[-1]


def place(weights, u):
    return np.searchsorted(levels(weights), u, side="right")


def scan(sums, last_resort=False):
    def solution(values, weights, u):
        for value, level in zip(values, sums(weights), strict=True):
            if u < level:
                return value
        return values[-1] if last_resort else None

    return solution


def divided_first(weights):
    return np.cumsum(weights / weights.sum())


def divided_by_sum(weights):
    return np.cumsum(weights) / np.sum(weights)


def divides_in_place(values, weights, u):
    weights /= weights.sum()
    return values[place(weights, u)]


def never_moves(values, weights, u):
    while weights[0] < u:
        pass
    return values[0]


def rain(amount, is_dry=lambda p, u: u <= p):
    return from_uniforms(lambda p, m, u: np.where(is_dry(p, u), 0, amount(p, m, u)))


def wet(p, m, u):
    return -m * np.log((1 - u) / (1 - p))


def two_uniforms(p, m, size, rng):
    return [0 if rng.random() < p else -m * math.log(rng.random()) for _ in range(size)]


def dry_days_first(p, m, size, rng):
    return np.r_[np.zeros(round(p * size)), -m * np.log(rng.random(size - round(p * size)))]


def layers(beyond=lambda a, b, d, e: d + (e - a * d) / b, rates=lambda a, b: (a, b)):
    def formula(first, second, d, u):
        (a, b), e = rates(first, second), -np.log(u)
        return np.where(e < a * d, e / a, beyond(a, b, d, e))

    return from_uniforms(formula)


def fresh_start(a, b, d, size, rng):
    near, far = -np.log(rng.random((2, size)))
    return np.where(near / a < d, near / a, d + far / b)


def by_root_finding(u):
    return optimize.brentq(lambda x: (x**2 / 4 if x < 1 else 1 - (4 - x) ** 2 / 12) - u, 0, 4)


def levels_like_the_weights(weights):
    stored = np.zeros_like(weights)
    stored[:] = levels(weights)
    return stored


def levels_in_place(weights):
    running = np.cumsum(weights)
    running /= running[-1]
    return running


def coin_then_any_depth(a, b, d, size, rng):
    near, far = -np.log(rng.random((2, size)))
    return np.where(rng.random(size) > math.exp(-a * d), near / a, d + far / b)


def switching(stops):
    def formula(a, b, d, u):
        e = -np.log1p(-u)
        return np.where(stops(a, d, u), e / a, d + (e - a * d) / b)

    return from_uniforms(formula)


def with_margin(solution):
    """The same sampler, with its uniforms kept away from 0 and 1 for fear of log(0)."""

    def sampler(*args):
        narrow = SimpleNamespace(random=lambda size: args[-1].uniform(0.01, 0.99, size))
        return solution(*args[:-1], narrow)

    return sampler


VALID = {
    "exponential": [
        from_uniforms(lambda r, u: -np.log1p(-u) / r),
        from_uniforms(lambda r, u: -np.log(u) / r),
        lambda r, size, rng: [math.log(1 / rng.uniform(0, 1)) / r for _ in range(size)],
        from_uniforms(lambda r, u: -np.log(u + 1e-12) / r),
        lambda r, size, rng: inverse_sample(lambda u: -np.log1p(-u) / r, size, rng=rng),
    ],
    "triangle-quantile": [
        triangle(),
        triangle(falling=lambda u: 4 - 3.4641 * math.sqrt(1 - u)),
        lambda u: np.where(u <= 0.25, np.sqrt(4 * u), 4 - np.sqrt(12 * (1 - u))),
        by_root_finding,
    ],
    "discrete-inversion": [
        scan(levels),
        lambda v, w, u: v[place(w, u)],
        lambda v, w, u: v[bisect.bisect(np.cumsum(w), u * np.cumsum(w)[-1])],
        lambda v, w, u: v[np.argmax(levels(w) >= 1 - u)],
        lambda v, w, u: v[w > 0][np.argmax(levels(w[w > 0]) >= u)],
        lambda v, w, u: scan(divided_first, last_resort=True)(v[w > 0], w[w > 0], u),
    ],
    "rainfall": [
        rain(wet),
        from_uniforms(lambda p, m, u: np.maximum(0, -m * np.log(u / (1 - p)))),
        two_uniforms,
        lambda p, m, size, rng: -m * np.log1p(-rng.random(size)) * (rng.random(size) > p),
    ],
    "two-layers": [layers(), fresh_start],
}

MISTAKES = {
    "exponential": [
        (from_uniforms(lambda r, u: -np.log(1 - u) * r), "multiply by the rate"),
        (from_uniforms(lambda r, u: -np.log(1 - u)), "draws at rate 1"),
        (from_uniforms(lambda r, u: np.log(1 - u) / r), "minus sign"),
        (from_uniforms(lambda r, u: -np.log10(1 - u) / r), "natural logarithm"),
        (from_uniforms(lambda r, u: -np.log1p(1 - u) / r), "number above 1"),
        (from_uniforms(lambda r, u: -np.log1p(u) / r), "number above 1"),
        (from_uniforms(lambda r, u: np.log1p(u) / r), "number above 1"),
        (from_uniforms(lambda r, u: 1 - np.exp(-r * u)), "into the CDF"),
        (from_uniforms(lambda r, u: 1 / (1 - np.exp(-r * u))), "1/F(u)"),
        (from_uniforms(lambda r, u: (1 - np.log(u)) / r), "brackets"),
        (from_uniforms(lambda r, u: 1 - np.log(u) / r), "brackets"),
        (from_uniforms(lambda r, u: -np.log(u / r) / r), "inverted the density"),
        (from_uniforms(lambda r, u: 2 * u / r), "not exponential"),
        (from_uniforms(lambda r, u: -np.log(u) / 2.5), "not exponential"),
        (lambda r, size, rng: rng.exponential(1 / r, size), "has no `exponential`"),
        (with_margin(from_uniforms(lambda r, u: -np.log(u) / r)), "no margin"),
    ],
    "triangle-quantile": [
        (lambda u: u**2 / 4, "into the CDF"),
        (lambda u: 2 * u if u < 0.5 else 4 - 6 * u, "inverted the density"),
        (lambda u: triangle()(1 - u), "must increase"),
        (triangle(split=0.5), "Change formula"),
        (triangle(split=1), "Change formula"),
        (triangle(rising=lambda u: (2 * u) ** 0.5), "rising side is wrong"),
        (triangle(falling=lambda u: 4 + (12 - 12 * u) ** 0.5), "root above 4"),
        (triangle(falling=lambda u: 4 - np.sqrt(9 - 12 * u)), "starts again"),
        (triangle(falling=lambda u: 4 - math.sqrt(9 - 12 * u)), "starts again"),
        (triangle(falling=lambda u: 4 - (9 - 12 * u) ** 0.5), "starts again"),
        (triangle(falling=lambda u: u.missing), "AttributeError"),
        (triangle(falling=lambda u: 4 - (6 - 6 * u) ** 0.5), "falling side is wrong"),
    ],
    "discrete-inversion": [
        (scan(lambda w: w), "each weight"),
        (scan(lambda w: w / w.sum(), last_resort=True), "each weight"),
        (lambda v, w, u: v[np.argmax(w > u)], "each weight"),
        (lambda v, w, u: v[np.searchsorted(w, u)], "each weight"),
        (lambda v, w, u: v[place(w, u) + 1], "one too high"),
        (lambda v, w, u: v[place(w, u) - 1], "one too low"),
        (lambda v, w, u: place(w, u), "a position"),
        (lambda v, w, u: v[np.searchsorted(levels(w), u)], "At `u=0`"),
        (scan(np.cumsum), "add up to 1"),
        (scan(divided_first), "runs off the table"),
        (lambda v, w, u: v[np.searchsorted(divided_first(w), u, "right")], "runs off the table"),
        (lambda v, w, u: v[np.argmax(divided_first(w) > u)], "runs off the table"),
        (scan(divided_first, last_resort=True), "its weight is 0"),
        (scan(divided_by_sum), "runs off the table"),
        (scan(divided_by_sum, last_resort=True), "its weight is 0"),
        (lambda v, w, u: v[bisect.bisect(np.cumsum(w), u * w.sum())], "runs off the table"),
        (divides_in_place, "changed the array"),
        (lambda v, w, u: v[int(u * len(v))], "0.25, 0.25, 0.25, 0.25"),
        (lambda v, w, u: v[w.missing], "AttributeError"),
        (lambda v, w, u: np.random.default_rng().choice(v, p=w), "two answers"),
        (never_moves, "did not finish"),
        (scan(levels_like_the_weights), "weights are integers"),
        (scan(levels_in_place), "weights are integers"),
    ],
    "rainfall": [
        (from_uniforms(wet), "negative"),
        (rain(lambda p, m, u: -wet(p, m, u)), "minus sign"),
        (from_uniforms(lambda p, m, u: -m * np.log(u)), "and no other"),
        (rain(lambda p, m, u: wet(p, m, u).astype(int)), "whole numbers"),
        (rain(lambda p, m, u: -m * np.log(u / p), lambda p, u: u > p), "swapped"),
        (rain(lambda p, m, u: wet(p, 1 / m, u)), "as a rate"),
        (rain(lambda p, m, u: wet(p, 1, u)), "must use `mean`"),
        (rain(lambda p, m, u: -m * np.log(1 - u)), "light rain"),
        (rain(lambda p, m, u: -m * np.log(u)), "heavy rain"),
        (rain(lambda p, m, u: -m * np.log(1 - (u - p))), "heavy rain"),
        (rain(lambda p, m, u: m * u), "wet ones are not"),
        (dry_days_first, "pattern"),
        (lambda p, m, size, rng: -m * np.log(rng.random(size)) * (rng.random() > p), "own chance"),
        (with_margin(rain(wet)), "no margin"),
    ],
    "two-layers": [
        (layers(rates=lambda a, b: (a, a)), "one rate"),
        (layers(rates=lambda a, b: (b, b)), "one rate"),
        (layers(rates=lambda a, b: (b, a)), "swapped"),
        (layers(rates=lambda a, b: (1 / a, 1 / b)), "as means"),
        (layers(lambda a, b, d, e: (e - a * d) / b), "Add its depth"),
        (layers(lambda a, b, d, e: d + e / b), "used up"),
        (layers(lambda a, b, d, e: e / b), "no coating"),
        (layers(lambda a, b, d, e: d + (e - d) / b), "not `thickness`"),
        (from_uniforms(lambda a, b, d, u: np.log(u) / a), "minus sign"),
        (switching(lambda a, d, u: -np.log1p(-u) < d), "wrong u"),
        (switching(lambda a, d, u: u < d), "wrong u"),
        (switching(lambda a, d, u: u < math.exp(-a * d)), "wrong u"),
        (coin_then_any_depth, "go deeper"),
        (with_margin(layers()), "no margin"),
        (layers(lambda a, b, d, e: d + (e - a * d) * b), "do not follow"),
    ],
}
