import numpy as np
from scipy import stats

from lessons_lib import KNOWN_LCGS, LCG, autocorrelation, chi_square, normalised_moments
from tests.course.claims.lcg import lcg_seed
from tests.course.reseeding import claim

FALSE_ALARM = 0.01  # of the three tests together: good streams "pass about 99 times in 100"


def stream(run):
    return LCG(lcg_seed(run)).random(100_000)


def verdicts(run, u):
    return run.cell("def verdicts").verdicts(u).tolist()


def randu(run):
    return LCG(lcg_seed(run) % 2**31 | 1 if run.salt else 1, **KNOWN_LCGS["RANDU"])


@claim("chance puts about one count in 20 outside it")
def a_few_bins_leave_the_band(run):
    counts = np.array([chi_square(u).counts for u in LCG(lcg_seed(run)).random((20, 100_000))])
    assert 0.025 < np.mean(abs(counts - 1000) > 2 * np.sqrt(990)) < 0.07


@claim("There is nothing to object to.", "Again the p-value is ordinary.", chance=2 * 0.002)
def the_values_are_spread_evenly(run):
    # Two tests, each of which rejects 0.1% of good streams in either tail.
    u = stream(run)
    assert chi_square(u).passed
    assert 0.001 < stats.kstest(u, "uniform", method="asymp").pvalue < 0.999


@claim("So `chi_square` rejects in both tails")
def the_shuffled_grid_is_too_even(run):
    assert run.cell("permutation(grid)").value.too_even


@claim("If one is high by chance, so is its neighbour.")
def the_moments_form_a_smooth_curve(run):
    z = normalised_moments(stream(run), 99).z_scores
    assert abs(np.diff(z[49:])).max() < 0.1


@claim("they huddle together", "Now the dots fill their band")
def only_the_centred_lags_fill_their_band(run):
    u = stream(run)
    assert autocorrelation(u, 99).z_scores.std() < 0.4  # √(1/13) = 0.28
    assert 0.7 < autocorrelation(u, 99, centred=True).z_scores.std() < 1.3


@claim("Among 99 we expect four or five.")
def a_few_lags_leave_the_band(run):
    streams = LCG(lcg_seed(run)).random((100, 10_000))
    z = np.array([autocorrelation(u, 99, centred=True).z_scores for u in streams])
    assert 3.5 < np.sum(abs(z) > 2, axis=1).mean() < 5.5


@claim("The stream from lesson 02 passes all three.", chance=FALSE_ALARM)
def the_working_generator_passes(run):
    assert verdicts(run, stream(run)) == [True, True, True]


@claim(
    "the moments and the lags usually need 50,000 numbers",
    "the histogram may need 100,000 to see the bias",
)
def the_faults_usually_need_more_numbers(run):
    seeds = np.random.default_rng(1).integers(2**32, size=160).tolist()

    def moments(seed, size):
        return abs(normalised_moments(LCG(seed).random(size) ** 1.03, 3).z_scores).max() > 4

    def lags(seed, size):
        u = LCG(seed, a=41, c=1).random(size)
        return abs(autocorrelation(u, 1, centred=True).z_scores[0]) > 4

    def histogram(seed, size):
        return not chi_square(LCG(seed).random(size) ** 1.03).passed

    for catches, enough in [(moments, 50_000), (lags, 50_000), (histogram, 100_000)]:
        assert np.mean([catches(seed, 20_000) for seed in seeds]) < 0.5
        assert np.mean([catches(seed, enough) for seed in seeds[:20]]) > 0.5


@claim("The short period fails the histogram from 50,000 on, by being too even.")
def the_short_period_is_too_even(run):
    u = LCG(lcg_seed(run) % 2**16, a=25173, c=13849, m=2**16).random(100_000)
    assert chi_square(u[:50_000]).too_even
    assert chi_square(u).too_even


@claim("with exactly the scores that it had before", "Only the lag test looks at the order")
def sorting_fails_only_the_lags(run):
    u = stream(run)
    assert verdicts(run, np.sort(u)) == [*verdicts(run, u)[:2], False]
    assert chi_square(np.sort(u)).statistic == chi_square(u).statistic


@claim("Both pass about 99 times in 100.")
def randu_passes_as_numpy_does(run):
    # At 99 in 100, more than 11 failures in 300 have a chance below 1 in 10,000.
    assert run.cell("passes =").numbers("NumPy")[0] >= 289
    assert sum(all(verdicts(run, u)) for u in randu(run).random((300, 10_000))) >= 289


@claim("Every triple is therefore on one of just 15 planes.")
def randu_lies_on_planes(run):
    heights = randu(run).random((30_000, 3)) @ [9, -6, 1]
    assert np.unique(heights).tolist() == list(range(-5, 10))


@claim(
    "One stream fails the histogram, one fails the lags, and one passes all three tests",
    "B and C pass all three tests",
    chance=4 * FALSE_ALARM,
)
def the_four_streams_raise_no_other_alarm(run):
    streams = run.cell("mystery_streams()").streams
    assert {name: verdicts(run, u) for name, u in streams.items()} == {
        "A": [True, True, False],
        "B": [True, True, True],
        "C": [True, True, True],
        "D": [False, True, True],
    }


@claim(
    "D has a $\\chi^2$ of 0",
    "A has one lag far past the alarm, lag 23",
    "For RANDU's stream it is far below $10^{-10}$",
)
def each_faulty_stream_is_caught(run):
    cell = run.cell("def triple_chi_square")
    assert chi_square(cell.streams["D"]).statistic == 0
    z = autocorrelation(cell.streams["A"], 99, centred=True).z_scores
    assert z.argmax() + 1 == 23
    assert z.max() > 5
    assert stats.chi2.sf(cell.triple_chi_square(cell.streams["B"], 16), 4095) < 1e-20


@claim("while the other three pass", chance=3 * 0.002)
def the_test_of_triples_misses_the_other_faults(run):
    # Three tests, each of which rejects 0.1% of good streams in either tail.
    cell = run.cell("def triple_chi_square")
    for name in "ACD":
        assert 0.001 < stats.chi2.sf(cell.triple_chi_square(cell.streams[name], 16), 4095) < 0.999
