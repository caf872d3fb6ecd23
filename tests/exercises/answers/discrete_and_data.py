import bisect

import numpy as np

from lessons_lib import from_data

STRAY = np.random.default_rng(0)  # chance that a student brings in unasked


def halving(above=lambda level, u: level > u, step=1, start=0, most=99, answer=lambda k, _: k):
    """A binary search, with any one of its parts replaced."""

    def solution(levels, u):
        low, high, looks = start, len(levels) - 1, 0
        while low < high and (most == 99 or looks < most):
            middle, looks = (low + high) // 2, looks + 1
            low, high = (low, middle) if above(levels[middle], u) else (middle + step, high)
        return answer(low, levels)

    return solution


def by_slices(levels, u):
    if len(levels) == 1:
        return 0
    half = len(levels) // 2
    return (
        by_slices(levels[:half], u) if levels[half - 1] > u else half + by_slices(levels[half:], u)
    )


def stops_at_a_match(levels, u):
    low, high = 0, len(levels) - 1
    while low < high:
        middle = (low + high) // 2
        if levels[middle] == u:
            return middle + 1
        low, high = (low, middle) if levels[middle] > u else (middle + 1, high)
    return low


def poured(keep, alias, amounts):
    return np.bincount(alias, amounts, keep.size)


def audit_by_masks(keep, alias):
    return [(keep[k] + (1 - keep)[alias == k].sum()) / len(keep) for k in range(len(keep))]


def audit_by_fancy_index(keep, alias):
    total = keep.copy()
    total[alias] += 1 - keep
    return total / keep.size


def audit_from_running_totals(keep, alias):
    total = keep.copy()
    for i in range(keep.size):
        total[alias[i]] += 1 - total[i]
    return total / keep.size


def audit_overwriting(keep, alias):
    total = np.zeros(keep.size)
    for i in range(keep.size):
        total[i] = keep[i]
        total[alias[i]] += 1 - keep[i]
    return total / keep.size


def audit_in_place(keep, alias):
    np.add.at(keep, alias, 1 - keep)
    return keep / keep.size


def using_up_counts(counts, edges, u):
    k, left = 0, u * sum(counts)
    while left >= counts[k]:
        k, left = k + 1, left - counts[k]
    return round(edges[k] + left / counts[k] * (edges[k + 1] - edges[k]), 6)


def wrapping_round(counts, edges, u):
    levels = np.cumsum(counts) / counts.sum()
    k = np.searchsorted(levels, u)
    return edges[k] + np.diff(edges)[k] * (u - levels[k - 1]) / (levels[k] - levels[k - 1])


def interpolated(counts, edges, u):
    return np.interp(u, np.r_[0, np.cumsum(counts)] / counts.sum(), edges)


def within_bin(place):
    def solution(counts, edges, u):
        p = counts / counts.sum()
        k = np.argmax(np.cumsum(p) > u)
        return edges[k] + place(u, u - p[:k].sum(), p[k], np.diff(edges), k)

    return solution


def paired(birds=lambda n, rng: rng.integers(0, n, n), summary=np.std, count=None):
    def solution(x, y, statistic, repeats, rng):
        rows = [birds(len(x), rng) for _ in range(count or repeats)]
        return summary([statistic(x[row], y[row]) for row in rows])

    return solution


def about_the_data(x, y, statistic, repeats, rng):
    centre = statistic(x, y)
    spread = paired(summary=lambda results: np.sqrt(np.mean((np.array(results) - centre) ** 2)))
    return spread(x, y, statistic, repeats, rng)


def in_two_passes(x, y, statistic, repeats, rng):
    rows = rng.integers(0, len(x), (repeats, len(x)))
    centre = sum(statistic(x[row], y[row]) for row in rows) / repeats
    return np.sqrt(sum((statistic(x[row], y[row]) - centre) ** 2 for row in rows) / repeats)


def by_rows(x, y, statistic, repeats, rng):
    table = np.column_stack([x, y])
    return np.std([statistic(*rng.choice(table, len(x)).T) for _ in range(repeats)], ddof=1)


def separately(x, y, statistic, repeats, rng):
    n = len(x)
    return np.std([statistic(rng.choice(x, n), rng.choice(y, n)) for _ in range(repeats)])


def from_the_last_resample(x, y, statistic, repeats, rng):
    results = []
    for _ in range(repeats):
        birds = rng.integers(0, len(x), len(x))
        x, y = x[birds], y[birds]
        results.append(statistic(x, y))
    return np.std(results)


def picks_the_height(keep, alias, u):
    column = (keep.size * u).astype(int)
    return np.where(keep.size * u - column < keep[column], keep[column], alias[column])


def picks(kept):
    def solution(keep, alias, u):
        column = (keep.size * u).astype(int)
        return np.where(kept(keep.size * u - column, keep[column], u), column, alias[column])

    return solution


def picks_in_a_loop(keep, alias, u):
    parts = (divmod(len(keep) * value, 1) for value in u)
    return [alias[int(i)] if rest >= keep[int(i)] else i for i, rest in parts]


VALID = {
    "binary-search": [halving(), by_slices, bisect.bisect_right],
    "alias-audit": [audit_by_masks, lambda q, a: (q + poured(q, a, 1 - q)) / q.size],
    "histogram-quantile": [
        interpolated,
        within_bin(lambda u, rest, p, w, k: rest / p * w[k]),
        using_up_counts,
    ],
    "paired-bootstrap": [
        paired(),
        paired(lambda n, rng: from_data(np.arange(n)).sample(n, rng=rng)),
        paired(lambda n, rng: np.repeat(np.arange(n), rng.multinomial(n, np.ones(n) / n))),
        about_the_data,
        by_rows,
        in_two_passes,
    ],
    "alias-one-uniform": [picks(lambda rest, q, u: rest < q), picks_in_a_loop],
}

MISTAKES = {
    "binary-search": [
        (halving(above=lambda level, u: level >= u), "equal to `u`"),
        (halving(above=lambda level, u: level < u), "to its left"),
        (halving(step=0), "shrink on both"),
        (halving(start=1), "too high"),
        (halving(most=8), "too early"),
        (halving(answer=lambda k, levels: k - 1), "too low"),
        (halving(answer=lambda k, levels: levels[k]), "level itself"),
        (lambda levels, u: next(k for k, level in enumerate(levels) if level > u), "Halve"),
        (lambda levels, u: np.searchsorted(levels, u, side="right"), "NumPy reads all"),
        (stops_at_a_match, "equal to `u`"),
        (halving(answer=lambda k, levels: k + 1), "too high"),
        (lambda levels, u: np.argmax(np.diff(levels, prepend=0) > u), "to its left"),
    ],
    "alias-audit": [
        (lambda q, a: q + poured(q, a, 1 - q), "Divide by K"),
        (lambda q, a: q / q.size, "only each column's own"),
        (lambda q, a: q / q.sum(), "only each column's own"),
        (lambda q, a: poured(q, a, 1 - q) / q.size, "only the poured"),
        (lambda q, a: (q + poured(q, a, q)) / q.size, "part above"),
        (lambda q, a: (q + 1 - q[a]) / q.size, "whose alias is k"),
        (audit_by_fancy_index, "repeated position"),
        (audit_from_running_totals, "running totals"),
        (audit_overwriting, "wipes out"),
        (lambda q, a: np.ones(q.size) / q.size, "Column i gives"),
        (audit_in_place, "changed the array"),
    ],
    "histogram-quantile": [
        (lambda c, e, u: interpolated(c * np.diff(e), e, u), "for densities"),
        (lambda c, e, u: interpolated(c / np.diff(e), e, u), "by their density"),
        (lambda c, e, u: interpolated(c, np.linspace(e[0], e[-1], e.size), u), "equally wide"),
        (lambda c, e, u: np.interp(u, np.cumsum(c) / c.sum(), e[1:]), "out of step"),
        (lambda c, e, u: np.interp(u, np.r_[0, np.cumsum(c)], e), "raw counts"),
        (within_bin(lambda u, rest, p, w, k: rest / p * w[0]), "first one's width"),
        (within_bin(lambda u, rest, p, w, k: rest / p), "Multiply the fraction"),
        (within_bin(lambda u, rest, p, w, k: w[k] / 2), "fixed point"),
        (within_bin(lambda u, rest, p, w, k: u * w[k]), "Rescale"),
        (within_bin(lambda u, rest, p, w, k: rest * w[k]), "left over"),
        (wrapping_round, "wraps round"),
        (lambda c, e, u: u, "straight line"),
        (within_bin(lambda u, rest, p, w, k: STRAY.random() * w[k]), "Draw no random"),
        (lambda c, e, u: round(interpolated(c, e, u), 2), "unrounded"),
    ],
    "paired-bootstrap": [
        (separately, "another's"),
        (from_the_last_resample, "the one before"),
        (paired(lambda n, rng: rng.permutation(n)), "only shuffle"),
        (paired(lambda n, rng: np.arange(n)), "never saw"),
        (paired(lambda n, rng: rng.integers(0, n, 400)), "as many birds"),
        (paired(lambda n, rng: rng.integers(0, n - 1, n)), "never drawn"),
        (paired(lambda n, rng: np.rint(rng.uniform(0, n - 1, n)).astype(int)), "same chance"),
        (paired(lambda n, rng: np.random.default_rng(1).integers(0, n, n)), "afresh"),
        (paired(lambda n, rng: np.random.default_rng().integers(0, n, n)), "passed in"),
        (paired(count=30), "saw 30"),
        (paired(count=500), "saw 500"),
        (paired(summary=np.var), "variance"),
        (paired(summary=np.mean), "mean of the results"),
        (paired(summary=lambda results: np.std(results) / 20), "Do not divide"),
        (paired(summary=lambda results: np.std(results) / 30**0.5), "Do not divide"),
        (paired(summary=lambda results: 0), "resamples are right"),
        (lambda x, y, *rest: paired()(y, x, *rest), "in that order"),
    ],
    "alias-one-uniform": [
        (picks(lambda rest, q, u: True), "always return the column"),
        (picks(lambda rest, q, u: False), "always return the alias"),
        (picks(lambda rest, q, u: u < q), "`u` itself"),
        (picks(lambda rest, q, u: rest / 5 < q), "only reaches"),
        (picks(lambda rest, q, u: rest > q), "changed places"),
        (picks(lambda rest, q, u: 1 - rest < q), "right law"),
        (picks(lambda rest, q, u: rest <= q), "exactly 0"),
        (picks_the_height, "is a probability"),
        (lambda q, a, u: np.rint((q.size - 1) * u), "rounded down"),
        (picks(lambda rest, q, u: STRAY.random(u.size) < q), "Draw no random"),
    ],
}
