import numpy as np
import pytest

import lessons_lib
from lessons_lib.inputs import UniformSource
from lessons_tools.editions.master import find_masters, read_master


@pytest.fixture(scope="module")
def pcg32():
    """The class, from the lesson's own cells."""
    names = {"np": np, "LCG": lessons_lib.LCG, "UniformSource": UniformSource}
    for cell in read_master(*find_masters(["09"])).cells:
        if cell.source.startswith(("def scramble", "class PCG32")):
            exec(cell.source, names)
    return names["PCG32"]


def test_the_lessons_pcg32_gives_the_reference_words(pcg32, reference):
    known = reference["pcg32"]
    rng = pcg32(known["seed"], known["stream"])
    assert rng.words(6).tolist() == known["first"] == [int(h, 16) for h in known["first_hex"]]
    assert rng.words(10_000 - 6)[-1] == known["output_10000"]


def test_the_lessons_pcg32_scales_its_words_in_order(pcg32, reference):
    known = reference["pcg32"]
    u = pcg32(known["seed"], known["stream"]).random((2, 3))
    assert (u * 2**32).tolist() == [known["first"][:3], known["first"][3:]]
