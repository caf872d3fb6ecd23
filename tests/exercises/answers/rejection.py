import math
from fractions import Fraction

import numpy as np
from scipy import stats


def box(propose=None, accept=None, keep=lambda x, y: x):
    """A solution in batches, with any one of its steps replaced."""

    def solution(f, low, high, height, size, rng):
        draws = np.empty(0)
        while draws.size < size:
            u, v = rng.random((2, size))
            x = propose(low, high, u) if propose else low + (high - low) * u
            kept = accept(f(x), u, v, height, high - low) if accept else v * height < f(x)
            draws = np.r_[draws, keep(x, v * height)[kept]]
        return draws[:size]

    return solution


def dart_by_dart(f, low, high, height, size, rng):
    draws = []
    while len(draws) < size:
        x = rng.uniform(low, high)
        if rng.uniform(0, height) < f(x):
            draws.append(x)
    return draws


def rows_of_darts(f, low, high, height, size, rng):
    x, y = rng.uniform([low, 0], [high, height], size=(10 * size + 200, 2)).T
    return x[y < f(x)][:size]


def never_draws_again(f, low, high, height, size, rng):
    rejected = rng.uniform(0, height) < 2 * height
    while rejected:
        pass


def in_batches(f, low, high, height, size, rng):
    draws = np.empty(0)
    while draws.size < size:
        draws = np.r_[draws, one_batch(f, low, high, height, size, rng)]
    return draws[:size]


def one_batch(f, low, high, height, size, rng):
    x = rng.uniform(low, high, size)
    return x[rng.uniform(0, height, size=size) <= f(x)]


def redraws_only_the_height(f, low, high, height, size, rng):
    x = rng.uniform(low, high, size)
    waiting = np.ones(size, dtype=bool)
    for _ in range(20):
        waiting &= rng.uniform(0, height, size) >= f(x)
    return x


def from_laplace(accept, signed=True):
    def solution(size, rng):
        u, sign, v = rng.random((3, 5 * size + 100))
        x = -np.log(u) * (np.sign(sign - 0.5) if signed else 1)
        return x[accept(x, u, v)][:size]

    return solution


def chance(x):
    return np.exp(-((abs(x) - 1) ** 2) / 2)


def with_bound(bound):
    return from_laplace(lambda x, u, v: v * bound * np.exp(-abs(x)) / 2 < bell(x))


def bell(x):
    return np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)


def one_uniform_a_proposal(propose, spare=1):
    def solution(size, rng):
        draws = np.empty(0)
        while draws.size < size:
            x = propose(rng.random(size - draws.size))
            draws = np.r_[draws, x[spare * (1 - rng.random(x.size)) < chance(x)]]
        return draws

    return solution


def signed_log(u):
    return np.sign(2 * u - 1) * np.log(abs(2 * u - 1))


def sign_last(spare=1):
    def solution(size, rng):
        draws = []
        while len(draws) < size:
            distance = -math.log(1 - rng.random())
            if spare * rng.random() < math.exp(-((distance - 1) ** 2) / 2):
                draws.append(distance if rng.random() < 0.5 else -distance)
        return draws

    return solution


def two_exponentials(size, rng):
    x, e = -np.log(rng.random((2, 3 * size // 2 + 100)))
    return x[e > (x - 1) ** 2 / 2][:size] * np.sign(rng.uniform(-1, 1, size))


def sign_decides_too(size, rng):
    u, v = rng.random((2, 2 * size + 100))
    x = np.log(u) * np.sign(v - 0.5)
    return x[v < chance(x)][:size]


def one_batch_of_normals(size, rng):
    x = signed_log(rng.random(size))
    return x[rng.random(size) < chance(x)]


def box_muller(size, rng):
    return np.sqrt(-2 * np.log(rng.random(size))) * np.cos(2 * np.pi * rng.random(size))


def angles(accept, low=-np.pi, high=np.pi):
    def solution(kappa, size, rng):
        draws = []
        while len(draws) < size:
            x = rng.uniform(low, high, 1000)
            draws += list(x[accept(kappa, np.cos(x), rng.random(1000))])
        return draws[:size]

    return solution


def one_batch_of_angles(kappa, size, rng):
    x = rng.uniform(-np.pi, np.pi, 10 * size)
    return x[np.log(rng.random(x.size)) < kappa * (np.cos(x) - 1)][:size]


def under_the_peak(k, cos, v):
    return np.log(v) < k * cos - k


def under_a_loose_box(kappa, size, rng):
    draws = []
    while len(draws) < size:
        x = rng.uniform(-math.pi, math.pi)
        height = rng.random() * 2 * math.pi
        if height < math.exp(kappa * (math.cos(x) - 1)):
            draws.append(x)
    return draws


def one_uniform_an_angle(kappa, size, rng):
    u = rng.random(100 * size)
    x = np.pi * (2 * u - 1)
    return x[under_the_peak(kappa, np.cos(x), u)][:size]


def bound_on_a_grid(points):
    x = np.linspace(0.01, 1, points)
    return np.max(6 * x * (1 - x))


VALID = {
    "rejection": [
        box(),
        in_batches,
        box(accept=lambda fx, u, v, h, w: np.log(v) <= np.log(fx) - np.log(h)),
        box(accept=lambda fx, u, v, h, w: 1 - v < fx / (2 * h)),
        dart_by_dart,
        rows_of_darts,
    ],
    "best-bound": [
        1.5,
        np.float32(1.5),
        1.4999,
        Fraction(3, 2),
        bound_on_a_grid(100),
    ],
    "normal-from-laplace": [
        from_laplace(lambda x, u, v: v < chance(x)),
        from_laplace(lambda x, u, v: v * 1.5 < chance(x)),
        with_bound(1.32),
        with_bound(1.315),
        one_uniform_a_proposal(stats.laplace.ppf),
        one_uniform_a_proposal(signed_log, spare=3),
        two_exponentials,
        sign_last(),
    ],
    "von-mises": [
        angles(under_the_peak),
        angles(lambda k, cos, v: v < np.exp(k * (cos - 1)), -3.14, 3.14),
        under_a_loose_box,
    ],
}
MISTAKES = {
    "rejection": [
        (box(accept=lambda fx, u, v, h, w: v < fx), "stops at 1"),
        (box(accept=lambda fx, u, v, h, w: v < fx / (h * w)), "box's width"),
        (box(accept=lambda fx, u, v, h, w: v < fx * w / h), "box's width"),
        (box(accept=lambda fx, u, v, h, w: v * h > fx), "inequality"),
        (box(accept=lambda fx, u, v, h, w: u * h < fx), "two jobs"),
        (box(accept=lambda fx, u, v, h, w: v < 2), "every point is kept"),
        (box(accept=lambda fx, u, v, h, w: v * h < fx**2), "do not follow f"),
        (box(propose=lambda low, high, u: low + high * u), "your draws run from"),
        (box(keep=lambda x, y: y), "heights"),
        (lambda f, *args: f(in_batches(f, *args)), "Return x itself"),
        (redraws_only_the_height, "thrown away"),
        (one_batch, "counting proposals"),
        (lambda f, a, b, h, n, rng: in_batches(f, a, b, h, n + 1, rng), "surplus"),
        (lambda *args: np.sort(in_batches(*args)), "sort"),
        (never_draws_again, "Is a fresh point proposed"),
        (box(accept=lambda fx, u, v, h, w: v * 1.5 < fx), "stops at 1.5"),
        (box(accept=lambda fx, u, v, h, w: 1 + v * (h - 1) < fx), "y from 0"),
        (box(propose=lambda low, high, u: 2 * u - 1), "your draws run from"),
        (lambda f, a, b, h, n, rng: np.sort(in_batches(f, a, b, h, 2 * n, rng))[:n], "sorted"),
    ],
    "best-bound": [
        (1.78, "peak of f."),
        (8 / 9, "two peaks"),
        (4 / 3, "higher elsewhere"),
        (0.667, "acceptance rate"),
        (0.5, "where"),
        (0.25, "constant factor"),
        (2, "room to spare"),
        (1.45, "above the envelope"),
        (bound_on_a_grid(20), "coarse grid"),
        (np.nan, "Start your grid"),
    ],
    "normal-from-laplace": [
        (from_laplace(lambda x, u, v: v < chance(x), signed=False), "same sign"),
        (from_laplace(lambda x, u, v: v < 2), "every point is kept"),
        (from_laplace(lambda x, u, v: v < np.exp(-(x**2) / 2)), "without g"),
        *[(with_bound(bound), "too small") for bound in (0.5, 0.66, 0.8, 1, 1.1, 1.2)],
        (lambda size, rng: stats.norm.ppf(rng.random(size)), "too few uniforms"),
        (box_muller, "too few uniforms"),
        (from_laplace(lambda x, u, v: v < np.exp(-((x - 1) ** 2) / 2)), "abs(x)`, as g"),
        (from_laplace(lambda x, u, v: v < chance(x) ** 2), "1/2 missing"),
        (from_laplace(lambda x, u, v: v > chance(x)), "inequality"),
        (from_laplace(lambda x, u, v: u < chance(x)), "two jobs"),
        (from_laplace(lambda x, u, v: 1 - u < chance(x)), "two jobs"),
        (with_bound(1.25), "too small"),
        (with_bound(1.3), "round it up"),
        (one_uniform_a_proposal(stats.laplace.ppf, spare=0.95), "too small"),
        (one_uniform_a_proposal(signed_log, spare=0.95), "too small"),
        (sign_last(spare=0.95), "too small"),
        (sign_decides_too, "separate uniforms"),
        (one_batch_of_normals, "counting proposals"),
    ],
    "von-mises": [
        (angles(lambda k, cos, v: v * math.exp(k) < np.exp(k * cos)), "overflows"),
        (angles(lambda k, cos, v: v < np.exp(k * cos) / np.exp(k)), "overflows"),
        (angles(lambda k, cos, v: v < np.exp(k * cos)), "cut flat"),
        (angles(lambda k, cos, v: v < np.exp(cos - 1)), "where `kappa`"),
        (angles(lambda k, cos, v: v < np.exp(k * cos - 1)), "brackets"),
        (one_batch_of_angles, "1 proposal in 70"),
        (angles(lambda k, cos, v: np.log(v) > k * cos - k), "inequality"),
        (angles(under_the_peak, 0, 2 * np.pi), "range"),
        (angles(under_the_peak, -np.pi / 2, np.pi / 2), "range"),
        (angles(under_the_peak, -3, 3), "range"),
        (angles(lambda k, cos, v: under_the_peak(min(k, 700), cos, v)), "A cap on `kappa`"),
        (one_uniform_an_angle, "two jobs"),
    ],
}
