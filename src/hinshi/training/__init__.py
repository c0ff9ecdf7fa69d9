"""Training: corpus statistics, the network, losses, optimisers and export."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hinshi.training.run import train
    from hinshi.training.settings import Layer, Settings

__all__ = ["Layer", "Settings", "train"]


def __getattr__(name: str) -> Any:
    """Imports PyTorch only for those who train."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{'run' if name == 'train' else 'settings'}"), name)
