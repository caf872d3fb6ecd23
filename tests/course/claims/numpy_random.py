import numpy as np
from scipy import stats

from lessons_lib.explorers import numpy_random as figures
from tests.course.reseeding import claim


def plotted(run, code):
    """The draws and the law in each panel, from running the cell again."""
    source = next(source for source in run.cells if code in source)
    panels = {}
    exec(source, {**vars(run.cell(code)), "show": lambda _, **named: panels.update(named)})
    return panels


def cdf_gap(draws, law):
    """The largest gap between the two CDFs, for whole numbers as well as real ones."""
    values, counts = np.unique(draws, return_counts=True)
    return np.abs(np.cumsum(counts) / draws.size - law.cdf(values)).max()


@claim("The twins agree, and the third is one place ahead.")
def a_seed_repeats_its_draws(run):
    one, twin, disturbed = np.reshape(run.cell("disturbed.random()").numbers(), (3, 3)).tolist()
    assert one == twin
    assert disturbed[:2] == one[1:]


@claim("The traffic is the same however much weather we draw.")
def children_leave_each_other_alone(run):
    first, second = run.cell("weather, traffic").text.splitlines()
    assert first == second


@claim("we will set NumPy's draws against the exact law from SciPy")
def each_call_matches_its_scipy_law(run):
    for code in ("uniform=(", "weibull=(", "binomial=(", "beta=("):
        for draws, law in plotted(run, code).values():
            assert cdf_gap(draws, law) < 2.7 / np.sqrt(draws.size)  # one time in a million
    for name, (draws, law) in plotted(run, "dirichlet=(").items():
        mean = law.mean if name == "multivariate_normal" else law.mean()
        assert np.all(abs(draws.mean(axis=0) - mean) < 5 * stats.sem(draws))


@claim("Its draws here gather around 2 or 3")
def the_lognormal_is_not_centred_on_its_mean_parameter(run):
    draws, _ = plotted(run, "uniform=(")["lognormal"]
    assert 2 < np.median(draws) < 3


@claim("About one shuffle in 20 reaches the observed gap.")
def one_shuffle_in_twenty(run):
    p, error = run.cell("def shuffle_test").numbers()
    assert abs(p - 1 / 20) < 4.5 * np.sqrt(0.05 * 0.95 / 999)
    assert error < 0.01


# The difference of two estimates has 1.4 standard errors, so "usually" is 29 times in 30.
@claim("usually by no more than two or three standard errors", chance=0.035)
def scipy_nearly_agrees(run):
    ours, error = run.cell("def shuffle_test").numbers()
    theirs, other_error = run.cell("stats.permutation_test").numbers()
    assert abs(ours - theirs) <= 3 * max(error, other_error)


@claim(
    "the plain share raises a false alarm about 9.5% of the time",
    "it cannot reject at 0.05 until $n = 19$",
    "A valid p-value stays on or under the diagonal, apart from a little noise.",
)
def only_the_plain_share_breaks_its_promise(run):
    shown = {n: run.drawn(figures.false_alarms, n=n) for n in (18, 19, 20)}
    assert abs(shown[20].numbers()[1] - 9.5) < 0.7
    assert shown[18].numbers()[2] == 0 < shown[19].numbers()[2]
    levels, shares = shown[20].value[0].lines[2].get_data()
    assert np.all(shares < levels + 0.012)


@claim("Our waits have mean 2 in place of $1/2$.", "the die came out fair", "\\approx 8.4$")
def four_calls_miss_their_laws(run):
    panels = plotted(run, "four_mistakes")
    assert all(cdf_gap(draws, law) > 0.1 for draws, law in panels.values())
    for name, mean in {"exponential": 2, "lognormal": 8.4}.items():
        assert abs(panels[name][0].mean() / mean - 1) < 0.07
    assert cdf_gap(panels["choice"][0], stats.randint(1, 7)) < 0.04


@claim("So $b$ is 0 or 999, and the p-value is 0.001 or 1.")
def reseeding_repeats_one_shuffle(run):
    lines = np.reshape(run.cell("for seed in range(6)").numbers(), (6, 2)).tolist()
    assert all(line in ([1, 0.001], [1, 1]) for line in lines)


@claim("only about once in 20 tries", "a simulation can land on either side")
def the_shuffles_find_the_exact_p_value(run):
    cell = run.cell("every_gap =")
    p, error = cell.numbers("p =")
    assert abs(p - cell.exact) < 4.5 * error
    assert abs(cell.exact - 0.05) < error
