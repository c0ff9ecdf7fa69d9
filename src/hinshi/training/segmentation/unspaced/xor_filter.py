"""Build an xor filter (Graf and Lemire, 2020): a table of small values that stores no keys.

The table has three rows, and a key's hash chooses one cell in each. The xor of those three cells
and the key's low bits is its value. native/segmenting/unspaced/word_list.hpp reads it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROWS = 3
# With fewer cells than this for each key, a table can seldom be built.
CELLS_PER_KEY = 1.23
# A small table needs a few cells more in each row.
SPARE_CELLS = 8
# After a failure, the rows grow by this factor and one cell, which also moves the keys.
GROWTH = 1.002


class _PeeledKeys(NamedTuple):
    """Keys that each have a cell in `row` which no key that is peeled later uses."""

    row: int
    indices: NDArray[np.intp]


def build_xor_filter(keys: NDArray[np.uint64], values: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Return a table, [ROWS, width], that gives each of the distinct `keys` its value."""
    attempt = 0
    while True:
        width = int(len(keys) * CELLS_PER_KEY / ROWS * GROWTH**attempt) + SPARE_CELLS + attempt
        positions = _cell_positions(keys, width)
        rounds = _peel(positions, ROWS * width)
        if rounds is not None:
            break
        attempt += 1

    # In this order, each key has a cell that is still free to be set to whatever it needs.
    cells = np.zeros(ROWS * width, np.uint16)
    targets = keys.astype(np.uint16) ^ values
    for row, indices in reversed(rounds):
        other_cells = np.bitwise_xor.reduce(cells[positions[:, indices]])
        cells[positions[row, indices]] = targets[indices] ^ other_cells
    return cells.reshape(ROWS, width)


def _cell_positions(keys: NDArray[np.uint64], width: int) -> NDArray[np.intp]:
    """Return the cells of each key in the flattened table, as [ROWS, keys]."""
    positions = []
    for row in range(ROWS):
        bits = (keys >> np.uint64(16 * row)) & np.uint64(0xFFFF_FFFF)
        columns = (bits * np.uint64(width)) >> np.uint64(32)
        positions.append(row * width + columns.astype(np.intp))
    return np.stack(positions)


def _peel(positions: NDArray[np.intp], cell_count: int) -> list[_PeeledKeys] | None:
    """Remove the keys that have a cell to themselves, until none is left. Return None if stuck."""
    key_counts = np.bincount(positions.ravel(), minlength=cell_count)  # of each cell
    remaining = np.arange(positions.shape[1])
    rounds: list[_PeeledKeys] = []
    fruitless_rounds = 0
    while len(remaining) > 0:
        row = len(rounds) % ROWS
        is_alone = key_counts[positions[row, remaining]] == 1
        peeled = remaining[is_alone]
        remaining = remaining[~is_alone]
        rounds.append(_PeeledKeys(row, peeled))
        np.subtract.at(key_counts, positions[:, peeled].ravel(), 1)

        fruitless_rounds = 0 if len(peeled) > 0 else fruitless_rounds + 1
        if fruitless_rounds == ROWS:
            return None
    return rounds
