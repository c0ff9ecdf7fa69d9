"""What the training loop starts from, whether the model is new or is being adapted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from hinshi.training.arrays import Arrays
from hinshi.training.data.inputs import Inputs
from hinshi.training.features.sampler import BatchSampler
from hinshi.training.lemmas import AddedCells
from hinshi.training.network.cascade import Network
from hinshi.training.settings import Settings
from hinshi.training.validation.dev_set import DevSet


@dataclass(frozen=True, kw_only=True)
class StartingPoint:
    """Everything about a run that is decided before its first epoch.

    Preparing it is slow, so a search reuses it, and replaces only the layers, dropout and
    optimizer in `settings`.
    """

    inputs: Inputs
    settings: Settings
    seed: int
    sampler: BatchSampler
    dev: DevSet
    build_network: Callable[[Settings], Network]
    # The model's tensors that the epochs do not change, such as the tokenizer's.
    fixed_arrays: Arrays
    # Entries for the model's description, such as its preset and credits.
    description: dict[str, Any] = field(default_factory=dict)
    # The analyses that only a dictionary has.
    added_cells: AddedCells = field(default_factory=AddedCells)
    # The checksum of the model whose weights the network starts with, if there is one.
    base_checksum: int | None = None
