import math

import numpy as np
from scipy import stats

from lessons_lib import mean_estimate


def each(share):
    return lambda draws, points: [share(draws, x) for x in points]


def integral(place=lambda a, b, u: a + (b - a) * u, value=None, error=None):
    """A solution with any one of its steps replaced. Each step is given h, x and the width."""

    def solution(h, a, b, size, rng):
        x, width = place(a, b, rng.random(size)), b - a
        return (
            value(h, x, width) if value else width * h(x).mean(),
            error(h, x, width) if error else width * h(x).std() / math.sqrt(size),
        )

    return solution


def integral_in_a_loop(h, a, b, size, rng):
    result = mean_estimate([(b - a) * h(rng.uniform(a, b)) for _ in range(size)])
    return [result.value, result.standard_error]


def of_share(formula):
    return lambda hits, size: formula(hits / size, size)


def stored_like_the_points(draws, points):
    shares = np.zeros_like(points)
    shares[:] = [np.mean(draws <= x) for x in points]
    return shares


def stored_like_the_reading(reading, step, size, rng):
    draws = np.full(size, reading)
    draws[:] = reading + step * (rng.random(size) - 0.5)
    return draws


VALID = {
    "empirical-cdf": [
        each(lambda draws, x: np.mean(draws <= x)),
        each(lambda draws, x: 1 - sum(d > x for d in draws) / len(draws)),
        lambda draws, points: np.searchsorted(np.sort(draws), points, "right") / draws.size,
        lambda draws, points: stats.ecdf(draws).cdf.evaluate(points),
        lambda draws, points: (draws[:, None] <= points).mean(axis=0),
    ],
    "unround": [
        lambda r, s, n, rng: r + s * (rng.random(n) - 0.5),
        lambda r, s, n, rng: r + s / 2 - s * rng.random(n),
        lambda r, s, n, rng: [rng.uniform(r - s / 2, r + s / 2) for _ in range(n)],
    ],
    "share-error": [
        of_share(lambda p, n: math.sqrt(p * (1 - p) / n)),
        of_share(lambda p, n: math.sqrt(p * (1 - p) / (n - 1))),
        lambda hits, n: mean_estimate([1] * hits + [0] * (n - hits)).standard_error,
        lambda hits, n: np.sqrt(hits * (n - hits) / n**3),
    ],
    "draws-needed": [
        90_000,
        400 * (0.06 / 0.004) ** 2,
        90_001,
        89_999,
    ],
    "integral-by-sampling": [
        integral(),
        integral(place=lambda a, b, u: b - (b - a) * u),
        integral_in_a_loop,
    ],
}

MISTAKES = {
    "empirical-cdf": [
        (each(lambda draws, x: np.sum(draws <= x)), "counts"),
        (each(lambda draws, x: 100 * np.mean(draws <= x)), "percentages"),
        (each(lambda draws, x: np.mean(draws < x)), "equal to x"),
        (each(lambda draws, x: np.mean(draws > x)), "above x"),
        (each(lambda draws, x: np.mean(draws >= x)), "wrong way"),
        (each(lambda draws, x: np.sum(draws <= x) / (draws.size + 1)), "For each point"),
        (lambda d, xs: [np.sum(d <= x) / len(xs) for x in xs], "number of points"),
        (lambda d, xs: np.searchsorted(d, xs, "right") / d.size, "Sort a copy"),
        (lambda d, xs: [np.mean(d <= x) for x in sorted(xs)], "same order"),
        (lambda d, xs: np.cumsum([np.mean(d <= x) for x in xs]), "again from 0"),
        (lambda d, xs: np.mean(d <= xs), "one point at a time"),
        (lambda d, xs: np.mean(d <= xs[0]), "after the loop"),
        (stored_like_the_points, "as floats"),
        (each(lambda draws, x: np.sum(draws <= x) // draws.size), "Divide with `/`"),
        (each(lambda draws, x: np.mean(np.unique(draws) <= x)), "only once"),
        (lambda d, xs: (d[:, None] <= xs).mean(axis=1), "other axis"),
    ],
    "unround": [
        (lambda r, s, n, rng: r + s * rng.random(n), "one side"),
        (lambda r, s, n, rng: r - s * rng.random(n), "one side"),
        (lambda r, s, n, rng: rng.uniform(r - s, r + s, n), "half a step"),
        (lambda r, s, n, rng: r - s / 2 + (r + s / 2) * rng.random(n), "upper end"),
        (lambda r, s, n, rng: s * (rng.random(n) - 0.5), "Now shift"),
        (lambda r, s, n, rng: s * rng.random(n), "Now shift"),
        (lambda r, s, n, rng: r - s / 2 + rng.random(n), "Multiply the uniform"),
        (lambda r, s, n, rng: r - 0.5 + rng.random(n), "depend on `step`"),
        (lambda r, s, n, rng: (r - s / 2 + rng.random(n)) * s, "Stretch first"),
        (lambda r, s, n, rng: r + 1.02 * s * (rng.random(n) - 0.5), "Find the ends"),
        (lambda r, s, n, rng: r - s / 2 + s / 2 * rng.random(n), "is a whole step"),
        (lambda r, s, n, rng: r - s // 2 + s * rng.random(n), "rounds down"),
        (lambda r, s, n, rng: 67.5 + 5 * rng.random(n), "kitchen scale"),
        (lambda r, s, n, rng: r - 2.5 + 5 * rng.random(n), "kitchen scale"),
        (lambda r, s, n, rng: [r + s * (rng.random() - 0.5)] * n, "are equal"),
        (lambda r, s, n, rng: r + 0.98 * s * (rng.random(n) - 0.5), "Find the ends"),
        (lambda r, s, n, rng: np.round(r + s * (rng.random(n) - 0.5), 1), "are rounded"),
        (stored_like_the_reading, "as floats"),
        (lambda r, s, n, rng: r + s * (np.random.default_rng(1).random(n) - 0.5), "passed in"),
    ],
    "share-error": [
        (of_share(lambda p, n: p), "share itself"),
        (of_share(lambda p, n: p * (1 - p)), "variance of one value"),
        (of_share(lambda p, n: (p * (1 - p)) ** 0.5), "spread of one value"),
        (of_share(lambda p, n: p * (1 - p) / n), "square root"),
        (of_share(lambda p, n: (p * (1 - p)) ** 0.5 / n), "σ by N"),
        (of_share(lambda p, n: p * (1 - p) / n**0.5), "σ² by √N"),
        (of_share(lambda p, n: (n * p * (1 - p)) ** 0.5), "error of the count"),
        (of_share(lambda p, n: (p / n) ** 0.5), "left out"),
        (of_share(lambda p, n: ((1 - p) / n) ** 0.5), "all the trials"),
        (of_share(lambda p, n: 1.96 * (p * (1 - p) / n) ** 0.5), "1.96"),
        (of_share(lambda p, n: 4 * (p * (1 - p) / n) ** 0.5), "factor 4"),
        (of_share(lambda p, n: 1 / n**0.5), "Find the variance"),
    ],
    "draws-needed": [
        (6_000, "fell as 1/N"),
        (1_549, "squaring"),
        (225, "times more"),
        (300, "Square it"),
        (400 * (0.004 / 0.06) ** 2, "upside down"),
        (89_600, "extra"),
        (345_744, "1.96"),
        (100_000, "Find σ"),
    ],
    "integral-by-sampling": [
        (lambda *args: integral()(*args)[0], "two numbers"),
        (lambda *args: integral()(*args)[::-1], "estimate first"),
        (integral(value=lambda h, x, w: h(x).mean()), "mean height"),
        (integral(value=lambda h, x, w: h(x).mean() / w), "divide by the width"),
        (lambda h, a, b, n, rng: mean_estimate((b - a) * h(rng.uniform(a, b, n))), "`.value`"),
        (integral(error=lambda h, x, w: w**2 * h(x).var() / x.size), "square root"),
        (integral(place=lambda a, b, u: u), "between 0 and 1"),
        (integral(lambda a, b, u: u, lambda h, x, w: h(x).mean()), "between 0 and 1"),
        (integral(place=lambda a, b, u: a + b * u), "a + b"),
        (integral(place=lambda a, b, u: (b - a) * u), "start at 0"),
        (integral(value=lambda h, x, w: w * h(x).sum()), "a sum"),
        (integral(value=lambda h, x, w: w * x.mean()), "Average h"),
        (integral(value=lambda h, x, w: w * h(x.mean())), "each draw first"),
        (integral(error=lambda h, x, w: h(x).std() / x.size**0.5), "multiplies the error"),
        (integral(error=lambda h, x, w: w * h(x).std()), "spread of one value"),
        (integral(error=lambda h, x, w: w * h(x).std() / x.size), "σ by N"),
        (integral(error=lambda h, x, w: w * x.std() / x.size**0.5), "spread of x"),
        (integral(error=lambda h, x, w: 1.96 * w * h(x).std() / x.size**0.5), "1.96"),
        (integral(error=lambda h, x, w: w * h(x).var() / x.size**0.5), "standard deviation"),
        (
            integral(error=lambda h, x, w: (w * h(x).var() / x.size) ** 0.5),
            "outside the square root",
        ),
    ],
}
