import numpy as np
from numpy.random import PCG64, Generator, SeedSequence, default_rng
from scipy import stats


def runs_from(generators):
    return lambda simulate, seed, runs: [simulate(rng) for rng in generators(seed, runs)]


def fair(counts, n, rng):
    return rng.multinomial(counts.sum(), np.ones(counts.size) / counts.size, n)


def thrown(counts, n, rng):
    throws = rng.integers(counts.size, size=(n, counts.sum()))
    return np.transpose([np.sum(throws == face, axis=1) for face in range(counts.size)])


def one_experiment_at_a_time(counts, n, rng):
    faces, throws, largest = len(counts), int(sum(counts)), max(counts)
    b = sum(max(rng.multinomial(throws, [1 / faces] * faces)) >= largest for _ in range(n))
    return round((b + 1) / (n + 1), 4)


def click_by_click(k, rate, size, rng):
    return [sum(rng.exponential(1 / rate) for _ in range(k)) for _ in range(size)]


def sliding_sums(k, rate, size, rng):
    return np.convolve(rng.exponential(1 / rate, size + k - 1), np.ones(k), "valid")


def shifted(m, s, size, rng):
    x = rng.lognormal(size=size)
    return m + s * (x - x.mean()) / x.std()


def adds_in_place(counts, birds, size, rng):
    counts += 1
    return rng.multinomial(birds, rng.dirichlet(counts, size))


def die(
    simulate=fair,
    extreme=lambda rows, counts: rows.max(axis=1) >= counts.max(),
    formula=lambda b, n: (b + 1) / (n + 1),
):
    return lambda c, n, rng: formula(extreme(np.array(simulate(c, n, rng)), c).sum(), n)


def lognormal(parameters, power=2):
    def solution(m, s, size, rng):
        return rng.lognormal(*parameters(np.log(m), np.log(1 + (s / m) ** power)), size)

    return solution


def right(log_m, v):
    return log_m - v / 2, v**0.5


def birds(shares):
    return lambda c, n, size, rng: rng.multinomial(n, shares(c, size, rng), size)


def bird_by_bird(counts, n, size, rng):
    shares = rng.dirichlet(counts + 1, size)
    species = np.sum(rng.random((size, n, 1)) > shares.cumsum(axis=1)[:, None, :-1], axis=2)
    return [np.bincount(row, minlength=counts.size) for row in species]


VALID = {
    "separate-runs": [
        runs_from(lambda seed, n: default_rng(seed).spawn(n)),
        runs_from(lambda seed, n: map(default_rng, SeedSequence(seed).spawn(n))),
        runs_from(lambda seed, n: [default_rng([k, seed]) for k in range(n)]),
        runs_from(lambda seed, n: [Generator(PCG64(seed).jumped(k)) for k in range(n)]),
        runs_from(lambda seed, n: map(default_rng, default_rng(seed).integers(2**63, size=n))),
    ],
    "kth-click": [
        lambda k, rate, n, rng: rng.gamma(k, 1 / rate, n),
        lambda k, rate, n, rng: rng.exponential(1 / rate, (n, k)).sum(axis=1),
        lambda k, rate, n, rng: list(rng.chisquare(2 * k, n) / (2 * rate)),
        lambda k, rate, n, rng: sum(child.exponential(1 / rate, n) for child in rng.spawn(k)),
        lambda k, rate, n, rng: stats.gamma(k, scale=1 / rate).rvs(n, random_state=rng),
        click_by_click,
    ],
    "die-p-value": [die(), die(thrown), one_experiment_at_a_time],
    "lognormal-with": [
        lognormal(right),
        lambda m, s, n, rng: (
            m / np.hypot(1, s / m) * np.exp(rng.normal(0, np.log1p((s / m) ** 2) ** 0.5, n))
        ),
    ],
    "bird-forecast": [birds(lambda c, size, rng: rng.dirichlet(c + 1, size)), bird_by_bird],
}

MISTAKES = {
    "separate-runs": [
        (runs_from(lambda seed, n: [default_rng(seed) for _ in range(n)]), "copies"),
        (runs_from(lambda seed, n: default_rng().spawn(n)), "two different lists"),
        (runs_from(lambda seed, n: [default_rng(seed)] * n), "share one generator"),
        (runs_from(lambda seed, n: [default_rng(k) for k in range(n)]), "Is `seed` used"),
        (runs_from(lambda seed, n: [default_rng(seed + k) for k in range(n)]), "share some"),
        (runs_from(lambda seed, n: [default_rng(seed * k) for k in range(n)]), "share some"),
        (runs_from(lambda seed, n: [default_rng(1000 * seed + k) for k in range(n)]), "1,001"),
        (runs_from(lambda seed, n: [default_rng(n * seed + k) for k in range(n)]), "1,001"),
        (runs_from(lambda s, n: map(default_rng, default_rng(s).integers(10**4, size=n))), "1,001"),
        (runs_from(lambda seed, n: SeedSequence(seed).spawn(n)), "needs a `Generator`"),
        (lambda simulate, seed, n: default_rng(seed).spawn(n), "Call `simulate`"),
    ],
    "kth-click": [
        (lambda k, rate, n, rng: rng.gamma(k, rate, n), "rate as the scale"),
        (lambda k, rate, n, rng: rng.gamma(k, size=n), "ignore `rate`"),
        (lambda k, rate, n, rng: rng.gamma(1 / rate, k, n), "swapped"),
        (lambda k, rate, n, rng: k * rng.exponential(1 / rate, n), "too wide"),
        (lambda k, rate, n, rng: rng.exponential(1 / rate, n), "wait for one click."),
        (lambda k, rate, n, rng: rng.gamma(k - 1, 1 / rate, n), "too few"),
        (lambda k, rate, n, rng: rng.gamma(k + 1, 1 / rate, n), "too many"),
        (lambda k, rate, n, rng: rng.gamma(k, n) / rate, "size=size"),
        (lambda k, rate, n, rng: rng.poisson(rate, n), "whole numbers"),
        (lambda k, rate, n, rng: rng.exponential(1 / rate, n).cumsum(), "only grow"),
        (lambda k, rate, n, rng: rng.gamma(rate, k, n), "Their mean is"),
        (lambda k, rate, n, rng: default_rng(1).gamma(k, 1 / rate, n), "passed in"),
        (lambda k, rate, n, rng: stats.gamma(k, scale=1 / rate).rvs(n), "passed in"),
        (lambda k, rate, n, rng: rng.gamma(k, 1 / rate, n) + default_rng().random(), "passed in"),
        (lambda k, rate, n, rng: rng.normal(k / rate, k**0.5 / rate, n), "law is normal"),
        (lambda k, rate, n, rng: rng.exponential(1 / rate, (n, k)).sum(axis=0), "length 3"),
        (sliding_sums, "the one before"),
    ],
    "die-p-value": [
        (die(formula=lambda b, n: b / n), "can be 0"),
        (die(formula=lambda b, n: (b + 1) / n), "not to n"),
        (die(formula=lambda b, n: (b + 1) / n + 1), "brackets"),
        (die(extreme=lambda rows, c: rows.max(axis=1) > c.max()), "ties"),
        (die(extreme=lambda rows, c: rows.max(axis=1) <= c.max()), "wrong way"),
        (die(extreme=lambda rows, c: rows[:, c.argmax()] >= c.max()), "single face"),
        (die(extreme=lambda rows, c: rows.max() >= c.max()), "its own"),
        (die(lambda c, n, rng: rng.multinomial(c.sum(), c / c.sum(), n)), "fair die, rather"),
        (die(lambda c, n, rng: rng.multinomial(c.sum(), [1 / 6] * 6, n)), "six faces"),
        (die(lambda c, n, rng: rng.poisson(c.mean(), (n, c.size))), "separately"),
        (die(lambda c, n, rng: rng.binomial(c.sum(), 1 / c.size, (n, c.size))), "add up"),
        (die(lambda c, n, rng: rng.multinomial(c.sum(), [0.2] * 5, n)), "one face short"),
        (die(extreme=lambda rows, c: rows.max(axis=0) >= c.max()), "`axis`"),
        (die(lambda c, n, rng: np.tile(fair(c, 1, rng), (n, 1))), "same verdict"),
        (die(lambda c, n, rng: fair(c, n, default_rng(0))), "passed in"),
        (die(formula=lambda b, n: b + 1 / (n + 1)), "above 1"),
        (die(formula=lambda b, n: b / (n + 1)), "can be 0"),
        (die(lambda c, n, rng: fair(c, n - 1, rng)), "exactly `n`"),
        (die(lambda c, n, rng: fair(c, n + 1, rng)), "exactly `n`"),
        (die(lambda c, n, rng: rng.permuted(np.tile(c, (n, 1)), axis=1)), "fair die, rather"),
    ],
    "lognormal-with": [
        (lambda m, s, n, rng: rng.lognormal(m, s, n), "straight in"),
        (lambda m, s, n, rng: rng.lognormal(np.log(m), np.log(s), n), "logarithm of the sd"),
        (lambda m, s, n, rng: rng.normal(m, s, n), "always positive"),
        (shifted, "do not shift"),
        (lambda m, s, n, rng: np.log(lognormal(right)(m, s, n, rng)), "`np.exp`"),
        (lambda m, s, n, rng: rng.lognormal(np.log(m) - (s / m) ** 2 / 2, s / m, n), "μ and σ"),
        (lambda m, s, n, rng: rng.gamma((m / s) ** 2, s**2 / m, n), "two equations: do"),
        (lognormal(lambda log_m, v: (log_m, v**0.5)), "median"),
        (lognormal(lambda log_m, v: (log_m + v / 2, v**0.5)), "sign"),
        (lognormal(lambda log_m, v: (log_m - v / 2, v)), "square root"),
        (lognormal(lambda log_m, v: (log_m - v**0.5 / 2, v**0.5)), "σ/2"),
        (lognormal(right, power=1), "square is missing"),
    ],
    "bird-forecast": [
        (birds(lambda c, size, rng: rng.dirichlet(c + 1)), "too little"),
        (birds(lambda c, size, rng: c / c.sum()), "too little"),
        (birds(lambda c, size, rng: rng.dirichlet(c, size)), "bare counts"),
        (birds(lambda c, size, rng: rng.dirichlet(np.ones(c.size), size)), "do not follow"),
        (birds(lambda c, size, rng: rng.dirichlet(c + 1, size // 2).repeat(2, 0)), "one before"),
        (lambda c, n, size, rng: n * rng.dirichlet(c + 1, size), "whole birds"),
        (lambda c, n, size, rng: rng.binomial(n, rng.dirichlet(c + 1, size)), "add up"),
        (lambda c, n, size, rng: [rng.multinomial(n, c / c.sum())] * size, "the same"),
        (birds(lambda c, size, rng: rng.dirichlet((c + 1) / sum(c + 1), size)), "do not follow"),
        (lambda c, n, size, rng: np.round(n * rng.dirichlet(c + 1, size)), "add up"),
        (lambda c, n, size, rng: rng.multinomial(n, rng.dirichlet(c + 1, size)).T, "shape"),
        (adds_in_place, "changed the array"),
    ],
}
