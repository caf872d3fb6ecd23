"""The quick path must give the picture that a new figure would."""

import io
from unittest import mock

import numpy as np
import pytest
from PIL import Image

from lessons_lib import panels, setup
from lessons_lib.display.frames import Frames
from lessons_lib.display.picture import Picture
from lessons_lib.explorers import rejection

X = np.linspace(1, 2, 20)


def autoscaled(ax, k):
    ax.plot(X, k * X)
    ax.scatter(X, X**k)


def bars_and_title(ax, k):
    ax.hist(X**k, bins=5, label="bars")
    ax.set_title(f"k = {k}", loc="left" if k == 1 else "center")


def own_legend(ax, k):
    ax.plot(X, X, label=f"k = {k}")
    ax.legend()


def recoloured(ax, k):
    ax.plot(X, X, color=f"C{k}", label="same")


def image(ax, k):
    ax.imshow(np.arange(9).reshape(3, 3) ** k)


def colour_bar(ax, k):
    ax.figure.colorbar(ax.scatter(X, X, c=X * k))


def categories(ax, k):
    ax.bar(list("abcd")[k - 1 : k + 1], [1, 2])


@panels(2)
def two_panels(axes, k):
    axes[k - 1].plot(X, X)


def sometimes(change):
    def draw(ax, k):
        ax.plot(X, X)
        if k == 2:
            change(ax)

    return draw


DRAWS = [autoscaled, bars_and_title, own_legend, recoloured, image, colour_bar, categories]
DRAWS += [
    two_panels,
    sometimes(lambda ax: ax.set_yscale("log")),
    sometimes(lambda ax: ax.set_xlim(0, 5)),
    sometimes(lambda ax: ax.invert_yaxis()),
    sometimes(lambda ax: ax.set(xlabel="x", xticks=[1, 2])),
    sometimes(lambda ax: ax.grid()),
    sometimes(lambda ax: ax.axis("off")),
    sometimes(lambda ax: ax.twinx()),
    sometimes(lambda ax: ax.inset_axes((0.1, 0.6, 0.3, 0.3))),
    sometimes(lambda ax: ax.xaxis.set_major_formatter("{x} m")),
    sometimes(lambda ax: ax.spines["left"].set_visible(False)),
    sometimes(lambda ax: ax.annotate("here", (1.5, 1.5))),
    sometimes(lambda ax: ax.figure.suptitle("above")),
]


def plain(draw, k, like):
    """A new figure, drawn whole, with its panels where `like` has them."""
    picture = Picture(draw)
    picture.figure.set_size_inches(like.figure.get_size_inches())
    picture.paint(k=k)
    picture.add_legend()
    picture.figure.get_layout_engine().execute(picture.figure)
    picture.figure.set_layout_engine("none")
    for ax, other in zip(picture.figure.axes, like.figure.axes, strict=True):
        ax.set_position(other.get_position(original=True))
    picture.canvas.draw()
    return np.asarray(picture.pixels(), dtype=int)


@pytest.mark.parametrize("draw", DRAWS)
def test_each_frame_is_what_a_new_figure_would_show(draw):
    setup()
    frames = Frames(draw)
    for k in (1, 2, 1):
        frames.paint({"k": k})
        different = abs(np.asarray(frames.picture.pixels()) - plain(draw, k, frames.picture)) > 8
        # Data that touch a spine lie over it here, and under it there.
        for ax in frames.picture.axes:
            left, bottom = ax.bbox.min.round().astype(int)
            right, top = ax.bbox.max.round().astype(int)
            for column in (left, right):
                different[:, column - 3 : column + 3] = False
            for row in (bottom, top):
                different[::-1][row - 3 : row + 3] = False
        assert not different.any()


def test_the_background_is_drawn_once_while_the_axes_hold_still(monkeypatch):
    def draw(ax, k):
        ax.plot(X, k * X, label="line")
        ax.set(xlim=(1, 2), ylim=(0, 9), xlabel="x", title=f"k = {k}")

    frames = Frames(draw)
    first = frames.render({"k": 1})
    monkeypatch.setattr(frames.picture.canvas, "draw", None)
    assert frames.render({"k": 2}) != first
    assert frames.render({"k": 1}) == first


@pytest.mark.parametrize("height", [2.7, 3.3, 3.7, 4.4, 4.75])
def test_a_frame_is_made_of_whole_jpeg_blocks(height):
    jpeg, _ = Frames(panels(height=height)(lambda ax: None)).render({})
    assert [side % 16 for side in Image.open(io.BytesIO(jpeg)).size] == [0, 0]


def test_the_first_move_reuses_the_background_though_the_layout_changed_the_ticks():
    setup()
    frames = Frames(rejection.under_normal)
    frames.paint({"f": np.cosh, "M": 10})
    with mock.patch.object(frames.picture.canvas, "draw") as whole_figure:
        frames.paint({"f": np.cosh, "M": 11})
    whole_figure.assert_not_called()
