import re

import numpy as np

from lessons_lib import KNOWN_LCGS, LCG, autocorrelation, check, chi_square, normalised_moments
from lessons_lib.exercises.testing_randomness import mystery_streams
from lessons_lib.explorers import testing_randomness as figures
from tests.exercises.answers.testing_randomness import each_order, moment, triples_of


def test_a_right_moment_is_printed_alike_in_both_lists():
    message = check("normalised-moments", each_order(moment, extra=0)).message
    _, expected, got = re.findall(r"\[(.*?)\]", message)
    assert expected.startswith(got)


def test_the_explorer_catches_each_fault_where_the_lesson_says():
    def first_failures(name):
        first = {}
        for size in (100_000, 50_000, 20_000, 10_000, 5000, 2000, 1000):
            u = figures.GENERATORS[name](size)
            failed = {
                "histogram": not chi_square(u).passed,
                "moments": abs(normalised_moments(u, 99).z_scores).max() > 4,
                "lags": abs(autocorrelation(u, 99, centred=True).z_scores).max() > 4,
            }
            first |= {test: size for test in failed if failed[test]}
        return first

    assert {name: first_failures(name) for name in figures.GENERATORS} == {
        "lesson 02": {},
        "NumPy": {},
        "slight bias": {"moments": 20_000, "histogram": 50_000},
        "small multiplier": {"lags": 10_000},
        "short period": {"histogram": 50_000},
        "RANDU": {},
    }


def test_each_mystery_stream_has_only_its_own_fault():
    def faults(u):
        heights = triples_of(u) @ [9, -6, 1]
        found = {
            "histogram": not chi_square(u).passed,
            "even": chi_square(u).too_even,
            "moments": abs(normalised_moments(u, 99).z_scores).max() > 4,
            "echo": abs(autocorrelation(u, 99, centred=True).z_scores).max() > 4,
            "planes": np.allclose(heights, heights.round()),
        }
        return {fault for fault, present in found.items() if present}

    found = {name: faults(u) for name, u in mystery_streams().items()}
    assert found == {"A": {"echo"}, "B": {"planes"}, "C": set(), "D": {"histogram", "even"}}


def test_the_edge_on_view_turns_each_plane_into_a_line():
    points = LCG(1, **KNOWN_LCGS["RANDU"]).random((2000, 3))

    def thickness(angle):
        page = np.column_stack([*figures.project(points, angle), np.ones(len(points))])
        plane = points @ [9, -6, 1]
        return abs(page @ np.linalg.lstsq(page, plane)[0] - plane).max()

    assert thickness(figures.EDGE_ON) < 1e-9
    assert thickness(figures.EDGE_ON + 1) > 0.05
