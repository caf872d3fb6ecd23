from collections import Counter
from fractions import Fraction

import numpy as np
from scipy import stats

from lessons_lib import normalised_moments


def each_order(term, first=1, extra=1):
    return lambda u, top: [term(u, n) for n in range(first, top + extra)]


def moment(u, n):
    return (n + 1) * np.mean(u**n)


def running(start=np.ones_like, factor=lambda power, u: u, advance_first=True):
    def solution(u, top):
        power, values = start(u), []
        for n in range(1, top + 1):
            if advance_first:
                power *= factor(power, u)
            values.append((n + 1) * power.mean())
            if not advance_first:
                power *= factor(power, u)
        return values

    return solution


def lag(u, k):
    return np.mean(u * np.roll(u, k))


def fresh(seed):
    return np.random.default_rng(seed).random(1000)


def triples_of(u):
    return u[: len(u) // 3 * 3].reshape(-1, 3)


def pearson(counts):
    return stats.chisquare(counts).statistic


def cells(cut=triples_of, total=pearson):
    def solution(u, bins):
        index = (cut(u) * bins).astype(int) @ [1, bins, bins**2]
        return total(np.bincount(index, minlength=bins**3))

    return solution


def in_cube(limits):
    return lambda u, bins: pearson(np.histogramdd(triples_of(u), bins, limits)[0].ravel())


def expecting_a_third(u, bins):
    expected = len(u) / 3 / bins**3
    return cells(total=lambda counts: np.sum((counts - expected) ** 2) / expected)(u, bins)


def expecting_a_whole_number(counts):
    expected = counts.sum() // counts.size
    return np.sum((counts - expected) ** 2) / expected


def counted_in_a_loop(u, bins):
    counts = Counter(tuple(int(x * bins) for x in u[i : i + 3]) for i in range(0, len(u) - 2, 3))
    return sum(count**2 for count in counts.values()) * bins**3 / counts.total() - counts.total()


VALID = {
    "chi-square-by-hand": [
        6.75,
        3.6 + 2.025 + 0.4 + 0.625 + 0.1,
        Fraction(27, 4),
    ],
    "normalised-moments": [
        each_order(moment),
        each_order(lambda u, n: (n + 1) * sum(x**n for x in u) / len(u)),
        running(),
        running(np.copy, advance_first=False),
        lambda u, top: np.arange(2, top + 2) * (u[:, None] ** np.arange(1, top + 1)).mean(axis=0),
    ],
    "autocorrelation": [
        lag,
        lambda u, k: lag(u, -k),
        lambda u, k: sum(x * u[i - k] for i, x in enumerate(u)) / len(u),
        lambda u, k: np.fft.ifft(abs(np.fft.fft(u)) ** 2).real[k] / len(u),
    ],
    "mystery-streams": ["DABC", "d, a, b, c", ["D", "A", "B", "C"]],
    "triple-chi-square": [
        cells(),
        in_cube([(0, 1)] * 3),
        counted_in_a_loop,
    ],
}

MISTAKES = {
    "chi-square-by-hand": [
        (270, "Divide each"),
        (6.57, "observed counts"),
        (0.8, "signs"),
        (0, "add up to 0"),
        (1.35, "average the terms"),
        (0.03375, "shares"),
        (0.169, "its square"),
        (0.15, "p-value"),
        (9, "200/5"),
        (6.71, "two decimal"),
        (6.8, "two decimal"),
        (8.44, "binomial variance"),
    ],
    "normalised-moments": [
        (each_order(lambda u, n: np.mean(u**n)), "plain moments"),
        (each_order(lambda u, n: n * np.mean(u**n)), "multiply by `n`"),
        (each_order(lambda u, n: (n + 1) * u.mean() ** n), "power of the mean"),
        (each_order(lambda u, n: (n + 1) * np.sum(u**n)), "sums"),
        (each_order(lambda u, n: (n + 1) * np.sum(u**n) / 100_000), "notebook's `N`"),
        (each_order(lambda u, n: n + 1 * np.mean(u**n)), "only the 1"),
        (running(np.copy), "one too high"),
        (running(lambda u: u, advance_first=False), "changed the array"),
        (running(np.copy, lambda power, u: power, advance_first=False), "1, 2, 4, 8"),
        (each_order(moment, first=0, extra=0), "start at 0"),
        (each_order(moment, first=0), "start at 0"),
        (each_order(moment, extra=0), "last order is missing"),
        (moment, "last order alone"),
        (lambda u, top: normalised_moments(u, top).values, "yourself"),
        (each_order(lambda u, n: moment(fresh(None), n)), "passed in"),
        (each_order(lambda u, n: moment(fresh(1), n)), "passed in"),
        (each_order(lambda u, n: (n + 1) * np.sum(u**n) / 5), "fixed in the code"),
        (each_order(lambda u, n: np.median(u**n)), "For each n"),
    ],
    "autocorrelation": [
        (lambda u, k: lag(u, 0), "by itself"),
        (lambda u, k: lag(u, k - 1), "off by one"),
        (lambda u, k: lag(u, k + 1), "off by one"),
        (lambda u, k: lag(u, 1), "R(1)"),
        (lambda u, k: u[:-k] @ u[k:] / len(u), "products are missing"),
        (lambda u, k: np.mean(u[:-k] * u[k:]), "only N - k"),
        (lambda u, k: u @ np.roll(u, k), "the sum"),
        (lambda u, k: u @ np.roll(u, k) / (len(u) - k), "not N - k"),
        (lambda u, k: u @ np.roll(u, k) / 100_000, "notebook's `N`"),
        (lambda u, k: np.mean([u[i] * u[i + k] for i in range(len(u))]), "wrap its partner"),
        (lambda u, k: u[1:] @ np.roll(u, -k)[1:] / len(u), "first product"),
        (lambda u, k: lag(u - 0.5, k), "subtract"),
        (lambda u, k: lag(u - u.mean(), k), "subtract"),
        (lambda u, k: np.corrcoef(u, np.roll(u, k))[0, 1], "coefficient"),
        (lambda u, k: np.corrcoef(u[:-k], u[k:])[0, 1], "coefficient"),
        (lambda u, k: u.mean() * np.roll(u, k).mean(), "product of the means"),
        (lambda u, k: lag(fresh(None), k), "passed in"),
        (lambda u, k: lag(fresh(1), k), "passed in"),
        (lambda u, k: u @ np.roll(u, k) / 9, "fixed in the code"),
        (lambda u, k: u[0] * u[k], "all N positions"),
        (lambda u, k: np.mean(u * (u[k:] + u[:k])), "np.concatenate"),
        (lambda u, k: np.mean(u * u[(np.arange(len(u)) + k) % (len(u) - 1)]), "% N"),
    ],
    "mystery-streams": [
        ("ABCD", "not too even"),
        ("DBAC", "No lag of B"),
        ("DACB", "triples of C"),
        ("DDAB", "each once"),
        (4, "each once"),
        ("2341", "four letters"),
    ],
    "triple-chi-square": [
        (cells(cut=lambda u: np.c_[u[:-2], u[1:-1], u[2:]]), "overlap"),
        (cells(cut=lambda u: u.reshape(3, -1).T), "each third"),
        (cells(cut=lambda u: u.reshape(-1, 3)), "left over"),
        (cells(total=lambda c: pearson(c[c > 0])), "empty cells"),
        (cells(total=lambda c: pearson(np.trim_zeros(c, "b"))), "empty cells"),
        (cells(total=lambda c: np.sum((c - 3 * c.mean()) ** 2) / (3 * c.mean())), "three times"),
        (cells(total=lambda c: stats.chisquare(c).pvalue), "p-value"),
        (in_cube(None), "whole cube"),
        (cells(cut=lambda u: triples_of(u[:-1])), "last triple is missing"),
        (cells(total=lambda c: np.sum(((c > 0) - c.mean()) ** 2) / c.mean()), "adds once"),
        (expecting_a_third, "spare numbers"),
        (cells(total=expecting_a_whole_number), "round the expected count"),
    ],
}
