import math

import numpy as np
from scipy import special

from lessons_lib import box_muller, inverse_sample, samplers

TURN = 2 * np.pi


def radius(u):
    return np.sqrt(-2 * np.log(u))


def interleaved(x, y):
    return np.column_stack([x, y]).ravel()


def concatenated(x, y):
    return np.r_[x, y]


def point(r, angle):
    return r * np.cos(angle), r * np.sin(angle)


def right(u, v, w):
    return point(radius(u), TURN * v)


def pairs(make=right, join=interleaved):
    def solution(size, rng):
        return join(*make(*rng.random((3, (size + 1) // 2))))[:size]

    return solution


def single(make):
    return lambda size, rng: make(*rng.random((2, size)))


def looping(size, rng):
    draws = []
    while len(draws) < size:
        r, angle = math.sqrt(-2 * math.log(1 - rng.random())), rng.uniform(-math.pi, math.pi)
        draws += [r * math.sin(angle), r * math.cos(angle)]
    return draws[:size]


def twelve(size, rng):
    return rng.random((size, 12)).sum(axis=1) - 6


def overlapping(size, rng):
    u = rng.random(size + 1)
    return radius(u[:-1]) * np.cos(TURN * u[1:])


def last_left_empty(size, rng):
    return np.r_[pairs()(size - size % 2, rng), np.zeros(size % 2)]


def stretch(s):
    return np.sqrt(-2 * np.log(s) / s)


def polar(factor=stretch, low=-1, limit=1, join=interleaved):
    def solution(size, rng):
        a, b = rng.uniform(low, 1, (2, 2 * size + 30))
        s = a**2 + b**2
        return join(*(np.array([a, b]) * factor(s))[:, s < limit])[:size]

    return solution


def without_nan(x, y):
    z = interleaved(x, y)
    return z[~np.isnan(z)]


def polar_loop(limit=1, redraw_both=True):
    def solution(size, rng):
        draws = []
        while len(draws) < size:
            a, b = rng.uniform(-1, 1), rng.uniform(-1, 1)
            while (s := a * a + b * b) >= limit:
                a, b = rng.uniform(-1, 1) if redraw_both else a, rng.uniform(-1, 1)
            factor = math.sqrt(-2 * math.log(s) / s)
            draws += [a * factor, b * factor]
        return draws[:size]

    return solution


def mixture(weights, scale=lambda sd: sd):
    def solution(z1, z2, sd_x, sd_y, rho):
        first, second = weights(rho)
        return scale(sd_x) * z1, scale(sd_y) * (first * z1 + second * z2)

    return solution


def unit(rho):
    return rho, math.sqrt(1 - rho**2)


def symmetric(z1, z2, sd_x, sd_y, rho):
    common, own = math.sqrt((1 + rho) / 2) * z1, math.sqrt((1 - rho) / 2) * z2
    return np.column_stack([sd_x * (common + own), sd_y * (common - own)])


def scaled(cloud, axis=1):
    def solution(size, rng):
        points = cloud(rng, (size, 3))
        return points / np.linalg.norm(points, axis=axis, keepdims=True)

    return solution


def by_height(height):
    def solution(size, rng):
        z = height(rng.random(size))
        return np.column_stack([*point(np.sqrt(1 - z**2), TURN * rng.random(size)), z])

    return solution


def cosine(u, v, w):
    return radius(u) * np.cos(TURN * v)


def with_partner(second, join):
    return pairs(lambda u, v, w: (cosine(u, v, w), second(u, v, w)), join)


def direction_from_the_square(size, rng):
    a, b = rng.uniform(-1, 1, (2, size))
    return radius(rng.random(size)) * a / np.hypot(a, b)


def by_cholesky(z1, z2, sd_x, sd_y, rho):
    shared = rho * sd_x * sd_y
    return np.linalg.cholesky([[sd_x**2, shared], [shared, sd_y**2]]) @ [z1, z2]


def in_a_ball(rng, shape):
    points = rng.uniform(-1, 1, (3 * shape[0] + 100, 3))
    return points[np.linalg.norm(points, axis=1) < 1][: shape[0]]


def on_a_spiral(size, rng):
    u = rng.random(size)
    return np.column_stack([*point(np.sqrt(1 - (2 * u - 1) ** 2), TURN * u), 2 * u - 1])


DEPENDENT_PAIRS = [
    (with_partner(second, join), words.format(lag))
    for join, lag in [(interleaved, "1"), (concatenated, "50,000")]
    for second, words in [
        (cosine, "same coordinate twice"),
        (lambda u, v, w: -cosine(u, v, w), "same coordinate twice"),
        (lambda u, v, w: radius(u) * np.sin(TURN * w), "distance {} depend"),
        (lambda u, v, w: radius(w) * np.sin(TURN * v), "distance {} depend"),
        (lambda u, v, w: radius(v) * np.sin(TURN * u), "distance {} depend"),
    ]
]


VALID = {
    "normal-radius": [
        radius,
        lambda u: math.sqrt(-2 * math.log(u)),
        lambda u: math.log(1 / u**2) ** 0.5,
    ],
    "box-muller": [
        pairs(),
        pairs(join=concatenated),
        looping,
        lambda n, rng: interleaved(*right(*rng.random((n, 2)).T, None))[:n],
        lambda n, rng: inverse_sample(radius, n, rng=rng) * np.cos(TURN * rng.random(n)),
        single(lambda u, v: radius(u) * np.sin(TURN * v)),
        single(lambda u, v: radius(u) * np.cos(np.pi * v)),
    ],
    "polar": [
        polar(),
        polar(join=lambda x, y: y),
        polar(limit=2, join=without_nan),
        polar_loop(),
    ],
    "correlated-pair": [
        mixture(unit),
        symmetric,
        by_cholesky,
    ],
    "random-directions": [
        scaled(lambda rng, shape: rng.normal(size=shape)),
        by_height(lambda u: 2 * u - 1),
        scaled(lambda rng, shape: box_muller(shape, rng=rng)),
        scaled(in_a_ball),
    ],
}
MISTAKES = {
    "normal-radius": [
        (lambda u: np.sqrt(-np.log(u)), "factor 2"),
        (lambda u: np.sqrt(-2 * np.log10(1 - u)), "base-10"),
        (lambda u: -2 * np.log(u), "square root is missing"),
        (lambda u: np.sqrt(-np.log(u) / 2), "divided by 2"),
        (lambda u: np.sqrt(2 * np.log(u)), "minus sign"),
        (lambda u: math.sqrt(2 * math.log(u)), "minus sign"),
        (lambda u: radius(1 - u), "within the radius"),
        (lambda u: 2 * np.log(u), "cannot be negative"),
        (lambda u: np.exp(-(u**2) / 2), "inverse"),
        (lambda u: u, "half of the points"),
        (lambda u: np.sqrt(-np.log(u) / 0.498), "simple fraction"),
    ],
    "box-muller": [
        (pairs(lambda u, v, w: point(np.sqrt(-np.log(u)), TURN * v)), "factor 2"),
        (pairs(lambda u, v, w: point(np.sqrt(-2 * np.log10(u)), TURN * v)), "base-10"),
        (pairs(lambda u, v, w: point(-2 * np.log(u), TURN * v)), "square root is missing"),
        (pairs(lambda u, v, w: point(np.sqrt(2 * np.log(u)), TURN * v)), "minus sign"),
        (pairs(lambda u, v, w: point(u, TURN * v)), "plain uniform"),
        (pairs(lambda u, v, w: point(radius(u), np.pi * v)), "half a turn"),
        (single(lambda u, v: radius(u) * np.sin(np.pi * v)), "half a turn"),
        (pairs(lambda u, v, w: point(radius(u), v)), "1 radian"),
        (pairs(lambda u, v, w: point(radius(1 - u), 360 * v)), "degrees"),
        (pairs(lambda u, v, w: point(radius(u), TURN * u)), "spiral"),
        (pairs(lambda u, v, w: point(radius(1 - u), TURN * u), concatenated), "spiral"),
        (single(lambda u, v: radius(u) * np.cos(TURN * u)), "spiral"),
        (pairs(lambda u, v, w: point(1.03 * radius(u), TURN * v)), "Check the radius"),
        (single(lambda u, v: special.ndtri(0.002 + 0.996 * u) / 0.9815), "tails are not"),
        (pairs(join=lambda x, y: np.array([x, y])), "one flat array"),
        (lambda size, rng: pairs()(2 * size, rng), "surplus"),
        (lambda size, rng: pairs()(size // 2 * 2, rng), "round the number of points up"),
        (lambda size, rng: pairs()(size + size % 2, rng), "surplus"),
        (last_left_empty, "last place"),
        (overlapping, "distance 1 depend"),
        (lambda size, rng: np.sort(pairs()(size, rng)), "depend on each other"),
        *DEPENDENT_PAIRS,
        (twelve, "sums of scaled uniforms"),
        (
            lambda size, rng: [sum(rng.random() for _ in range(12)) - 6 for _ in range(size)],
            "sums of scaled uniforms",
        ),
        (
            lambda size, rng: rng.uniform(-1, 1, (48, size)).sum(axis=0) / 4,
            "sums of scaled uniforms",
        ),
        (single(lambda u, v: special.ndtri(u)), "ready-made quantile"),
        (lambda size, rng: box_muller(size, rng=rng), "library's sampler"),
        (lambda size, rng: samplers.ziggurat(size, rng=rng), "library's sampler"),
        (pairs(lambda u, v, w: point(radius(u), 360 * v - 180)), "degrees"),
        (single(lambda u, v: sum(right(u, v, None))), "Check the radius"),
    ],
    "polar": [
        (polar(limit=2), "outside the unit disc"),
        (polar_loop(limit=2), "no larger number"),
        (polar_loop(redraw_both=False), "both of its coordinates"),
        (pairs(), "not the polar method"),
        (single(lambda u, v: radius(v) * np.cos(TURN * u)), "not the polar method"),
        (single(lambda u, v: special.ndtri(u)), "not the polar method"),
        (polar(low=0), "all positive"),
        (polar(radius), "division by s is missing"),
        (polar(lambda s: radius(s) / s), "outside the square root"),
        (polar(lambda s: stretch(np.sqrt(s))), "squared distance"),
        (polar(lambda s: np.sqrt(-np.log(s) / s)), "factor 2"),
        (polar(lambda s: np.sqrt(-2 * np.log10(s) / s)), "base-10"),
        (polar(lambda s: stretch(s) ** 2), "square root is missing"),
        (polar(lambda s: 1), "Stretch them"),
        (polar(join=lambda x, y: interleaved(x, x)), "same coordinate twice"),
        (
            lambda size, rng: without_nan(*polar(limit=2)(2 * size, rng).reshape(2, -1))[::3],
            "Count",
        ),
        (direction_from_the_square, "not the normal shape"),
        (lambda size, rng: samplers.polar(size, rng=rng), "library's sampler"),
    ],
    "correlated-pair": [
        (mixture(unit, lambda sd: sd**2), "by the variance"),
        (mixture(unit, lambda sd: 1), "Now multiply"),
        (mixture(lambda rho: (rho, 0)), "share of `z2`"),
        (mixture(lambda rho: (0, 1)), "share of `z1`"),
        (mixture(lambda rho: unit(abs(rho))), "sign"),
        (mixture(lambda rho: unit(rho)[::-1]), "Only the correlation"),
        (mixture(lambda rho: np.sqrt([rho, 1 - rho])), "Only the correlation"),
        (mixture(lambda rho: (rho, 1)), "Variances add"),
        (mixture(lambda rho: (rho, 1 - rho)), "Variances add"),
        (mixture(lambda rho: (rho, 1 - rho**2)), "Variances add"),
        (lambda a, b, sx, sy, rho: (sx * a, sy * (rho * sx * a + unit(rho)[1] * b)), "first"),
        (lambda a, b, sx, sy, rho: (sx * a + 1, sy * b), "nothing else"),
        (lambda a, b, sx, sy, rho: a, "two arrays"),
        (lambda a, b, sx, sy, rho: (sx * a, sy * rho * a + unit(rho)[1] * b), "first"),
    ],
    "random-directions": [
        (scaled(lambda rng, shape: rng.normal(size=shape), axis=0), "length 1"),
        (scaled(lambda rng, shape: rng.random(shape)), "never negative"),
        (scaled(lambda rng, shape: rng.uniform(-1, 1, shape)), "corners"),
        (by_height(lambda u: np.cos(np.pi * u)), "poles"),
        (scaled(lambda rng, shape: box_muller(shape)), "given `rng`"),
        (scaled(lambda rng, shape: box_muller(shape, rng=1)), "given `rng`"),
        (by_height(lambda u: np.linspace(-1, 1, u.size)), "depend on each other"),
        (scaled(lambda rng, shape: rng.normal(size=shape) * [1, 1, 1.3]), "more likely"),
        (on_a_spiral, "more likely"),
        (lambda size, rng: by_height(lambda u: 2 * u - 1)(size, rng).T, "shape"),
    ],
}
