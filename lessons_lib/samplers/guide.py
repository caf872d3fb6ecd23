"""A guide table: finds where u falls among running sums, nearly always in one look-up."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lessons_lib.inputs import Floats

CELLS_PER_SUM = 32  # so at most one cell in 32 has a sum inside it
MAX_CELLS = 2**21  # more would take longer to fill than they save


class Guide:
    """Cuts [0, 1] into equal cells, and notes the answer at the left end of each.

    >>> Guide(np.array([0.0, 0.25, 0.25, 1.0])).find(np.array([0.0, 0.25, 0.9]))
    array([1, 1, 3])
    """

    def __init__(self, sums: Floats) -> None:
        """`sums` never falls, starts at 0 or more, and ends at exactly 1."""
        self._sums = sums
        # A power of two, so that multiplying by it never rounds.
        self._cells = min(1 << (CELLS_PER_SUM * sums.size).bit_length(), MAX_CELLS)
        homes = self._cell_of(sums)
        # The number of sums left of each cell.
        kind = np.int32 if self._cells == MAX_CELLS else np.intp  # a big table fills the cache
        self._first: NDArray[Any] = np.cumsum(np.bincount(homes + 1), dtype=kind)
        self._first[0] = np.searchsorted(sums, 0, side="right")
        # Where a sum lies inside, the answer may be a later one. ~k, which is -k - 1, says so.
        self._first[homes] = ~self._first.take(homes)

    def find(self, u: Floats) -> NDArray[np.intp]:
        """For a row of u, the place of the first sum that reaches u and is above 0."""
        index = self._first.take(self._cell_of(u)).astype(np.intp, copy=False)
        unsure = np.flatnonzero(index < 0)
        index[unsure] = self._search(u.take(unsure), ~index.take(unsure))
        return index

    def _cell_of(self, u: Floats) -> NDArray[np.intp]:
        return (u * self._cells).astype(np.intp)

    def _search(self, u: Floats, index: NDArray[np.intp]) -> NDArray[np.intp]:
        """A step on from `index` settles most u, and five halving strides nearly all the rest."""
        index += self._sums.take(index) < u
        behind = np.flatnonzero(self._sums.take(index) < u)
        if behind.size > 100:  # for fewer, the strides cost more than they save
            late, place = u.take(behind), index.take(behind)
            for stride in (16, 8, 4, 2, 1):
                place += stride * (self._sums.take(place + stride - 1, mode="clip") < late)
            index[behind] = place
            behind = behind[self._sums.take(place) < late]
        index[behind] = np.searchsorted(self._sums, u.take(behind))
        return index
