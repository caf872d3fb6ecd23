import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from benchmarks import calibration
from lessons_lib import (
    LCG,
    chain_estimate,
    effective_size,
    importance_estimate,
    mean_estimate,
    normalised_weights,
    split_r_hat,
)
from lessons_lib.estimators.tails import tail_shape

log_normal = stats.norm.logpdf


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_the_mean_matches_scipy_at_any_scale(scale):
    values = np.random.default_rng(0).exponential(size=20)
    result = mean_estimate(values * scale)
    assert result.value / scale == pytest.approx(values.mean())
    assert result.standard_error / scale == pytest.approx(stats.sem(values))
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert np.divide(result.interval, scale) == pytest.approx(interval)


def test_intervals_cover_95_percent():
    runs = np.random.default_rng(0).random((2000, 500)) ** 2
    intervals = [mean_estimate(run).interval for run in runs]
    assert 0.93 < np.mean([low < 1 / 3 < high for low, high in intervals]) < 0.97


def test_displays_keep_the_digits_that_matter():
    assert "[999999.902, 1000000.098]" in repr(mean_estimate([999_999, 1_000_001] * 200))
    assert "[0, 0]" in repr(mean_estimate([0, 0]))
    assert "[10, 10]" in repr(mean_estimate([10, 10]))


def test_weights_far_below_a_floats_range():
    logs = [-1200, -1201, -1203, -np.inf]
    assert normalised_weights(logs) == pytest.approx([0.705385, 0.259496, 0.035119, 0], abs=1e-6)
    assert effective_size(logs) == pytest.approx(1.766350, abs=1e-6)


@given(st.lists(st.floats(-50, 50), min_size=1), st.floats(-1e4, 1e4))
def test_weights_ignore_a_constant(logs, shift):
    plain = np.exp(logs)
    assert normalised_weights(np.add(logs, shift)) == pytest.approx(plain / plain.sum())
    assert 1 - 1e-9 <= effective_size(logs) <= len(logs) + 1e-9


@pytest.mark.parametrize("logs", [[], [0, np.nan], [0, np.inf], [-np.inf, -np.inf]])
def test_bad_weights_are_named(logs):
    with pytest.raises(ValueError, match="log_weights"):
        normalised_weights(logs)


@pytest.mark.parametrize("source", [np.random.default_rng, LCG])
def test_normal_tails(reference, source):
    for case in reference["normal_tails"]["cases"]:
        t, p = case["t"], case["p"]
        result = importance_estimate(
            lambda x, t=t: x > t, log_normal, stats.norm(t), 1e5, normalised=True, rng=source(1)
        )
        assert abs(result.value - p) < 4 * result.standard_error
        variance = 1e5 * (result.standard_error / p) ** 2
        assert variance == pytest.approx(case["relative_variance_shifted"], rel=0.05)
        assert result.reliable


def test_self_normalising_cancels_any_constant():
    def run(shift):
        return importance_estimate(
            np.square, lambda x: shift - x * x / 2, stats.norm(0, 2), 10**4, normalised=False, rng=1
        )

    result = run(-1200)
    assert result.value == pytest.approx(run(1200).value)
    assert result.value == pytest.approx(result.weights @ result.draws**2)
    assert result.weights.sum() == pytest.approx(1)
    assert result.effective_size == pytest.approx(10**4 * math.sqrt(7) / 4, rel=0.03)


@pytest.mark.parametrize("normalised", [True, False])
def test_importance_errors_are_the_true_spread(normalised):
    proposal = stats.norm(0.5, 2)
    runs = [
        importance_estimate(np.square, log_normal, proposal, 1000, normalised=normalised, rng=seed)
        for seed in range(300)
    ]
    z_scores = [(run.value - 1) / run.standard_error for run in runs]
    assert stats.kstest(z_scores, "norm").pvalue > 1e-4


@pytest.mark.parametrize(
    ("h", "log_target", "proposal", "normalised", "trusted"),
    [
        *[(lambda x, t=t: x > t, log_normal, stats.norm(t), True, True) for t in (4, 6, 8)],
        (np.square, log_normal, stats.norm(0, 2), True, True),
        (np.square, log_normal, stats.norm(0, 2), False, True),
        (lambda x: x > 20.7, np.negative, stats.expon(scale=20.7), True, True),
        (lambda x: x > 2, log_normal, stats.norm(), True, True),
        (np.square, log_normal, stats.norm(0, 0.4), True, False),
        (np.square, log_normal, stats.norm(0, 0.4), False, False),
        (lambda x: x > 4, log_normal, stats.norm(), True, False),
        (lambda x: x > 4, log_normal, stats.norm(), False, False),
        (lambda x: x < 4, log_normal, stats.norm(), False, False),
        (lambda x: x, stats.norm(50, 0.1).logpdf, stats.norm(), False, False),
        (lambda x: x, stats.cauchy.logpdf, stats.cauchy(), True, False),
    ],
)
def test_reliable_tells_good_cases_from_bad(h, log_target, proposal, normalised, trusted):
    runs = [
        importance_estimate(h, log_target, proposal, 10**4, normalised=normalised, rng=seed)
        for seed in range(30)
    ]
    assert sum(run.reliable == trusted for run in runs) >= 29
    assert all(("95% interval" in repr(run)) == run.reliable for run in runs)


@pytest.mark.parametrize("shape", [-0.5, 0, 0.3, 0.9])
def test_the_tail_fit_recovers_a_pareto_shape(shape):
    sizes = stats.genpareto(shape).rvs(10**6, random_state=0)
    assert tail_shape(sizes) == pytest.approx(shape, abs=4 * max(1 + shape, 1) / math.sqrt(3000))


def test_a_perfect_proposal_is_reliable_and_covers():
    result = importance_estimate(
        lambda x: 1, np.negative, stats.expon(20.7), 1000, normalised=True, rng=1
    )
    assert result.reliable
    assert result.interval[0] < math.exp(-20.7) < result.interval[1]


def test_h_is_not_asked_outside_the_target():
    result = importance_estimate(
        math.log, stats.expon.logpdf, stats.cauchy(), 10**4, normalised=True, rng=1
    )
    assert abs(result.value + np.euler_gamma) < 4 * result.standard_error


@pytest.mark.parametrize(
    ("log_target", "size", "normalised", "cause"),
    [
        (lambda x: -1200 - x * x, 100, True, "normalised=False"),
        (lambda x: 1200 - x * x, 100, True, "normalised=False"),
        (lambda x: -np.inf, 100, False, "misses the target"),
        (np.log, 100, False, "log_target gave nan"),
        (log_normal, 100, None, "normalised must be"),
        (log_normal, 1, True, "size must be at least 2"),
        (log_normal, 1e12, True, "size must be from"),
    ],
)
def test_impossible_estimates_are_named(log_target, size, normalised, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        importance_estimate(np.square, log_target, stats.norm(), size, normalised=normalised, rng=1)


def test_plain_counting_has_the_known_relative_variance(reference):
    four, *_ = cases = reference["normal_tails"]["cases"]
    for case in cases:
        p = stats.norm.sf(case["t"])
        assert (1 - p) / p == pytest.approx(case["relative_variance_plain"])
    size = round(100 / four["p"])
    result = mean_estimate(np.arange(size) < 100)
    variance = size * (result.standard_error / result.value) ** 2
    assert variance == pytest.approx(four["relative_variance_plain"], rel=1e-5)


@pytest.mark.parametrize(("offset", "first"), [(0, 0), (1e9, 0), (0, 1e6)])
def test_long_arrays_keep_their_digits(offset, first):
    values = np.random.default_rng(0).normal(offset, size=100_003)
    values[0] += first
    result = mean_estimate(values)
    assert result.value == pytest.approx(values.mean(), rel=1e-9)
    assert result.standard_error == pytest.approx(stats.sem(values), rel=1e-9)
    weights = special.softmax(values)
    np.testing.assert_allclose(normalised_weights(values), weights, rtol=1e-12)
    assert effective_size(values) == pytest.approx(1 / np.sum(weights**2), rel=1e-12)


def test_a_weight_beyond_a_floats_range_may_meet_an_h_that_makes_up_for_it():
    for h, shift in [(1e300, -1000), (1e-300, 1000)]:
        problem = lambda x, h=h: h, lambda x, s=shift: s + log_normal(x), stats.norm()
        result = importance_estimate(*problem, 100, normalised=True, rng=1)
        assert math.log(result.value) == pytest.approx(math.log(h) + shift)


@pytest.mark.parametrize(
    "estimator", [mean_estimate, normalised_weights, effective_size, chain_estimate, split_r_hat]
)
@pytest.mark.parametrize("data", [range(10**12), np.broadcast_to(True, 10**12)])
def test_too_much_data_is_refused_before_it_is_built(estimator, data):
    with pytest.raises(ValueError, match="at most 100,000,000"):
        estimator(data)


@pytest.mark.slow
@pytest.mark.parametrize("case", calibration.BOUNDED, ids=lambda case: case.name)
def test_intervals_cover_93_to_97_percent_with_bounded_summands(case):
    found = calibration.tally(case)
    assert 0.93 <= found.coverage <= 0.97
    assert found.flagged < calibration.RUNS / 2


@pytest.mark.parametrize("estimate", [mean_estimate, chain_estimate])
@pytest.mark.parametrize("usual", [0, 1])
@pytest.mark.parametrize(("events", "reliable"), [(0, False), (3, False), (29, False), (30, True)])
def test_a_rare_event_gets_no_interval(estimate, usual, events, reliable):
    values = np.full(9000, usual)
    values[: 300 * events : 300] = 1 - usual
    result = estimate(values)
    assert result.reliable is reliable
    assert ("interval" in repr(result)) is reliable


def test_a_few_replicates_are_not_a_rare_event():
    assert mean_estimate([0.1, 0.1, 0.3, 0.1]).reliable
