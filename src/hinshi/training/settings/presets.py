"""The presets: named settings, which all describe one family of networks."""

from __future__ import annotations

from hinshi.errors import HinshiError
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


def _ngrams(attribute: str, *ngrams: tuple[int, ...]) -> tuple[str, ...]:
    """Return a template for each tuple of offsets: (-1, 0) gives "lower@-1 lower@0"."""
    return tuple(" ".join(f"{attribute}@{offset}" for offset in offsets) for offsets in ngrams)


AFFIXES = ("prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4")
FLAGS = (
    "all_upper",
    "all_lower",
    "initial_capital",
    "one_inner_capital",
    "inner_capitals",
    "has_period",
    "has_digit",
    "has_hyphen",
)

# The sparse features of Choi and Palmer (2012), "Fast and robust part-of-speech tagging using
# dynamic model selection".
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
    word=Word(input_dropout=0.2),
    stages=Stages(
        word=WordStage(templates=CHOI_PALMER),
        window=WindowStage(
            layers=(Layer("l2", units=16, group=8), Layer("maxout", units=64, group=8, dropout=0.5))
        ),
    ),
    head=Head(radius=1),
    optimiser=Optimiser("ftrl", rate=0.05, sparse_rate=0.012, l1=0.01, l2=1.0),
    epochs=5,
    batch_words=512,
)

PAPER_SHALLOW = PAPER_DEEP.changed(
    {"stages.window.layers": [Layer("l2", units=48, group=8)], "word.input_dropout": 0}
)

# With a teacher there is enough text to learn each word's embedding, instead of counting its tags.
DISTILLED = Settings(
    word=Word(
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
    stages=Stages(
        word=WordStage(radius=0, exit_gate=True),
        window=WindowStage(margin=4.0, radius=2, layers=(Layer("l2", units=48, group=2),)),
        context=ContextStage(margin=0.8, radius=3, layers=(Layer("relu", units=80),)),
        sentence=SentenceStage(margin=2.5, window_margin=6.0, units=80, hidden_units=(128, 320)),
    ),
    head=Head(radius=3, units=64),
    optimiser=Optimiser("soap", rate=0.008, sparse_rate=0.007, l2=0.03),
    loss="softmax",
    epochs=8,
    batch_words=4096,
    recasing=0.1,
    gold_share=0.06,
)

# A treebank alone is little data, so this has counts as well as learned rows, runs every stage on
# every word, and uses much dropout.
DEFAULT = Settings(
    word=Word(
        blocks=("embeddings", "tags", "supertags"),
        learned=("form", "lower", *AFFIXES, "suffix5", "shape", "length", "prefix4", "suffix6"),
        lexical_units=64,
        spelling_units=48,
        mix_units=128,
        input_dropout=0.5,
        row_dropout=0.4,
        word_dropout=0.8,
    ),
    stages=Stages(
        word=WordStage(
            radius=1, templates=CHOI_PALMER, most_weights=1_200_000, feature_dropout=0.5
        ),
        window=WindowStage(radius=2, layers=(Layer("l2", units=48, group=2, dropout=0.2),)),
        sentence=SentenceStage(dropout=0.3),
    ),
    head=Head(radius=2, units=128, dropout=0.2),
    optimiser=Optimiser("soap", rate=0.01, sparse_rate=0.01, l2=0.2),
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


def preset_name(name: str, *, has_silver: bool) -> str:
    """Check a preset's name. With silver text, "default" means "distilled"."""
    if name not in PRESETS:
        raise HinshiError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    if name == "default" and has_silver:
        return "distilled"
    return name
