import numpy as np
from scipy import stats

from lessons_lib import mean_estimate


def pairs(mirror=lambda x, m: 2 * m - x, error=lambda a, b: stats.sem((a + b) / 2), scale=0.5):
    def solution(h, x, centre):
        a, b = h(x), h(mirror(x, centre))
        return scale * np.mean(a + b), error(a, b)

    return solution


def pairs_in_a_loop(h, x, centre):
    result = mean_estimate([(h(value) + h(centre - (value - centre))) / 2 for value in x])
    return [result.value, result.standard_error]


def slope(y, c):
    return np.polyfit(c, y, 1)[0]


def halves(fit=slope, choose=lambda b: b[::-1], origin=lambda c, part, m: m, combine=np.mean):
    def solution(y, c, known_mean):
        ys, cs = np.split(y, 2), np.split(c, 2)
        coefficients = choose([fit(*half) for half in zip(ys, cs, strict=True)])
        parts = zip(ys, cs, coefficients, strict=True)
        return combine([np.mean(v - b * (w - origin(c, w, known_mean))) for v, w, b in parts])

    return solution


def halves_about_the_known_mean(y, c, m):
    return halves(lambda y, c: np.mean((y - y.mean()) * (c - m)) / np.mean((c - m) ** 2))(y, c, m)


def strata(
    value=lambda p, means, n: np.sum(p * means),
    error=lambda p, var, n: np.sqrt(np.sum(p**2 * var / n)),
    ddof=1,
):
    def solution(shares, samples):
        means, var, n = np.array([(s.mean(), s.var(ddof=ddof), len(s)) for s in samples]).T
        return value(shares, means, n), error(shares, var, n)

    return solution


def pooled_error(shares, samples):
    return strata()(shares, samples)[0], stats.sem(np.concatenate(samples))


def cube(order=lambda u: u.argsort(axis=0), place=lambda u, v: v):
    def solution(d, size, rng):
        u, v = rng.random((2, size, d))
        return (order(u) + place(u, v)) / size

    return solution


def cube_by_columns(d, size, rng):
    edges = np.linspace(0, 1, size + 1)
    columns = [rng.uniform(edges[:-1], edges[1:])[np.argsort(rng.random(size))] for _ in range(d)]
    return list(zip(*columns, strict=True))


def cube_shuffled_by_its_placings(d, size, rng):
    placings = rng.random((d, size))
    return np.transpose([((np.arange(size) + u) / size)[u.argsort()] for u in placings])


def ranks(u):
    return u.argsort(axis=0).argsort(axis=0)


def cube_by_swaps(d, size, rng):
    columns = []
    for _ in range(d):
        values = [rng.uniform(k / size, (k + 1) / size) for k in range(size)]
        for i in range(size - 1, 0, -1):
            j = int(rng.random() * (i + 1))
            values[i], values[j] = values[j], values[i]
        columns.append(values)
    return np.transpose(columns)


def alternate_draws(y, c, m):
    return halves()(np.r_[y[::2], y[1::2]], np.r_[c[::2], c[1::2]], m)


VALID = {
    "antithetic-normal": [
        pairs(),
        pairs(error=lambda a, b: stats.sem((a + b) / 2, ddof=0)),
        pairs_in_a_loop,
    ],
    "control-halves": [
        halves(),
        halves(lambda y, c: np.cov(y, c)[0, 1] / c.var(ddof=1)),
        halves_about_the_known_mean,
    ],
    "unequal-strata": [
        strata(),
        strata(error=lambda p, v, n: np.linalg.norm(p * np.sqrt(v / (n - 1))), ddof=0),
    ],
    "equal-cost-gain": [1.8, np.float32(1.8)],
    "latin-hypercube": [cube(), cube(ranks, lambda u, v: 1 - v), cube_by_columns, cube_by_swaps],
}

MISTAKES = {
    "antithetic-normal": [
        (pairs(lambda x, m: 1 - x), "mirrors a uniform"),
        (pairs(lambda x, m: -x), "about 0"),
        (pairs(lambda x, m: m - x), "only a distance"),
        (pairs(lambda x, m: 2 * x.mean() - x), "sample's mean"),
        (pairs(lambda x, m: x), "plain mean"),
        (pairs(lambda x, m: x + m), "first number"),
        (pairs(scale=1), "Halve"),
        (lambda h, x, m: (np.mean(h(x) + h(2 * m - x) / 2), 1), "brackets"),
        (lambda h, x, m: pairs()(h, x[: len(x) // 2], m), "only half"),
        (lambda h, x, m: (h(2 * m - x).mean(), 1), "only the mirror"),
        (lambda h, x, m: (h((x + 2 * m - x) / 2).mean(), 0), "before applying h"),
        (pairs(error=lambda a, b: stats.sem(np.r_[a, b])), "as independent"),
        (pairs(error=lambda a, b: np.r_[a, b].std() / a.size**0.5), "as independent"),
        (pairs(error=lambda a, b: np.hypot(stats.sem(a), stats.sem(b)) / 2), "as independent"),
        (pairs(error=lambda a, b: stats.sem((a + b) / 2) / 2**0.5), "number of pairs"),
        (pairs(error=lambda a, b: np.std((a + b) / 2)), "one pair mean"),
        (pairs(error=lambda a, b: stats.sem(a)), "alone"),
        (pairs(error=lambda a, b: stats.sem((a + b) / 2) ** 2), "square root"),
        (pairs(error=lambda a, b: 1), "its error is not"),
        (lambda h, x, m: mean_estimate(h(x)), "`.value`"),
        (lambda h, x, m: h(x).mean(), "two numbers"),
    ],
    "control-halves": [
        (lambda y, c, m: np.mean(y - slope(y, c) * (c - m)), "all the draws"),
        (halves(choose=lambda b: b), "Swap"),
        (halves(choose=lambda b: [np.mean(b)] * 2), "Averaging"),
        (halves(lambda y, c: -slope(y, c)), "You add the"),
        (halves(origin=lambda c, part, m: part.mean()), "plain mean"),
        (halves(origin=lambda c, part, m: c.mean()), "hides its luck"),
        (halves(origin=lambda c, part, m: 0), "Subtract `known_mean`"),
        (halves(origin=lambda c, part, m: 100), "not 100"),
        (halves(lambda y, c: slope(c, y)), "variance of y"),
        (halves(lambda y, c: np.corrcoef(y, c)[0, 1]), "correlation"),
        (halves(lambda y, c: np.cov(y, c)[0, 1] / c.var()), "same divisor"),
        (halves(combine=sum), "added the means"),
        (halves(combine=lambda means: means[1]), "one half"),
        (halves(lambda y, c: 1), "not the corrected mean"),
        (alternate_draws, "The first half is"),
    ],
    "unequal-strata": [
        (strata(lambda p, means, n: np.average(means, weights=n)), "Pooling"),
        (strata(lambda p, means, n: means.mean()), "equal weights"),
        (strata(lambda p, means, n: np.mean(p * means)), "already sum"),
        (strata(lambda p, means, n: np.sum(p * means * n)), "its total"),
        (lambda shares, samples: strata()(shares[:3], samples[:3]), "only three"),
        (strata(lambda p, means, n: means.sum()), "first number"),
        (strata(error=lambda p, v, n: np.sum(p**2 * v / n)), "square root"),
        (strata(error=lambda p, v, n: np.sum(p * v / n) ** 0.5), "squared"),
        (strata(error=lambda p, v, n: np.sum(p * v / n) ** 0.5, ddof=0), "squared"),
        (strata(error=lambda p, v, n: np.sum(p * (v / n) ** 0.5)), "do not add"),
        (strata(error=lambda p, v, n: np.sum(v / n) ** 0.5), "share first"),
        (strata(error=lambda p, v, n: np.sum(p**2 * v) ** 0.5), "number of its counts"),
        (strata(error=lambda p, v, n: (np.sum(p * v) / n.sum()) ** 0.5), "in proportion"),
        (strata(ddof=0), "ddof=1"),
        (pooled_error, "between strata"),
        (strata(error=lambda p, v, n: 1), "its error is not"),
    ],
    "equal-cost-gain": [
        (9, "ignores the cost"),
        (3, "compares standard deviations"),
        (0.6, "must square"),
        (45, "counts against"),
        (1.34, "ratio of the errors"),
        (0.56, "upside down"),
        (0.36, "squared the cost"),
        (2, "one budget"),
    ],
    "latin-hypercube": [
        (lambda d, size, rng: cube()(d, size, rng).T, "Transpose"),
        (lambda d, size, rng: cube()(d, size, rng) * size, "leave the unit cube"),
        (lambda d, size, rng: rng.random((size, d)), "exactly one"),
        (cube(lambda u: u.argsort(axis=1)), "exactly one"),
        (cube(place=lambda u, v: 0.5), "same place"),
        (cube(place=lambda u, v: 0), "same place"),
        (cube(place=lambda u, v: v[0]), "same place"),
        (cube(place=lambda u, v: v / 2), "not spread uniformly"),
        (cube(lambda u: u[:, :1].argsort(axis=0)), "related orders"),
        (cube(lambda u: np.arange(len(u))[:, None]), "related orders"),
        (cube(place=lambda u, v: v[:, :1]), "share their placing"),
        (cube(ranks, lambda u, v: u), "both the order and the placing"),
        (cube(place=lambda u, v: u), "both the order and the placing"),
        (cube_shuffled_by_its_placings, "both the order and the placing"),
        (cube(lambda u: np.c_[np.arange(len(u)), ranks(u)[:, 1:]]), "every column"),
        (lambda d, size, rng: rng.permutation(size), "no `permutation`"),
    ],
}
