import ast

import numpy as np
import pytest
from scipy import optimize, stats

from lessons_tools.editions.master import find_masters, read_master

GAMMA = stats.gamma(5, scale=2)


@pytest.fixture(scope="module")
def lesson():
    """The imports and functions of the lesson's own cells, without running its experiments."""
    master = read_master(*find_masters(["12-numerical-inversion"]))
    tree = ast.parse("\n".join(cell.source for cell in master.cells if cell.is_code))
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    tree.body = [node for node in tree.body if isinstance(node, kinds)]
    names = {}
    exec(compile(tree, master.name, "exec"), names)
    return names


@pytest.fixture(params=[3, 5, 7])
def case(request, reference):
    cases = {case["n"]: case for case in reference["collocation"]["cases"]}
    assert set(cases) == {3, 5, 7}
    return cases[request.param]


def test_collocation_nodes_values_and_turning_points(lesson, case):
    nodes, values, p = lesson["collocate"](GAMMA.ppf, case["n"])
    assert nodes == pytest.approx(case["nodes"], rel=1e-13, abs=1e-14)
    assert values == pytest.approx(case["values"], rel=1e-11)
    assert p(nodes) == pytest.approx(case["values"], rel=1e-11)
    assert lesson["real_roots"](p.deriv()) == pytest.approx(case["turning_points"], rel=1e-7)


def test_collocation_distance_and_where_it_is_attained(lesson, case):
    p = lesson["collocate"](GAMMA.ppf, case["n"])[2]

    def distance(*grid):
        return lesson["kolmogorov"](p, GAMMA.cdf, np.array(grid))

    grid = np.linspace(0, 40, 401)
    assert f"{distance(*grid):.1e}" == f"{case['kolmogorov']:.1e}"  # as the lesson prints it
    best = max(grid, key=distance)
    peak = optimize.minimize_scalar(lambda x: -distance(x), bounds=(best - 0.1, best + 0.1))
    assert -peak.fun == pytest.approx(case["kolmogorov"], rel=1e-7)
    assert peak.x == pytest.approx(case["attained_at_y"], abs=2e-4)


def test_three_nodes_need_both_branches_of_the_parabola(lesson):
    p = lesson["collocate"](GAMMA.ppf, 3)[2]
    (turn,) = lesson["real_roots"](p.deriv())
    assert lesson["drawn_cdf"](p, p(turn) - 1e-6) == 0
    between = stats.norm.cdf(turn + 0.5) - stats.norm.cdf(turn - 0.5)
    assert lesson["drawn_cdf"](p, p(turn + 0.5)) == pytest.approx(between, rel=1e-9)
    assert GAMMA.cdf(p(-20)) - stats.norm.cdf(-20) > 0.99  # the u-error is no stand-in
