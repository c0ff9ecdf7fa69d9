"""Train a tagger. train.py shows the steps in order, and docs/training.md is the manual."""

from hinshi.training.settings import Layer, Settings
from hinshi.training.settings.changes import with_changes
from hinshi.training.settings.presets import PRESETS
from hinshi.training.train import train

__all__ = ["PRESETS", "Layer", "Settings", "train", "with_changes"]
