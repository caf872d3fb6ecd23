import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib import pyplot

from lessons_lib import explore
from lessons_lib.display.explorer import Explorer


def line(ax, slope=2, offset=0):
    ax.plot([0, 1], [offset, offset + 6 // slope])
    ax.set(xlim=(0, 1), ylim=(0, 9))
    return f"<slope> {slope}"


def test_the_picture_and_read_out_follow_a_slider():
    explorer = Explorer(line, {"slope": (1, 6)})
    first = bytes(explorer.image.value)
    explorer.controls["slope"].value = 3
    assert bytes(explorer.image.value) != first
    assert "&lt;slope&gt; 3" in explorer.read_out.value


def test_a_shorter_read_out_keeps_the_room_of_a_longer_one():
    explorer = Explorer(lambda ax, lines=3: "words\n" * lines, {"lines": (1, 3)})
    explorer.controls["lines"].value = 1
    assert explorer.read_out.value.count("words") == 1
    assert explorer.read_out.value.count("<br>") == 2


def test_a_setting_is_drawn_only_once():
    drawn = []
    explorer = Explorer(lambda ax, n=1: drawn.append(n), {"n": (1, 6)})
    for value in (2, 1, 2):
        explorer.controls["n"].value = value
    assert drawn == [1, 2]


def test_two_explorers_and_pyplot_leave_each_other_alone():
    one, other, alone = (Explorer(line, {"slope": (1, 6)}) for _ in range(3))
    figures = pyplot.get_fignums()
    other.controls["slope"].value = 6
    one.controls["slope"].value = 1
    other.controls["slope"].value = 3
    alone.controls["slope"].value = 3
    assert other.image.value == alone.image.value != one.image.value
    assert pyplot.get_fignums() == figures


def test_an_error_replaces_the_picture_until_the_next_good_setting():
    explorer = Explorer(line, {"slope": (0, 6)})
    explorer.controls["slope"].value = 0
    assert "ZeroDivisionError" in explorer.read_out.value
    assert explorer.image.layout.visibility == "hidden"
    explorer.controls["slope"].value = 1
    assert explorer.image.layout.visibility is None


@pytest.mark.parametrize(
    ("values", "kind", "start"),
    [
        ((0, 9), widgets.IntSlider, 2),
        ((0.0, 9.0, 0.5), widgets.FloatSlider, 2),
        ([1, 2, 1000], widgets.SelectionSlider, 2),
        (np.array([1, 2, 4]), widgets.SelectionSlider, 2),
        (["a", "b"], widgets.Dropdown, "a"),
        ({"one": 1, "two": 2}, widgets.Dropdown, 2),
        ({"list": [1], "other": [2]}, widgets.Dropdown, [1]),
        (True, widgets.Checkbox, True),
        (widgets.Play(5, min=1, max=9), widgets.Play, 5),
        (widgets.fixed(7), widgets.fixed, 7),
        (abs, widgets.fixed, abs),
    ],
)
def test_ranges_are_written_as_for_interact(values, kind, start):
    explorer = Explorer(lambda ax, p=2: None, {"p": values})
    assert isinstance(explorer.controls["p"], kind)
    assert explorer.parameters() == {"p": start}


def test_the_still_picture_says_which_setting_it_shows():
    ranges = {"n": [1000, 2000], "law": ["normal", "flat"], "rate": (0.0, 1.0), "log_scale": True}
    footer = Explorer(lambda ax, **_: None, ranges).still()[2]
    assert footer.endswith("n = 1,000, law = normal, rate = 0.5, log scale = yes")


def test_a_fine_slider_shows_all_its_digits():
    explorer = Explorer(line, {"offset": (0, 0.01, 0.0025)})
    assert explorer.controls["offset"].readout_format == ".4f"


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="slop'"):
        explore(line, slop=(1, 2))
    with pytest.raises(TypeError, match="must take the Axes"):
        explore(lambda slope: None, slope=(1, 2))
    with pytest.raises(ValueError, match="slope must be a range"):
        explore(line, slope=None)
    with pytest.raises(TypeError, match="draw must be a function"):
        explore(3)


def test_drawing_through_pyplot_is_refused_rather_than_shown_blank():
    with pytest.raises(TypeError, match="not through pyplot"):
        explore(lambda ax, n: pyplot.plot([0, n]), n=(1, 2))
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("wrap", [np.array, lambda x: [np.array(x)], lambda x: {"x": np.array(x)}])
def test_a_menu_may_hold_arrays(wrap):
    choices = {"low": wrap([1, 2]), "high": wrap([8, 9])}
    explorer = Explorer(lambda ax, data: str(data), {"data": choices})
    explorer.controls["data"].index = 1
    assert str(choices["high"]) in explorer.read_out.value
