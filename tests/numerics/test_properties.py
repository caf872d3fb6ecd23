"""Laws that every sampler object obeys, on tables and densities that Hypothesis makes up."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lessons_lib import (
    LCG,
    from_cdf,
    from_data,
    from_histogram,
    from_pdf,
    from_weights,
    rejection_sample,
    truncated,
)
from lessons_tools.editions.master import find_masters, read_master

NUMBERS = st.floats(-1e307, 1e307)
WEIGHTS = st.lists(st.just(0.0) | st.floats(0, 1e300), min_size=1, max_size=30).filter(any)
SCALES = st.integers(-6, 6).map(lambda power: 10.0**power)
LEVELS = st.lists(st.floats(0, 1), max_size=20).map(
    lambda u: np.sort([*u, *np.linspace(0, 1, 241), 2.0**-53, 1 - 2.0**-53])
)
SOURCES = st.integers(0, 2**32) | st.builds(
    LCG, st.integers(0, 15), a=st.just(5), c=st.just(1), m=st.just(16)
)
LAWS = st.one_of(
    *(st.builds(family, scale=SCALES) for family in (stats.norm, stats.cauchy, stats.gumbel_r)),
    *(
        st.builds(family, st.floats(0.3, 20), scale=SCALES)
        for family in (stats.gamma, stats.weibull_min, stats.pareto)
    ),
)

# Each strategy below gives a sampler, and a function that says which points are in its support.


@st.composite
def weighted(draw):
    weights = np.array(draw(WEIGHTS))
    values = draw(st.none() | st.lists(NUMBERS, min_size=weights.size, max_size=weights.size))
    possible = np.flatnonzero(weights) if values is None else np.array(values)[weights > 0]
    return from_weights(weights, values), lambda x: np.isin(x, possible)


@st.composite
def measured(draw):
    data = draw(
        st.lists(NUMBERS, min_size=1) | st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1)
    )
    return from_data(data), lambda x: np.isin(x, data)


def in_filled_bins(counts, edges):
    filled = np.flatnonzero(counts)[:, None]
    return lambda x: ((edges[filled] <= x) & (x <= edges[filled + 1])).any(axis=0)


@st.composite
def binned(draw):
    counts = draw(WEIGHTS)
    ends = len(counts) + 1
    edges = np.sort(draw(st.lists(NUMBERS, min_size=ends, max_size=ends, unique=True)))
    return from_histogram(counts, edges), in_filled_bins(counts, edges)


@st.composite
def cut(draw):
    law, depth = draw(LAWS), 10 ** draw(st.floats(-30, -0.4))
    low, high = draw(st.sampled_from([law.isf([depth, depth / 2]), law.isf([0.7, depth])]))
    high = draw(st.sampled_from([high, math.inf]))
    return truncated(law, low, high), lambda x: (low <= x) & (x <= high)


@st.composite
def smooth(draw):
    law = draw(LAWS)
    low, high = law.support()
    build, function = draw(st.sampled_from([(from_pdf, law.pdf), (from_cdf, law.cdf)]))
    return build(function, low, high), lambda x: (low <= x) & (x <= high)


@st.composite
def stepped(draw):
    """A density with jumps and gaps, or its CDF."""
    counts = np.array(draw(st.lists(st.integers(0, 3), min_size=1, max_size=6).filter(any)))
    widths = draw(st.lists(st.floats(0.1, 2), min_size=counts.size, max_size=counts.size))
    edges = draw(SCALES) * np.cumsum([draw(st.floats(-5, 5)), *widths])
    heights, sums = np.pad(counts / widths, 1), np.append(0, np.cumsum(counts))
    if draw(st.booleans()):
        sampler = from_pdf(lambda x: heights[np.searchsorted(edges, x)], edges[0], edges[-1])
    else:
        sampler = from_cdf(lambda x: np.interp(x, edges, sums), edges[0], edges[-1])
    return sampler, in_filled_bins(counts, edges)


@pytest.mark.parametrize("kind", [weighted, measured, binned, cut, smooth, stepped])
@settings(max_examples=30)
@given(data=st.data(), u=LEVELS, rng=SOURCES)
def test_quantiles_rise_and_draws_stay_in_the_support(kind, data, u, rng):
    sampler, supports = data.draw(kind())
    x, draws = sampler.quantile(u), sampler.sample(100, rng=rng)
    assert (x[:-1] <= x[1:]).all()
    assert supports(x).all() and supports(draws).all() and np.isfinite(draws).all()


@given(st.floats(-1e6, 1e6), SCALES, st.floats(0, 0.9), st.integers(0, 2**32))
def test_rejection_keeps_only_points_under_the_target(low, width, share, seed):
    edge, box = low + share * width, stats.uniform(low, width)
    draws = rejection_sample(lambda x: x > edge, box, 1.01 * width, 50, rng=seed).samples
    assert (edge < draws).all() and (draws <= low + width).all()


@pytest.fixture(scope="module")
def lesson():
    """The alias method's functions, as lesson 10 defines them."""
    names = {"np": np}
    for cell in read_master(*find_masters(["10-discrete-and-data"])).cells:
        if cell.is_code and cell.source.startswith(("def alias_table", "def probabilities_of")):
            exec(cell.source, names)
    return names


@given(WEIGHTS | st.lists(st.integers(0, 10**9), min_size=1).filter(any))
def test_an_alias_table_rebuilds_its_weights(lesson, weights):
    keep, alias = lesson["alias_table"](weights)
    shares = np.array(weights) / math.fsum(weights)
    own = np.minimum(keep, 1)
    rebuilt = (own + np.bincount(alias, 1 - own, keep.size)) / keep.size
    assert rebuilt == pytest.approx(shares, abs=1e-14)
    assert lesson["probabilities_of"](keep, alias) == pytest.approx(shares, abs=1e-14)
    assert (keep >= 0).all() and not rebuilt[np.array(weights) == 0].any()
