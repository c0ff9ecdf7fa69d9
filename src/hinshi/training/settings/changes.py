"""Applying a user's changes to a preset."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from hinshi.errors import HinshiError, InputError
from hinshi.io.files import FilePath, read_text
from hinshi.training.settings.base import check, flatten
from hinshi.training.settings.groups import Settings

# Whole settings, a dictionary with some of them, or a JSON file with some of them.
Changes = Settings | Mapping[str, Any] | FilePath | None


def with_changes(
    start: Settings, changes: Changes, has_vectors: bool = True, has_silver: bool = True
) -> Settings:
    """Return settings with some values changed.

    Args:
        start: The settings to change, such as `PRESETS["default"]`.
        changes: A dictionary such as `{"optimiser.rate": 0.003}`, the path of a JSON file with
            one, or whole `Settings`, which replace `start`.
        has_vectors: Whether the run has word vectors.
        has_silver: Whether the run has silver text.

    Raises:
        HinshiError: A name or a value is wrong, or a change would have no effect.
    """
    if changes is None:
        return start
    if isinstance(changes, Settings):
        return changes
    if isinstance(changes, Mapping):
        settings = start.changed(changes)
        _check_effects(start, settings, flatten(changes), has_vectors, has_silver)
        return settings

    text = "".join(read_text(changes))
    try:
        values = json.loads(text)
        check(isinstance(values, dict), 'expected a JSON object, such as {"epochs": 20}')
        return with_changes(start, values, has_vectors, has_silver)
    except json.JSONDecodeError as error:
        raise InputError(changes, error.lineno, f"this is not JSON: {error.msg}") from None
    except HinshiError as error:
        raise InputError(changes, None, str(error)) from None


def _check_effects(
    start: Settings, settings: Settings, given: dict[str, Any], has_vectors: bool, has_silver: bool
) -> None:
    """Reject a change that would have no effect."""
    # A complete list of settings, as `hinshi tune` writes, naturally includes unused ones.
    if given.keys() >= settings.to_flat_dict().keys():
        return
    before = start.to_flat_dict()
    for name, requirement in _unused_settings(settings, has_vectors, has_silver).items():
        if given.get(name) and given[name] != before[name]:
            raise HinshiError(f"the setting {name} would do nothing without {requirement}")


def _unused_settings(settings: Settings, has_vectors: bool, has_silver: bool) -> dict[str, str]:
    """Return the settings that would have no effect, each with what it requires."""
    word = settings.word
    uses_vectors = has_vectors and "embeddings" in word.blocks
    uses_counts = any(block != "embeddings" for block in word.blocks)
    learns_words = "form" in word.learned or "lower" in word.learned
    has_templates = bool(settings.stages.word.templates)
    uses_ftrl = settings.optimiser.name == "ftrl"
    requirements = {
        "word.vector_units": (uses_vectors, "vectors and the embeddings block"),
        "word.smoothing": (uses_counts, "a block of counts"),
        "word.input_dropout": (uses_counts or uses_vectors, "a block"),
        "word.least_count": (learns_words, "learned rows for words"),
        "word.row_dropout": (bool(word.learned), "learned rows"),
        "stages.word.feature_dropout": (has_templates, "templates"),
        "stages.word.most_weights": (has_templates, "templates"),
        "stages.word.exit_gate": (settings.stages.has_word_exit, "a margin for the window stage"),
        "optimiser.beta": (uses_ftrl, "ftrl"),
        "optimiser.l1": (uses_ftrl, "ftrl"),
        "gold_share": (has_silver, "silver text"),
    }
    return {name: text for name, (is_met, text) in requirements.items() if not is_met}
