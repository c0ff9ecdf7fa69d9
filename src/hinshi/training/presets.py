"""The named settings, and a user's changes to them. All describe the one family of networks."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from hinshi.errors import HinshiError, InputError
from hinshi.io.files import FilePath, read_text
from hinshi.training.setting_groups import check, flattened
from hinshi.training.settings import (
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

# Whole settings, some of them, or a JSON file with some of them.
Changes = Settings | Mapping[str, Any] | FilePath | None


def _ngrams(attribute: str, *offsets: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(" ".join(f"{attribute}@{offset}" for offset in each) for each in offsets)


AFFIXES = ("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4")
FLAGS = (
    *("all_upper", "all_lower", "initial_capital", "one_inner_capital", "inner_capitals"),
    *("has_period", "has_digit", "has_hyphen"),
)

# Choi and Palmer, "Fast and robust part-of-speech tagging using dynamic model selection" (2012)
CHOI_PALMER = (
    *(f"form@{offset}" for offset in range(-3, 4)),
    *_ngrams("lower", (-2, -1), (-1, 0), (0, 1), (1, 2), (-1, 1)),
    *_ngrams("lower", (-2, -1, 0), (-1, 0, 1), (0, 1, 2), (-2, -1, 1), (-1, 1, 2)),
    *_ngrams("tag", (-3,), (-2,), (-1,), (-2, -1)),
    *_ngrams("ambiguity", (0,), (1,), (2,), (3,), (1, 2)),
    "tag@-1 ambiguity@1",
    "tag@-2 tag@-1 ambiguity@0",
    "tag@-1 ambiguity@0 ambiguity@1",
    "tag@-2 tag@-1 ambiguity@1",
    "tag@-1 ambiguity@1 ambiguity@2",
    *(f"{attribute}@0" for attribute in (*AFFIXES, *FLAGS)),
)

PAPER_DEEP = Settings(
    Word(input_dropout=0.2),
    Stages(
        WordStage(templates=CHOI_PALMER),
        WindowStage(layers=(Layer("l2", 16, 8), Layer("maxout", 64, 8, dropout=0.5))),
    ),
    Head(radius=1),
    Optimiser("ftrl", rate=0.05, sparse_rate=0.04, l1=0.01, l2=1.0),
    epochs=5,
    batch_words=512,
)

PAPER_SHALLOW = PAPER_DEEP.changed(
    {"stages.window.layers": [Layer("l2", 48, 8)], "word.input_dropout": 0}
)

# With a teacher there is enough text to learn each word's embedding, in place of counting it.
DISTILLED = Settings(
    Word(
        blocks=("embeddings",),
        most_words=180_000,
        learned=("form", "lower", *AFFIXES[1:], "suffix5", "shape"),
        least_count=8,
        lexical_units=48,
        rare_units=24,
        spelling_units=16,
        vector_units=192,
        mix_units=128,
        direct_words=1200,
        row_dropout=0.1,
        word_dropout=0.4,
    ),
    Stages(
        WordStage(radius=0, exit_gate=True),
        WindowStage(margin=4.0, radius=2, layers=(Layer("l2", 48, 2),)),
        ContextStage(margin=0.8, radius=3, layers=(Layer("relu", 80),)),
        SentenceStage(margin=2.5, window_margin=6.0, units=80, hidden_units=(128, 320)),
    ),
    Head(radius=3, units=64),
    Optimiser("soap", rate=0.008, sparse_rate=0.007, l2=0.03),
    loss="softmax",
    epochs=8,
    batch_words=4096,
    recasing=0.1,
    gold_share=0.06,
)

# For a treebank alone: learned rows beside the counts, every stage on every word, and much noise.
DEFAULT = Settings(
    Word(
        blocks=("embeddings", "tags", "supertags"),
        learned=("form", "lower", *AFFIXES, "suffix5", "shape", "length", "prefix4", "suffix6"),
        lexical_units=64,
        spelling_units=48,
        mix_units=128,
        input_dropout=0.5,
        row_dropout=0.4,
        word_dropout=0.8,
    ),
    Stages(
        WordStage(radius=1, templates=CHOI_PALMER, most_weights=1_200_000, feature_dropout=0.5),
        WindowStage(radius=2, layers=(Layer("l2", 48, 2, dropout=0.2),)),
        sentence=SentenceStage(dropout=0.3),
    ),
    Head(radius=2, units=128, dropout=0.2),
    Optimiser("soap", rate=0.01, sparse_rate=0.01, l2=0.2),
    loss="softmax",
    epochs=12,
    batch_words=1024,
)

PRESETS = {
    "default": DEFAULT,
    "distilled": DISTILLED,
    "paper-deep": PAPER_DEEP,
    "paper-shallow": PAPER_SHALLOW,
}


def preset_name(name: str, has_silver: bool) -> str:
    if name not in PRESETS:
        raise HinshiError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    return "distilled" if has_silver and name == "default" else name


def with_changes(
    start: Settings, changes: Changes, has_vectors: bool = True, has_silver: bool = True
) -> Settings:
    """A change that would do nothing is refused, unless it is part of whole settings."""
    if changes is None or isinstance(changes, Settings):
        return changes or start
    if isinstance(changes, Mapping):
        settings = start.changed(changes)
        given, before = flattened(changes), flattened(asdict(start))
        if not given.keys() >= flattened(asdict(settings)).keys():
            for name, need in settings.idle(has_vectors, has_silver).items():
                is_set = given.get(name) and given[name] != before[name]
                check(not is_set, f"the setting {name} would do nothing without {need}")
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
