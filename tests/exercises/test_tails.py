import contextlib
import io
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from lessons_lib.explorers.tails import EVEN
from lessons_tools.editions.master import find_masters, read_master

norm = stats.norm


@pytest.fixture(scope="module")
def lesson():
    """The names that the master's cells define, and under "printed" all that they print."""
    first, *rest = [c.source for c in read_master(*find_masters(["11-tails"])).cells if c.is_code]
    names = {}
    exec(first.replace('setup("en")', ""), names)
    names.update(dict.fromkeys(["show", "explore", "check"], lambda *args, **kwargs: None))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for source in rest:
            exec(source, names)
    return {**names, "printed": printed.getvalue()}


def test_the_tables_print_every_known_quantile(lesson, reference):
    rows = [line.split() for line in lesson["printed"].splitlines() if line.startswith("u = ")]
    printed = {row[2]: row[-1] for row in rows}
    levels = lesson["levels"] | lesson["extremes"]
    for case in reference["normal_quantiles"]["cases"]:
        assert levels[case["label"]] == case["p"]
        assert printed[case["label"]] == f"{case['x']:.9f}"


def test_the_ratio_and_three_newton_steps_give_every_known_quantile(lesson, reference):
    for case in reference["normal_quantiles"]["cases"]:
        x = lesson["rational"](case["p"])
        assert x == pytest.approx(case["x"], abs=4.5e-4)
        for _ in range(3):
            x = lesson["newton_step"](case["p"], x)
        assert x == pytest.approx(case["x"], abs=2e-14)


def test_the_series_has_every_known_coefficient(lesson, reference):
    known = reference["quantile_series"]
    assert lesson["c"][: len(known["in_w"])] == [Fraction(text) for text in known["in_w"]]
    u = np.array([0.0, 0.1, 0.8, 1.0])
    for k, (power, in_u) in enumerate(zip(known["powers"], known["in_u"], strict=True)):
        term = lesson["series"](u, k + 1) - (lesson["series"](u, k) if k else 0)
        assert term == pytest.approx(in_u * (u - 0.5) ** power, rel=1e-11)


def test_the_series_needs_as_many_terms_as_the_text_says(lesson):
    series = lesson["series"]
    assert norm.ppf(0.975) - series(0.975, 20) > 0.01 > norm.ppf(0.975) - series(0.975, 30)
    assert round(series(0.999999, 100), 2) == 3.01


def test_the_cdf_fails_where_the_text_says(lesson):
    draws = {a: lesson["by_cdf"](a, a + 1, EVEN) for a in (7.5, 8.5)}
    assert np.unique(draws[7.5][np.isfinite(draws[7.5])]).size == 287
    assert np.isinf(draws[8.5]).all()


def test_the_worked_sampler_gives_every_known_median(lesson, reference):
    class Half:
        def random(self, size):
            return np.full(size, 0.5)

    for case in reference["truncated_normal"]["cases"]:
        low, high = case["lower"] or -math.inf, case["upper"] or math.inf
        median = lesson["truncated_normal"](0, 1, low, high, 1, Half())
        assert median == pytest.approx([case["median"]], abs=1e-11)
