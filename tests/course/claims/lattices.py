"""An LCG takes no notice of the salt, so each claim repeats the lesson's call with another seed."""

from functools import lru_cache

import numpy as np
from scipy import stats

from lessons_lib import KNOWN_LCGS, LCG, battery, birthday_spacings, serial_test
from tests.course.reseeding import claim

BALL = 4 / 3 * np.pi * 0.04**3
CYLINDER = np.pi * 0.04**2 / np.sqrt(118)


def seed(run):
    """Odd, as RANDU needs. The salt 0 gives the lesson's own seed, 1."""
    return 1 + 2 * 1_000_003 * run.salt % (2**31 - 2)


@lru_cache(maxsize=1)
def randu_near_the_centre(seed):
    points = LCG(seed, **KNOWN_LCGS["RANDU"]).random((1_000_000, 3)) - 0.5
    return points[abs(points[:, 1]) < 0.04]


def randu_volume(run, shift):
    points = randu_near_the_centre(seed(run)) - [shift, 0, 0]
    return np.sum(np.sum(points**2, axis=1) < 0.04**2) / 1e6


def errors_from(estimate, volume):
    """The distance, in standard errors of a share of a million points."""
    return (estimate - volume) / np.sqrt(volume / 1e6)


def printed_volume(text):
    return float(text.split("(")[1].split()[0]) * 1e-4


@claim("RANDU's answer is far too large", "RANDU agrees with the cylinder")
def randu_measures_a_cylinder(run):
    volume = randu_volume(run, 0)
    assert errors_from(volume, BALL) > 5
    assert abs(errors_from(volume, CYLINDER)) < 4.5


@claim("PCG32 agrees with the ball", "We will try it with two generators")
def good_generators_measure_the_ball(run):
    cell = run.cell("class PCG32")
    numpy = run.cell("def ball_volume").text.splitlines()[1]
    for text in (numpy, cell.ball_volume(cell.PCG32(seed(run)))):
        assert abs(errors_from(printed_volume(text), BALL)) < 4.5


@claim("not one of a million points hits it", "the estimate is too large again")
def the_shifted_ball_falls_into_a_gap(run):
    assert [randu_volume(run, shift) for shift in (0.05, 0.055, 0.06)] == [0, 0, 0]
    assert errors_from(randu_volume(run, 0.11), BALL) > 5


# Each of four sound generators falls outside the two limits 2 times in 1,000.
@claim("only RANDU is rejected", chance=0.008)
def the_serial_test_catches_only_randu(run):
    for name in run.cell("serial_test(u, 3, 48)").names:
        u = LCG(seed(run), **KNOWN_LCGS[name]).random(3_000_000)
        assert (0.001 < serial_test(u, 3, 48).p_value < 0.999) == (name != "RANDU")


@claim(
    "RANDU, MINSTD and our working generator all fail with only 30,000 numbers.",
    "Three million bring down drand48.",
    "MMIX survives",
)
def birthday_spacings_catch_all_but_mmix(run):
    def fails(name, size):
        u = LCG(seed(run), **KNOWN_LCGS[name]).random(size)
        return birthday_spacings(u, 2).repeats > stats.poisson.isf(1e-5, 16)

    assert all(fails(name, 30_000) for name in ("RANDU", "MINSTD", "Numerical Recipes"))
    assert not fails("drand48", 30_000)
    assert fails("drand48", 3_000_000)
    assert not fails("MMIX", 3_000_000)


@claim("the picture shows just three lines because the fourth plane only clips a corner")
def three_planes_hold_nearly_all_triples(run):
    cell = run.cell("figures.pairs_and_triples")
    u = LCG(seed(run), a=cell.a, c=cell.c, m=cell.m).random(3000)
    _, counts = np.unique(np.convolve(u, [1, -2, 1], "valid").round(6), return_counts=True)
    assert counts.size <= 4
    assert np.sum(counts > 30) == 3


@claim("After scrambling, the triples fall anywhere between the planes.")
def scrambling_breaks_the_planes(run):
    cell = run.cell("figures.offsets")
    plain = cell.PCG32(seed(run)).lcg.random((300, 3)) @ cell.s % 1
    scrambled = cell.PCG32(seed(run)).random((300, 3)) @ cell.s % 1
    assert np.ptp(plain) < 1e-6
    assert stats.kstest(scrambled, "uniform").pvalue > 1e-5


# Each of the ten tests fails a sound generator 2 times in 1,000.
@claim("PCG32 passes.", "the plain MMIX passes this small battery too", chance=0.02)
def the_battery_passes_pcg32_and_mmix(run):
    assert battery(run.cell("class PCG32").PCG32(seed(run))).passed
    assert battery(LCG(seed(run), **KNOWN_LCGS["MMIX"])).passed


@claim("We look at one uniform from the working generator, and predict the next three.")
def one_output_gives_the_rest_away(run):
    hidden = LCG(271827 + seed(run))
    copy = LCG(round(hidden.random() * 2**32))
    assert np.array_equal(copy.random(3), hidden.random(3))
