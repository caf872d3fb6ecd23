import pytest
from matplotlib.figure import Figure

from lessons_lib.explorers.why_sample import intervals


@pytest.mark.parametrize("darts", [10, 25, 100, 400, 1600])
def test_every_interval_fits_on_the_axis(darts):
    ax = Figure().subplots()
    limits = set()
    for seed in range(1, 31):
        intervals(ax, darts, seed)
        limits.add(ax.get_ylim())
    [(bottom, top)] = limits
    assert bottom < ax.dataLim.ymin
    assert ax.dataLim.ymax < top
