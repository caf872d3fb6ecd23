"""Every lesson, in every language, run with its worked solutions filled in."""

import numpy as np
import pytest

from lessons_lib.display import languages
from lessons_lib.display.frames import Frames
from tests.course.running import LESSONS, ends, extreme_settings, move, run_lesson, text_faults

pytestmark = pytest.mark.slow


@pytest.fixture(
    scope="module",
    params=[(name, language) for name in LESSONS for language in languages.LANGUAGES],
    ids="-".join,
)
def shown(request):
    return run_lesson(*request.param)


@pytest.fixture(autouse=True)
def language(request, shown, english):
    languages.use_language(request.node.callspec.params["shown"][1])


def test_every_worked_solution_passes(shown):
    assert shown.verdicts
    assert {name: v.message for name, v in shown.verdicts.items() if not v.passed} == {}


def test_figures_have_no_clipped_or_overlapping_words(shown):
    assert [fault for figure in shown.figures for fault in text_faults(figure)] == []


def test_explorers_draw_at_both_ends_of_every_slider(shown):
    assert shown.explorers
    for explorer in shown.explorers:
        assert text_faults(explorer.still()[0].figure) == []
        pictures = set()
        for setting in extreme_settings(explorer):
            pictures.add(explorer.frames.render(setting))
            assert text_faults(explorer.frames.picture.figure) == [], setting
        assert len(pictures) > 1


def test_every_control_works_as_a_widget(shown):
    for explorer in shown.explorers:
        for control in explorer.movable().values():
            start, pictures = control.value, set()
            for value in ends(control):
                move(control, value)
                assert explorer.image.layout.visibility is None, explorer.read_out.value
                pictures.add((bytes(explorer.image.value), explorer.read_out.value))
            move(control, start)
            assert len(pictures) > 1 or control.layout.visibility == "hidden", control.description


def test_a_frame_does_not_depend_on_the_one_before(shown):
    for explorer in shown.explorers:
        for setting in extreme_settings(explorer)[-3:]:
            fresh = Frames(explorer.draw)
            assert explorer.frames.paint(setting) == fresh.paint(setting)
            for used, new in zip(explorer.frames.picture.axes, fresh.picture.axes, strict=True):
                assert np.allclose(used.axis(), new.axis()), setting
                assert len(used.get_children()) == len(new.get_children())
