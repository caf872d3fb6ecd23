import numpy as np
import pytest

from lessons_lib import check
from tests.exercises.answers.mcmc import hastings, walk


@pytest.mark.parametrize(
    ("name", "solution", "remarked"),
    [
        ("metropolis", walk(), False),
        ("metropolis", walk(lambda x, step, rng: x + rng.uniform(-step, step)), True),
        ("hastings", hastings(), False),
        ("hastings", lambda f, x, step, *rest: hastings()(f, x, step / 2, *rest), True),
    ],
)
def test_another_symmetric_jump_passes_with_a_remark(name, solution, remarked):
    verdict = check(name, solution)
    assert verdict.passed
    assert ("that was asked for" in verdict.message) == remarked


def test_the_magnet_agrees_with_its_transfer_matrix():
    rows = 2 * (np.arange(16)[:, None] >> np.arange(4) & 1) - 1
    agreement = rows @ rows.T + (rows * np.roll(rows, 1, axis=1)).sum(axis=1)
    transfer = np.exp(agreement / 2.5)
    three = np.linalg.matrix_power(transfer, 3)
    exact = -np.trace(three @ (agreement * transfer)) / np.trace(three @ transfer) / 4
    assert f"{exact:.4f}" in check("ising-energy", exact).message
