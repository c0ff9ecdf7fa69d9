"""The network's inputs: their sizes, and batches of them."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from hinshi import _native

# How many words to each side a window can reach. This is also the index of a window's own word.
REACH = _native.MAX_REACH
# A CPU compiles its bfloat16 product anew for each number of rows, so rows are padded to a
# multiple of this.
ROW_MULTIPLE = 64


class PartSizes(NamedTuple):
    """The sizes of one slice of the embedding, which sums projected blocks and learned rows."""

    units: int
    dense: list[int]  # The width of each block.
    is_vector: list[bool]  # Whether each block holds pretrained vectors.
    learned_rows: int
    lower_column: int | None  # The index of "lower" among the learned attributes.


class InputSizes(NamedTuple):
    parts: list[PartSizes]
    direct_rows: int
    sparse_rows: int


class PartInputs(NamedTuple):
    dense: list[Tensor]  # For each block, [1 + forms, width].
    learned: Tensor  # [1 + forms, attributes]: rows of the learned table.


class Batch(NamedTuple):
    """The words of some sentences, concatenated. Each distinct form is embedded once.

    Words, forms and the rows of tables are counted from 1. Word 0 and form 0 stand for a position
    outside the sentence, and row 0 stands for no row.
    """

    parts: list[PartInputs]
    direct: Tensor  # [1 + forms]: rows of the direct tables.
    words: Tensor  # [words, 2 * REACH + 1]: the words around each word.
    forms: Tensor  # [words, 2 * REACH + 1]: the forms of those words.
    lengths: Tensor  # [sentences]
    features: Tensor  # [words, templates]: rows of sparse weights.
    history: Tensor  # The same, for the templates that read the tag of an earlier word.


class Targets(NamedTuple):
    tags: Tensor  # [words, columns, TAGS_IN_CELL]: the likeliest tags.
    probabilities: Tensor  # The same shape. They are zero where a tag is missing.


def narrow_windows(windows: Tensor, radius: int) -> Tensor:
    """Narrow [words, 2 * REACH + 1] to [words, 2 * radius + 1]."""
    return windows[:, REACH - radius : REACH + radius + 1]


def on_device(value: Any, device: torch.device) -> Any:
    """Move a tensor, or all the tensors in nested lists, dictionaries and named tuples."""
    if isinstance(value, Tensor):
        return value.to(device)
    if isinstance(value, list):
        return [on_device(item, device) for item in value]
    if isinstance(value, dict):
        return {name: on_device(item, device) for name, item in value.items()}
    if isinstance(value, tuple):
        return type(value)(*on_device(list(value), device))
    return value
