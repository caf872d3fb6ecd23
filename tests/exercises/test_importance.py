import math
import re

import numpy as np
import pytest
from scipy import stats

from lessons_lib import check
from lessons_lib.exercises.importance import _relative_variance
from tests.exercises.answers.importance import MISTAKES


@pytest.mark.parametrize("solution", [solution for solution, _ in MISTAKES["self-normalised"]])
def test_a_refusal_never_shows_two_equal_numbers(solution):
    assert not re.search(
        r"expected (\S+), and got \1\. ", check("self-normalised", solution).message
    )


def test_the_ideal_proposal_is_told_that_it_needs_the_answer():
    assert "had to know" in check("design-proposal", stats.truncnorm(5, np.inf)).message


def test_the_integrated_variance_matches_the_closed_form():
    exact = math.exp(25) * stats.norm.sf(10) / stats.norm.sf(5) ** 2 - 1
    assert _relative_variance(stats.norm(5, 1)) == pytest.approx(exact, rel=1e-6)
