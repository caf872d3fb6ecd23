import math
import statistics

import numpy as np
from scipy import stats

from lessons_lib import metropolis


def adding(x, step, rng):
    return x + rng.normal(0, step)


def scaling(x, step, rng):
    return x * np.exp(rng.normal(0, step))


def in_logs(u, new, old):
    return np.log(u) < new - old


def walk(propose=adding, accept=in_logs, factor=lambda x, y: 0, refresh=True, record="state"):
    """A looping solution, with any one of its steps replaced."""

    def solution(log_f, start, step, size, rng):
        x, old, chain = start, log_f(start), []
        for _ in range(size):
            before, y = x, propose(x, step, rng)
            new = log_f(y)
            moved = accept(rng.random(), new + factor(x, y), old)
            if moved:
                x, old = y, new if refresh else old
            if moved or record != "moves":
                chain.append({"proposal": y, "before": before}.get(record, x))
        return chain

    return solution


def hastings(factor=lambda x, y: np.log(y / x), **changes):
    return walk(scaling, factor=factor, **changes)


def drawn_beforehand(log_f, start, step, size, rng):
    chain = [start]
    for jump, u in zip(rng.normal(0, step, size), rng.random(size), strict=True):
        x = chain[-1]
        chain.append(x + jump if in_logs(u, log_f(x + jump), log_f(x)) else x)
    return chain[1:]


def uphill_first(log_ratio):
    """A walk by multiplication, whose test is given the rise in `log_f` and the jump apart."""

    def solution(log_f, x, step, size, rng):
        chain = []
        for jump, u in zip(rng.normal(0, step, size), rng.random(size), strict=True):
            y = x * math.exp(jump)
            x = y if np.log(u) < log_ratio(log_f(y) - log_f(x), jump) else x
            chain.append(x)
        return chain

    return solution


def on_the_log_scale(log_f, start, step, size, rng):
    return np.exp(walk()(lambda z: log_f(np.exp(z)) + z, np.log(start), step, size, rng))


def full_densities(log_f, start, step, size, rng):
    def log_q(to, origin):
        return -np.log(to) - np.log(to / origin) ** 2 / (2 * step**2)

    return hastings(lambda x, y: log_q(x, y) - log_q(y, x))(log_f, start, step, size, rng)


def until_enough_moves(log_f, x, step, size, rng):
    chain = []
    while len(chain) < size:
        y = adding(x, step, rng)
        if in_logs(rng.random(), log_f(y), log_f(x)):
            x = y
            chain.append(x)
    return chain


def redraws_outside(log_f, start, step, size, rng):
    def propose(x, step, rng):
        while log_f(y := adding(x, step, rng)) == -np.inf:
            pass
        return y

    return walk(propose)(log_f, start, step, size, rng)


def one_uniform(log_f, x, step, size, rng):
    chain = []
    for u in rng.random(size):
        y = x + step * (2 * u - 1)
        x = y if in_logs(u, log_f(y), log_f(x)) else x
        chain.append(x)
    return chain


def same_uniform_throughout(log_f, start, step, size, rng):
    u = rng.random()
    return walk(accept=lambda _, new, old: in_logs(u, new, old))(log_f, start, step, size, rng)


UNDERFLOWING = [
    lambda u, new, old: u < math.exp(new) / math.exp(old),
    lambda u, new, old: u < min(1, np.exp(new) / np.exp(old)),
    lambda u, new, old: u * math.exp(old) < math.exp(new),
]


def r_hat(split=True, ddof=(1, 1), factor=lambda n: (n - 1) / n, power=0.5):
    def solution(chains):
        rows = chains.reshape(2 * len(chains), -1) if split else chains
        within = rows.var(axis=1, ddof=ddof[0]).mean()
        return (factor(rows.shape[1]) + rows.mean(axis=1).var(ddof=ddof[1]) / within) ** power

    return solution


def r_hat_from_lists(chains, weight=lambda n: 1):
    n = len(chains[0]) // 2
    halves = [list(row[i : i + n]) for row in chains for i in (0, n)]
    within = statistics.fmean(map(statistics.variance, halves))
    between = statistics.variance(map(statistics.fmean, halves))
    return math.sqrt((n - 1) / n + weight(n) * between / within)


VALID = {
    "metropolis": [
        walk(),
        drawn_beforehand,
        walk(accept=lambda u, new, old: u <= min(1, math.exp(new - old))),
        walk(accept=lambda u, new, old: new > old or 1 - u < np.exp(new - old)),
        walk(lambda x, step, rng: rng.uniform(x - step, x + step)),
        walk(lambda x, step, rng: x + step * (rng.random() - 0.5)),
        lambda f, x, step, size, rng: metropolis(f, x, step, size, rng=rng).chain,
        walk(accept=lambda u, new, old: u < math.exp(new - old)),
    ],
    "hastings": [
        hastings(),
        full_densities,
        on_the_log_scale,
        hastings(accept=lambda u, new, old: u < math.exp(new - old)),
        walk(
            lambda x, step, rng: rng.lognormal(np.log(x), step), factor=lambda x, y: np.log(y / x)
        ),
    ],
    "chain-error": [
        0.15,
        0.1499,
    ],
    "ising-energy": [
        -1.35,
        -1.41,
    ],
    "split-r-hat": [
        r_hat(),
        r_hat_from_lists,
        lambda chains: round(r_hat()(chains), 3),
    ],
}

MISTAKES = {
    "metropolis": [
        (walk(record="moves"), "only the accepted"),
        (until_enough_moves, "only the accepted"),
        (walk(record="proposal"), "not the proposal"),
        (walk(record="before"), "begins with `start`"),
        (lambda f, x, *rest: [x, *walk()(f, x, *rest)], "begins with `start`"),
        (lambda f, x, s, n, g: [x, *walk()(f, x, s, n - 1, g)], "begins with `start`"),
        (walk(accept=lambda u, new, old: np.log(u) < old - new), "upside down"),
        (walk(accept=lambda u, new, old: u < new - old), "freezes"),
        (walk(accept=lambda u, new, old: new > old), "never goes downhill"),
        (walk(accept=lambda u, new, old: np.log(u) > new - old), "Turn the test"),
        (walk(accept=lambda u, new, old: u < new / old), "divide the logarithms"),
        (walk(accept=lambda u, new, old: np.log(u) < np.exp(new - old)), "can fail"),
        (walk(accept=lambda u, new, old: np.log10(u) < new - old), "natural"),
        (walk(accept=lambda u, new, old: False), "never leaves"),
        (walk(refresh=False), "density at the start"),
        (walk(lambda x, step, rng: x + step * rng.random()), "not balanced"),
        (walk(lambda x, step, rng: rng.normal(0, step)), "not balanced"),
        (walk(lambda x, step, rng: x + rng.normal()), "standard deviation"),
        (walk(lambda x, step, rng: x + stats.norm.rvs(0, step)), "from `rng`"),
        (walk(lambda x, step, rng: adding(x, step**0.5, rng)), "standard deviation"),
        (redraws_outside, "do not try again"),
        (one_uniform, "fresh uniform"),
        (lambda *args: np.sort(walk()(*args)), "Each entry"),
        (walk(lambda x, step, rng: adding(x, step**2, rng)), "standard deviation"),
        (same_uniform_throughout, "fresh uniform"),
        *[(walk(accept=accept), "Subtract the two logarithms") for accept in UNDERFLOWING],
    ],
    "hastings": [
        (hastings(lambda x, y: 0), "factor is missing"),
        (hastings(lambda x, y: np.log(x / y)), "factor is upside down"),
        (hastings(lambda x, y: y / x), "its logarithm too"),
        (hastings(lambda x, y: 2 * np.log(y / x)), "twice"),
        (hastings(refresh=False), "density at the start"),
        (hastings(record="moves"), "only the accepted"),
        (hastings(accept=lambda u, new, old: np.log(u) < old - new), "ratio is upside"),
        (walk(), "times the exponential"),
        (lambda f, x, s, *rest: hastings()(f, x, s**0.5, *rest), "standard deviation"),
        (lambda f, x, s, *rest: hastings()(f, x, s**2, *rest), "standard deviation"),
        (lambda *args: np.log(on_the_log_scale(*args)), "logarithms of the states"),
        (uphill_first(lambda rise, jump: 0 if rise > 0 else rise + jump), "even an uphill move"),
        (uphill_first(lambda rise, jump: min(0, rise) + jump), "even an uphill move"),
        (hastings(record="before"), "begins with `start`"),
        *[(hastings(accept=accept), "Subtract the two logarithms") for accept in UNDERFLOWING],
    ],
    "chain-error": [
        (0.0344, "independent draws"),
        (0.109, "factor 2"),
        (0.0576, "Sum them all"),
        (0.158, "`k = 0`"),
        (0.146, "`1 +`"),
        (400, "That is the effective size"),
        (0.0225, "square root"),
        (0.654, "multiplies the variance"),
        (1, "Find the effective size"),
        (0.294, "95% interval"),
        (0.3, "95% interval"),
    ],
    "ising-energy": [
        (-22.1, "16 spins"),
        (-2.76, "twice"),
        (1.38, "signs"),
        (-0.46, "factor 2"),
        (-2, "frozen"),
        (-0.70, "open edges"),
        (-1.379 / 2, "divide by the 32 pairs"),
        (0.002, "refuse a flip"),
        (-0.90, "only the accepted"),
        (-1.3, "more than 0.05"),
        (-3.97, "twice"),
    ],
    "split-r-hat": [
        (r_hat(power=1), "square root"),
        (r_hat(split=False), "two halves"),
        (r_hat(factor=lambda n: 1 - 1 / (2 * n)), "length of a half"),
        (r_hat(factor=lambda n: 1), "is missing"),
        *[(r_hat(ddof=ddof), "ddof") for ddof in [(0, 0), (0, 1), (1, 0)]],
        (lambda chains: 1.0, "I expected"),
        (lambda chains: r_hat()(np.c_[chains[:, ::2], chains[:, 1::2]]), "alternate states"),
        (lambda chains: r_hat_from_lists(chains, weight=lambda n: n), "multiply V by n"),
    ],
}
