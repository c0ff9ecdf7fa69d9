"""Train a tagger. train.py shows the steps in order, and docs/training.md is the manual."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from hinshi.training.settings import Layer, Settings
from hinshi.training.settings.changes import with_changes
from hinshi.training.settings.presets import PRESETS

if TYPE_CHECKING:
    from hinshi.training.train import train

__all__ = ["PRESETS", "Layer", "Settings", "train", "with_changes"]


class _Package(ModuleType):
    """Makes `hinshi.training.train` the function, and imports PyTorch only when it is used."""

    def __getattr__(self, name: str) -> Any:
        if name != "train":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from hinshi.training.train import train

        return train

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing train.py sets this attribute to the module, which would hide the function.
        if name == "train" and isinstance(value, ModuleType):
            value = value.train
        super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
