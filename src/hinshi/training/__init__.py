"""Training. `from_files` leads through the folders: data, features, network and export."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from hinshi.training.presets import PRESETS, with_changes
from hinshi.training.settings import Layer, Settings

if TYPE_CHECKING:
    from hinshi.training.from_files import train

__all__ = ["PRESETS", "Layer", "Settings", "train", "with_changes"]


def __getattr__(name: str) -> Any:
    """Imports PyTorch only for those who train."""
    if name != "train":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.training.from_files import train

    return train
