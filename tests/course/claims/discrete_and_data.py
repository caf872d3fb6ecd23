import numpy as np
from scipy import stats

from lessons_lib.explorers import discrete_and_data as figures
from tests.course.reseeding import claim


@claim("All three give the same 10,000 penguins.")
def three_samplers_agree(run):
    assert run.cell("def search_sample").text.split()[-2:] == ["True", "True"]


# An estimate is over three standard errors out 3 times in 1,000.
@claim("The means agree, within two or three standard errors.", chance=0.003)
def the_alias_draws_have_the_mean_of_the_data(run):
    mean, error, exact = run.cell("def alias_sample").numbers()
    assert abs(mean - exact) < 3 * error


@claim("The draws fill the outline.")
def two_steps_draw_from_the_histogram(run):
    cell = run.cell("spread =")
    levels = np.r_[0, np.cumsum(cell.in_bin)] / cell.in_bin.sum()
    assert stats.kstest(cell.spread, lambda x: np.interp(x, cell.edges, levels)).statistic < 0.01


@claim("Both samplers agree with the exact value, but that is about 24 g above the mean")
def binning_moves_the_mean(run):
    cell = run.cell("binned =")
    (exact,) = cell.numbers("exact")
    assert round(exact - cell.masses.mean()) == 24
    for mean in (cell.plain, cell.library):
        assert abs(mean.value - exact) < 4.5 * mean.standard_error


@claim(
    "From five bins on, the gap to the birds held back stays near 0.09.",
    "The other gap falls to about 0.03",
    "Up to five bins, both gaps shrink.",
)
def more_bins_fit_only_the_birds_used(run):
    lines = run.drawn(figures.fidelity, bins=100).value[1].lines
    used, held_back = (line.get_ydata() for line in lines[:2])
    five = figures.BIN_COUNTS.index(5)
    assert np.all(np.diff([used[: five + 1], held_back[: five + 1]]) < 0)
    assert np.all(abs(held_back[five:] - 0.09) < 0.015)
    assert abs(used[-1] - 0.03) < 0.005


@claim("The first sampler repeats your values", "Neither goes beyond your smallest and largest")
def draws_stay_within_the_data(run):
    cell = run.cell("my_data =")
    assert set(cell.numbers("from the data")) <= set(cell.my_data)
    assert all(min(cell.my_data) <= x <= max(cell.my_data) for x in cell.numbers("histogram"))


@claim("The two errors agree to within a few per cent")
def the_bootstrap_finds_the_usual_error(run):
    cell = run.cell("def bootstrap")
    assert abs(cell.means.std(ddof=1) / stats.sem(cell.masses) - 1) < 0.06


@claim("one draw in a hundred is an outcome 3 that does not exist")
def rounded_shares_invent_an_outcome(run):
    assert abs(np.mean(run.cell("found =").found == 3) - 0.01) < 0.0015


@claim("the average penguin has gained over 300 g")
def counts_as_densities_make_heavy_birds(run):
    cell = run.cell("wrong =")
    assert cell.wrong.mean() - cell.masses.mean() > 300


@claim("About 2.8% of the groups lie beyond the dashed line, and the standard error is tiny.")
def the_share_of_overloads(run):
    share, error = run.cell("def group_masses").numbers()
    assert abs(share - 0.028) < 0.001
    assert error < 0.0002


@claim(
    "with a standard error of a little under one percentage point",
    "some fifty times the simulation's own",
    "this widens the histogram by only about 2%",
)
def the_birds_matter_more_than_the_draws(run):
    cell = run.cell("def overloaded")
    error, own = cell.shares.std(ddof=1), cell.overload.standard_error
    assert 0.007 < error < 0.01
    assert 40 < error / own < 60
    assert 1.01 < error / np.sqrt(error**2 - (10 * own) ** 2) < 1.03
