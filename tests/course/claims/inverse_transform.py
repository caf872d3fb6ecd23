import numpy as np
from scipy import stats

from lessons_lib import mean_estimate
from lessons_lib.explorers import inverse_transform as figures
from tests.course.reseeding import claim

THREE_ERRORS = 0.0027  # how often an estimate misses by more than three standard errors


def agrees(estimate, exact):
    return abs(estimate.value - exact) < 3 * estimate.standard_error


@claim("The bell has become flat, apart from noise.")
def the_cdf_flattens_its_own_draws(run):
    cell = run.cell("figures.flattened")
    heights, _ = np.histogram(cell.normal.cdf(cell.x), 10, (0, 1), density=True)
    assert np.allclose(heights, 1, atol=0.45)  # a bar's standard error is 0.095


@claim("with the same seed the two should give the same draws")
def the_library_gives_our_draws(run):
    assert run.cell("def invert").value


@claim("the finished pile comes close to them")
def the_pile_has_the_shares_of_the_cdf(run):
    quantile = run.cell("def invert").exponential_quantile
    law = stats.expon()
    pile = run.drawn(figures.piling_up, cdf=law.cdf, pdf=law.pdf, quantile=quantile, N=2000)
    _, near, _, _, far, _, _ = pile.numbers()
    assert abs(near - 63.2) < 5  # percentages, with standard errors of 1.1 and 0.6
    assert abs(far - 8.6) < 3


@claim(
    "The estimate agrees with $2/3$, to within two or three standard errors.", chance=THREE_ERRORS
)
def the_mean_lifetime_is_two_thirds(run):
    assert agrees(run.cell("hours =").value, 2 / 3)


@claim("The two curves can hardly be told apart")
def the_lifetimes_follow_their_cdf(run):
    lifetimes = run.cell("lifetimes =").lifetimes
    assert stats.kstest(lifetimes, lambda x: 1 - np.exp(-np.sqrt(x))).statistic < 0.025


@claim("The shares match", chance=4 * THREE_ERRORS)
def one_uniform_tosses_three_coins(run):
    cell = run.cell("def heads_quantile")
    for k in range(4):
        assert agrees(mean_estimate(cell.tosses == k), cell.heads.pmf(k))


@claim("Ours is a staircase", "so $F(X)$ runs too high")
def a_discrete_law_is_not_flattened(run):
    cell = run.cell("figures.not_uniform")
    values = cell.heads.cdf(cell.x)
    assert np.unique(values).size == 4
    assert values.mean() > 0.6  # its expectation is 21/32, and a uniform's is 1/2


@claim("About 9% lie beyond the dashed line", "half of the photons are gone within")
def nine_photons_in_a_hundred_cross(run):
    cell = run.cell("beam =")
    assert round(100 * cell.beam.value) == 9
    assert abs(np.median(cell.distance) - 0.87) < 0.025


@claim("Fewer than 4% cross, under half of the beam's share.")
def fewer_cross_under_clouds(run):
    cell = run.cell("cloudy =")
    assert cell.cloudy.value < min(0.04, cell.beam.value / 2)


@claim(
    "in agreement with the exact share", "The second line confirms this", chance=2 * THREE_ERRORS
)
def both_shares_agree_with_the_exact_ones(run):
    cell = run.cell("cloudy =")
    assert agrees(cell.beam, np.exp(-2.4))
    assert agrees(cell.cloudy, cell.integral)
