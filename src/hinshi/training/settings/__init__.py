"""The settings that decide how a model is built and trained. docs/training.md explains them."""

from hinshi.training.settings.groups import (
    ContextStage,
    Head,
    Layer,
    Optimiser,
    SentenceStage,
    Settings,
    Stages,
    WindowStage,
    Word,
    WordStage,
)

__all__ = [
    "ContextStage",
    "Head",
    "Layer",
    "Optimiser",
    "SentenceStage",
    "Settings",
    "Stages",
    "WindowStage",
    "Word",
    "WordStage",
]
