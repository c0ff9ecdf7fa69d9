"""The named settings. They all describe the one family of networks."""

from __future__ import annotations

from dataclasses import replace

from hinshi.errors import HinshiError
from hinshi.training.settings import Layer, Settings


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
    templates=CHOI_PALMER,
    layers=(Layer("l2", 16, 8), Layer("maxout", 64, 8, dropout=0.5)),
    input_dropout=0.2,
    rate=0.05,
    sparse_rate=0.04,
    l1=0.01,
    l2=1.0,
    epochs=5,
    batch_words=512,
)

PAPER_SHALLOW = replace(PAPER_DEEP, layers=(Layer("l2", 48, 8),), input_dropout=0.0)

# With a teacher there is enough text to learn each word's values, in place of counting them.
DISTILLED = Settings(
    blocks=("embeddings",),
    most_words=200_000,
    learned=("form", "lower", *AFFIXES[1:], "suffix5", "shape"),
    least_count=5,
    word_values=32,
    rare_values=16,
    spelling_values=16,
    vector_units=192,
    mix_units=64,
    direct_words=1200,
    linear_radius=0,
    window_radius=2,
    layers=(Layer("l2", 48, 2),),
    first_margin=5.0,
    support=True,
    second_layers=(Layer("relu", 80, dropout=0.03),),
    second_margin=1.0,
    hidden_radius=0,
    values_radius=3,
    row_dropout=0.1,
    word_dropout=0.4,
    recasing=0.12,
    loss="softmax",
    optimiser="soap",
    rate=0.006,
    sparse_rate=0.003,
    l2=0.05,
    epochs=11,
    batch_words=4096,
)

# The paper's training, with learned rows beside the counts, a wider layer 1 and much more noise.
DEFAULT = replace(
    PAPER_DEEP,
    learned=("form", "lower", *AFFIXES, "suffix5", "shape", "length", "prefix4", "suffix6"),
    word_values=64,
    spelling_values=48,
    mix_units=128,
    layers=(Layer("l2", 32, 4), Layer("maxout", 64, 4, dropout=0.2)),
    input_dropout=0.4,
    feature_dropout=0.2,
    word_dropout=0.8,
    rate=0.03,
    epochs=10,
    batch_words=256,
)

PRESETS = {"default": DEFAULT, "paper-deep": PAPER_DEEP, "paper-shallow": PAPER_SHALLOW}

# Gentle enough that a model keeps most of what it knew.
ADAPTING = {
    "optimiser": "adam",
    "rate": 0.0003,
    "sparse_rate": 0.01,
    "l1": 0.0,
    "l2": 0.0,
    "epochs": 6,
    "batch_words": 256,
}


def preset_settings(name: str, has_silver: bool = False) -> Settings:
    if name not in PRESETS:
        raise HinshiError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    return DISTILLED if has_silver and name == "default" else PRESETS[name]
