from scipy import stats

from tests.course.reseeding import claim


@claim("A histogram of 2,000 of them follows the density, with some noise.")
def heights_follow_their_density(run):
    cell = run.cell("heights.rvs")
    assert stats.kstest(cell.draws, cell.heights.cdf).statistic < 0.05
