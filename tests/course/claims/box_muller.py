import numpy as np
from pytest import approx
from scipy import stats

from lessons_lib import LCG, box_muller
from lessons_lib.explorers import box_muller as figures
from tests.course.reseeding import claim

TINY = 0.001  # the lesson's limit for a p-value, and so how often a right sampler falls below it


@claim("So the angle is uniform on a full turn, whatever the radius")
def the_cloud_is_round(run):
    cell = run.cell("figures.cloud")
    turns = np.arctan2(cell.y, cell.x) / (2 * np.pi) % 1
    for ring in (cell.radii < 1, cell.radii >= 1):
        assert stats.kstest(turns[ring], "uniform").statistic < 0.02


@claim("At the power 2 the dots fall on a line through the origin, with slope very near $-1/2$.")
def the_square_straightens_the_dots(run):
    share = run.cell("def share_beyond").share_beyond
    below, at, above = (run.drawn(figures.straighten, share, p).numbers() for p in (1.75, 2, 2.25))
    assert at[0] == approx(-0.5, abs=0.02)
    assert at[1] < min(below[1], above[1])


@claim("Normal draws lie along the diagonal.")
def the_quantiles_match(run):
    exact = np.linspace(-3, 3, 25)
    z = run.cell("figures.normality").z
    assert np.quantile(z, stats.norm.cdf(exact)) == approx(exact, abs=0.15)


@claim("This one is not tiny.", chance=TINY)
def the_ks_test_finds_no_fault(run):
    assert run.cell("ks = stats.kstest").ks.pvalue > TINY


@claim("should hold about 500 pairs", "Again it finds no fault.", chance=TINY)
def the_pair_passes_as_independent(run):
    counts = run.cell("np.histogram2d").counts
    assert counts == approx(500, rel=0.2)
    assert stats.chisquare(counts.ravel()).pvalue > TINY


@claim("varies by about its square root, 8. That cannot explain how few of the sums reach so far")
def twelve_uniforms_have_thin_tails(run):
    cell = run.cell("sum of 12 uniforms:")
    assert cell.numbers("sum of 12")[-1] < 63 - 3 * 8
    assert cell.numbers("Box-Muller")[-1] == approx(63, abs=4 * 8)


@claim("Given the same uniforms, it agrees with the library.")
def the_transform_is_the_librarys(run):
    assert run.cell("def transform").value


def spiral(run, multiplier):
    """The explorer's points, from another place in the generator's cycle."""
    seed = 123456789 + 1_000_003 * run.salt
    return box_muller((figures.LCG_PAIRS, 2), rng=LCG(seed, a=multiplier, c=1, m=2**32)).T


@claim("They lie along the positive $x$ axis, and $y$ loses both its tails.")
def a_small_multiplier_loses_the_tails(run):
    x, y = spiral(run, 13)
    farthest = np.hypot(x, y) > 4
    assert abs(np.arctan2(y, x)[farthest]).max() < 0.1
    assert abs(y).max() < 3


@claim("For $a = 129$ that is about 3.5.", "although no $y$ reaches $-4$")
def larger_multipliers_still_cut_the_tails(run):
    assert spiral(run, 129)[1].max() == approx(3.5, abs=0.1)
    assert spiral(run, 1025)[1].min() > -4


@claim("The KS test finds no fault with any of the three.", chance=3 * TINY)
def the_other_methods_pass(run):
    p_values = run.cell("ziggurat:").numbers()
    assert len(p_values) == 3
    assert min(p_values) > TINY


@claim("The draws' covariances match the ones that we asked for, to the digit shown.")
def cholesky_gives_the_covariances(run):
    cell = run.cell("np.linalg.cholesky")
    assert cell.numbers() == approx(cell.covariance.ravel())


@claim(
    "Both estimates are within a few standard errors of the exact values.",
    "The mean speed is about 470 m/s, and about 72% of the molecules outrun sound.",
    "Hardly any are nearly still",
)
def the_gas_follows_maxwell(run):
    cell = run.cell("stats.maxwell")
    assert abs(cell.mean.value - cell.maxwell.mean()) < 4 * cell.mean.standard_error
    assert abs(cell.fast.value - cell.maxwell.sf(343)) < 4 * cell.fast.standard_error
    assert cell.mean.value == approx(470, abs=5)
    assert cell.fast.value == approx(0.72, abs=0.01)
    assert np.mean(cell.speeds < 50) < 0.01
