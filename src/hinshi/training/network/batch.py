"""What the network is given: the sizes of its inputs, and batches of them."""

from __future__ import annotations

from typing import Any, NamedTuple

import torch
from torch import Tensor

from hinshi import _native

REACH = _native.MAX_REACH
# A CPU compiles its bfloat16 product anew for each number of rows, so those are kept round.
ROUND_ROWS = 64


class PartSizes(NamedTuple):
    """A stretch of an embedding: the sum of projected dense inputs and of learned rows."""

    units: int
    dense: list[int]
    is_vector: list[bool]
    learned_rows: int
    lower_column: int | None  # among the learned attributes


class InputSizes(NamedTuple):
    parts: list[PartSizes]
    direct_rows: int
    sparse_rows: int


class PartInputs(NamedTuple):
    dense: list[Tensor]  # each [1 + forms, size]
    learned: Tensor  # [1 + forms, attributes]


class Batch(NamedTuple):
    """The words of some sentences, end to end. Each distinct form is embedded once.

    Words, forms and the rows of tables are counted from 1. 0 is the boundary, which stands
    beyond a sentence's ends, or no row.
    """

    parts: list[PartInputs]
    direct: Tensor  # [1 + forms]
    words: Tensor  # [words, 2 * REACH + 1]: the words around each
    forms: Tensor  # the same, as forms
    lengths: Tensor  # [sentences]
    features: Tensor  # [words, templates]: rows of sparse weights
    history: Tensor  # the same, for the templates that hold an earlier tag


class Targets(NamedTuple):
    tags: Tensor  # [words, columns, a few]
    shares: Tensor  # their probabilities; all zero where a tag is left out


def around(windows: Tensor, radius: int) -> Tensor:
    return windows[:, REACH - radius : REACH + radius + 1]


def on_device(item: Any, device: torch.device) -> Any:
    """`item` with all of its tensors moved, however deep they lie."""
    if isinstance(item, list):
        return [on_device(each, device) for each in item]
    if isinstance(item, dict):
        return {name: on_device(each, device) for name, each in item.items()}
    if isinstance(item, tuple):
        return type(item)(*on_device(list(item), device))
    return item.to(device) if isinstance(item, Tensor) else item
