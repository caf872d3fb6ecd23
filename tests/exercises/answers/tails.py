import math

import numpy as np
from scipy import special, stats

from lessons_lib import truncated

norm = stats.norm


def reflected(invert):
    return lambda a, b, u: -invert(-b, -a, u) if b < 0 else invert(a, b, u)


def normal(invert):
    """A sampler from a rule in standard units."""

    def solution(mean, sd, low, high, size, rng):
        return mean + sd * invert((low - mean) / sd, (high - mean) / sd, rng.random(size))

    return solution


def by_cdf(a, b, u):
    return norm.ppf(norm.cdf(a) + u * (norm.cdf(b) - norm.cdf(a)))


def by_survival(a, b, u):
    return norm.isf(norm.sf(b) + u * (norm.sf(a) - norm.sf(b)))


def by_log_cdf(a, b, u):
    return special.ndtri_exp(
        np.logaddexp(norm.logcdf(a) + np.log1p(-u), norm.logcdf(b) + np.log(u))
    )


def by_log_sf(a, b, u):
    return -by_log_cdf(-b, -a, u)


def by_logs(a, b, u):
    log_above = norm.logsf(a)
    return -special.ndtri_exp(log_above + np.log1p(u * np.expm1(norm.logsf(b) - log_above)))


def by_scipy(mean, sd, low, high, size, rng):
    return stats.truncnorm.ppf(rng.random(size), (low - mean) / sd, (high - mean) / sd, mean, sd)


def tail_rejection(mean, sd, low, high, size, rng):
    a, b = (low - mean) / sd, (high - mean) / sd
    if b < 0:
        return -tail_rejection(-mean, sd, -high, -low, size, rng)
    draws = []
    while len(draws) < size:
        if a < 1:
            z, keep = special.ndtri(rng.random()), True
        else:
            z = math.sqrt(a * a - 2 * math.log(rng.random()))
            keep = rng.random() * z < a
        if keep and a < z <= b:
            draws.append(z)
    return mean + sd * np.array(draws)


def redrawn(quantile, low, high, size, rng):
    draws = []
    while len(draws) < size:
        x = quantile(rng.random())
        if low < x <= high:
            draws.append(x)
    return draws


def stretched(x, low, high):
    return low + (high - low) * (x - x.min()) / np.ptp(x)


def plain(law, low, high, u):
    return law.ppf(law.cdf(low) + u * (law.cdf(high) - law.cdf(low)))


def window(rule):
    return lambda rate, low, high, n, rng: rule(stats.expon(0, 1 / rate), low, high, rng.random(n))


def bell(rule):
    return lambda mean, sd, low, high, n, rng: rule(norm(mean, sd), low, high, rng.random(n))


def excess(accept, propose=lambda a, u: -np.log(u) / a, batch=40):
    def solution(a, size, rng):
        u, v = rng.random((2, batch * size))
        y = propose(a, u)
        return y[accept(a, y, u, v)][:size]

    return solution


def excess_in_a_loop(a, size, rng):
    draws = []
    while len(draws) < size:
        u, y = rng.uniform(), -math.log(rng.uniform()) / a
        if u <= math.exp(-y * y / 2):
            draws.append(y)
    return draws


def right_test(a, y, u, v):
    return v < np.exp(-(y**2) / 2)


def best_rate(a):
    return (a + math.sqrt(a * a + 4)) / 2


def step(u, x):
    return (norm.cdf(x) - u) / norm.pdf(x)


VALID = {
    "normal-reach": [
        lambda bits: -norm.ppf(1 / 2**bits),
        lambda bits: norm.isf(0.5**bits),
        lambda bits: round(norm.isf(0.5**bits), 6),
    ],
    "newton-quantile": [
        lambda u, x: x + step(1 - u, -x) if x > 0 else x - step(u, x),
        lambda u, x: x + step(1 - u, -x) if u > 0.99 else x - step(u, x),
        lambda u, x: x + (norm.sf(x) - (1 - u) if x > 0 else u - norm.cdf(x)) / norm.pdf(x),
    ],
    "truncated-exponential": [
        window(plain),
        window(lambda d, a, b, u: plain(d, a, b, 1 - u)),
        lambda r, a, b, n, rng: -np.log(rng.uniform(np.exp(-r * b), np.exp(-r * a), n)) / r,
        lambda r, a, b, n, rng: a + -np.log(rng.random(n)) / r % (b - a),
        lambda r, *rest: redrawn(lambda u: -math.log(u) / r, *rest),
    ],
    "truncated-normal": [
        normal(reflected(by_log_sf)),
        normal(lambda a, b, u: (by_log_sf if a > 0 else by_log_cdf)(a, b, u)),
        normal(reflected(lambda a, b, u: (by_log_sf if a > 5 else by_cdf)(a, b, u))),
        tail_rejection,
        normal(reflected(by_logs)),
    ],
    "normal-excess": [
        excess(right_test),
        excess(lambda a, y, u, v: -2 * np.log(v) >= y * y),
        excess(
            lambda a, y, u, v: v < np.exp(-((y - 1 / best_rate(a)) ** 2) / 2),
            lambda a, u: -np.log1p(-u) / best_rate(a),
        ),
        excess_in_a_loop,
    ],
}

TRUNCATION_MISTAKES = [
    (lambda d, a, b, u: np.clip(d.ppf(u), a, b), "pile up"),
    (lambda d, a, b, u: d.ppf(np.clip(u, d.cdf(a), d.cdf(b))), "pile up"),
    (lambda d, a, b, u: d.ppf(a + u * (b - a)), "not from `low` to `high`"),
    (lambda d, a, b, u: d.ppf(d.cdf(a) + u * d.cdf(b)), "multiply u by `F(high)`"),
    (lambda d, a, b, u: d.ppf(u * (d.cdf(b) - d.cdf(a))), "starts at 0"),
    (lambda d, a, b, u: d.cdf(a) + u * (d.cdf(b) - d.cdf(a)), "You return V"),
    (lambda d, a, b, u: d.ppf(u), "whole law"),
    (lambda d, a, b, u: a + (b - a) * d.cdf(d.ppf(u)), "spread evenly"),
    (lambda d, a, b, u: stretched(d.ppf(u), a, b), "Stretching finished draws"),
    (lambda d, a, b, u: a + (b - a) * d.cdf(u), "Only the uniform may be"),
    (lambda d, a, b, u: a + (b - a) * d.ppf(u), "one limit"),
    (lambda d, a, b, u: np.sort(plain(d, a, b, u)), "sort"),
    (lambda d, a, b, u: d.ppf(u[(d.cdf(a) < u) & (u < d.cdf(b))]), "too few"),
    (lambda d, a, b, u: plain(d, a, math.inf, u), "`high` has no effect"),
]

MISTAKES = {
    "normal-reach": [
        (lambda bits: norm.ppf(1 - 2**-bits), "rounds to 1"),
        (lambda bits: norm.ppf(1), "below 1."),
        (lambda bits: norm.ppf(2**-bits), "to the left"),
        (lambda bits: norm.isf(2 ** -(bits + 1)), "half"),
        (lambda bits: norm.isf(2 ** -(bits - 1)), "twice"),
        (lambda bits: math.sqrt(2 * bits * math.log(2)), "rough"),
        (lambda bits: 1 - 2**-bits, "largest uniform"),
        (lambda bits: round(norm.isf(2**-bits), 2), "unrounded"),
        (lambda bits: 8.21, "largest fraction first"),
        (lambda bits: norm.ppf(1 - 2.0 ** -min(bits, 53)), "twice"),
    ],
    "newton-quantile": [
        (lambda u, x: x - step(u, x), "taken the digits"),
        (lambda u, x: x + step(u, x), "wrong way"),
        (lambda u, x: x - (norm.cdf(x) - u) * norm.pdf(x), "multiply"),
        (lambda u, x: x - (norm.cdf(x) - u), "is a height"),
        (step, "only the correction"),
        (lambda u, x: -x - step(1 - u, -x) if u > 0.5 else x - step(u, x), "back"),
        (lambda u, x: norm.ppf(u), "quantile itself"),
        (lambda u, x: x, "tangent"),
        (lambda u, x: x + step(1 - u, -x), "taken the digits"),
        (
            lambda u, x: x + (norm.sf(x) + u - 1) / norm.pdf(x) if x > 0 else x - step(u, x),
            "digits",
        ),
    ],
    "truncated-exponential": [
        *[(window(rule), text) for rule, text in TRUNCATION_MISTAKES],
        (lambda rate, *rest: window(plain)(1 / rate, *rest), "as the mean"),
        (lambda rate, *rest: rate * window(plain)(rate, *rest), "division"),
        (window(lambda d, a, b, u: d.isf(d.cdf(plain(d, a, b, u)))), "moves the window"),
        (lambda rate, low, *rest: window(plain)(rate, low, *rest) - low, "one limit"),
    ],
    "truncated-normal": [
        *[(bell(rule), text) for rule, text in TRUNCATION_MISTAKES],
        (lambda m, s, *rest: (bell(plain)(m, s, *rest) - m) / s, "Convert back"),
        (lambda m, s, *rest: m + s * bell(plain)(0, 1, *rest), "units first"),
        (lambda m, s, *rest: bell(plain)(0, 1, *rest), "no account"),
        (lambda m, s, *rest: m + s * (bell(plain)(m, s, *rest) - m), "variance"),
        (
            normal(lambda a, b, u: (by_cdf if b == math.inf else reflected(by_log_sf))(a, b, u)),
            "even when one end is infinite",
        ),
        (normal(by_cdf), "Use the survival function"),
        (normal(lambda a, b, u: np.clip(by_cdf(a, b, u), a, b)), "few values"),
        (normal(by_survival), "On the left"),
        (normal(reflected(by_survival)), "its logarithm"),
        (normal(by_log_sf), "On the left"),
        (normal(by_log_cdf), "the CDF rounds to 1"),
        (
            normal(lambda a, b, u: by_log_sf(-b, -a, u) if b < 0 else by_log_sf(a, b, u)),
            "reflect the draws back",
        ),
        (
            normal(reflected(lambda a, b, u: by_log_sf(a, math.inf if a > 30 else b, u))),
            "both limits",
        ),
        (
            normal(reflected(lambda a, b, u: a + u * (b - a) if a > 5 else by_cdf(a, b, u))),
            "wrong shape",
        ),
        (normal(lambda a, b, u: by_cdf(a, a + (b - a), u)), "infinite limit"),
        (lambda m, s, *rest: redrawn(lambda u: m + s * special.ndtri(u), *rest), "drawing again"),
        (
            normal(lambda a, b, u: -by_logs(-a, -b, u) if b < 0 else by_logs(a, b, u)),
            "swap its ends",
        ),
        (lambda m, s, a, b, n, rng: truncated(norm(m, s), a, b).sample(n, rng=rng), "yourself"),
        (by_scipy, "yourself"),
    ],
    "normal-excess": [
        (lambda a, n, rng: a + excess(right_test)(a, n, rng), "Z itself"),
        (lambda a, n, rng: a + excess(right_test)(a, n, rng) - a, "a=1e9"),
        (excess(lambda a, y, u, v: v < np.exp(-((a + y) ** 2) / 2 + a * a / 2 + a * y)), "a=1e9"),
        (excess(right_test, batch=1), "too few"),
        (excess(lambda a, y, u, v: v < 2), "every proposal"),
        (excess(lambda *args: ~right_test(*args)), "inequality"),
        (excess(lambda a, y, u, v: v < np.exp(-(y**2))), "1/2 missing"),
        (excess(lambda a, y, u, v: v < np.exp(-((a + y) ** 2) / 2)), "whole target"),
        (excess(right_test, lambda a, u: -a * np.log(u)), "has the mean a"),
        (excess(lambda a, y, u, v: right_test(a, y, v, u)), "uniform again"),
        (excess(lambda a, y, u, v: right_test(a, y, v, 1 - u)), "two jobs"),
        (excess(lambda a, y, u, v: v < np.exp(-5 * y)), "which factor"),
    ],
}
