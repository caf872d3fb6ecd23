import pytest

from lessons_lib import check
from lessons_lib.exercises.lcg import KNOWN_CYCLES, LARGE_PRIME, KnownCycle
from tests.exercises.answers.lcg import VALID, walk


def test_known_answers_include_those_of_the_reference(reference):
    rows = reference["lcg_periods"]["small"]
    assert {tuple(row[field] for field in KnownCycle._fields) for row in rows} <= set(KNOWN_CYCLES)
    assert LARGE_PRIME.items() <= reference["lcg_streams"]["cases"]["prime_2_61"].items()


def test_known_cycles_are_what_a_walk_finds():
    assert [walk(*row[:4]) for row in KNOWN_CYCLES] == [row[4:] for row in KNOWN_CYCLES]


def test_an_error_on_any_one_row_is_caught():
    for inputs in (row[:4] for row in KNOWN_CYCLES):
        verdict = check("lcg-period", lambda *args, at=inputs: walk(*args)[1] + (args == at))
        assert verdict.status == "wrong"
        assert "`seed={}, a={}, c={}, m={}`".format(*inputs) in verdict.message


@pytest.mark.parametrize("pair", VALID["full-period"])
def test_an_accepted_pair_visits_every_state(pair):
    assert walk(0, *map(int, pair), 3600) == (0, 3600)
