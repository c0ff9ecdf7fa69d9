"""All that decides how a model is built and trained. docs/training.md explains each setting."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.training.setting_groups import Group, check, check_choice

BLOCKS = ("embeddings", "tags", "supertags", "neighbours")
SPELLING_ATTRIBUTES = _native.ATTRIBUTES[: _native.ATTRIBUTES.index("ambiguity")]


@dataclass(frozen=True)
class Layer(Group):
    """`units` hidden units, each of which pools `group` linear outputs of the layer below."""

    pooling: str = "relu"
    units: int = 64
    group: int = 1
    dropout: float = 0.0

    def validate(self) -> None:
        check_choice("pooling", self.pooling, ("l2", "maxout", "relu"))
        check(0 < self.width <= 4096, "a layer's units times group must be 1 to 4096")

    @property
    def width(self) -> int:
        return self.units * self.group


@dataclass(frozen=True)
class Word(Group):
    """What is known of a word, and how that becomes its embedding."""

    blocks: tuple[str, ...] = BLOCKS
    smoothing: float = 0.5
    most_words: int = 100_000
    learned: tuple[str, ...] = ()
    least_count: int = 2
    lexical_units: int = 0
    rare_units: int = 0
    spelling_units: int = 0
    vector_units: int = 0
    mix_units: int = 0
    direct_words: int = 0
    input_dropout: float = 0.0
    row_dropout: float = 0.0
    word_dropout: float = 0.0

    def validate(self) -> None:
        for block in self.blocks:
            check_choice("blocks", block, BLOCKS)
        for attribute in self.learned:
            check_choice("learned", attribute, SPELLING_ATTRIBUTES)
        self.check_positive("most_words")
        sizes = (self.lexical_units, self.spelling_units, self.mix_units)
        check(
            all(sizes) or not any(sizes),
            "lexical_units, spelling_units and mix_units must all be 0, or all be above 0",
        )
        check(
            not self.rare_units or (self.rare_units < sizes[0] and "lower" in self.learned),
            "rare_units must be below lexical_units, and needs learned rows for lower",
        )
        check(self.has_layers or not self.direct_words, "direct_words needs lexical_units")

    @property
    def has_layers(self) -> bool:
        """Without them, a word's input goes straight to the window stage, as in the paper."""
        return self.lexical_units > 0


@dataclass(frozen=True)
class WordStage(Group):
    """Linear scores from the words within `radius`, and from sparse features."""

    radius: int = 3
    templates: tuple[str, ...] = ()
    most_weights: int = 32_000_000  # of the sparse features, which the commonest share out
    feature_dropout: float = 0.0
    exit_gate: bool = False

    def validate(self) -> None:
        for template in self.templates:
            parse_template(template)
        check(len(self.templates) <= 256, "there may be at most 256 templates")
        check(
            not (self.exit_gate and (self.radius or self.templates)),
            "exit_gate needs a radius of 0 and no templates",
        )


@dataclass(frozen=True)
class WindowStage(Group):
    """Hidden layers over a few words. Each later stage scores the words that have a smaller
    margin than its own so far, or all words if that is None."""

    margin: float | None = None
    radius: int = 1
    layers: tuple[Layer, ...] = (Layer("l2", 16, 8),)

    def validate(self) -> None:
        check(len(self.layers) > 0, "layers must hold at least one layer")


@dataclass(frozen=True)
class ContextStage(WindowStage):
    """Hidden layers over more words, the window stage's units and the sentence's mean."""

    margin: float | None = 1.0
    radius: int = 3
    layers: tuple[Layer, ...] = (Layer("relu", 80),)
    hidden_radius: int = 0


@dataclass(frozen=True)
class SentenceStage(Group):
    """Blocks of gated scans over the whole sentence, one for each of `hidden_units`."""

    margin: float | None = None
    window_margin: float | None = None  # the window stage's, where this stage follows it
    units: int = 64
    scan_units: int = 32
    hidden_units: tuple[int, ...] = (128, 128)
    dropout: float = 0.0

    def validate(self) -> None:
        check(0 < len(self.hidden_units) <= 16, "hidden_units must list 1 to 16 blocks")
        sizes = (self.units, self.scan_units, *self.hidden_units)
        check(
            all(size > 0 and size % _native.LANES == 0 for size in sizes),
            f"the sentence stage's units must be multiples of {_native.LANES}",
        )


@dataclass(frozen=True)
class Stages(Group):
    word: WordStage = field(default_factory=WordStage)
    window: WindowStage = field(default_factory=WindowStage)
    context: ContextStage | None = None
    sentence: SentenceStage | None = None

    def cascades(self) -> dict[str, dict[str, float | None]]:
        """For each effort that differs, its stages in order, with their margins."""
        fast: dict[str, float | None] = {"word": None, "window": self.window.margin}
        cascades = {"fast": fast | ({"context": self.context.margin} if self.context else {})}
        if last := self.sentence:
            cascades["accurate"] = fast | {"window": last.window_margin, "sentence": last.margin}
        return cascades


@dataclass(frozen=True)
class Head(Group):
    """The layer that chooses features, and the tags of a set too big for the stages."""

    radius: int = 3
    units: int = 96
    dropout: float = 0.0

    def validate(self) -> None:
        self.check_positive("units")


@dataclass(frozen=True)
class Optimiser(Group):
    name: str = "ftrl"
    rate: float = 0.02
    sparse_rate: float = 0.1
    beta: float = 1.0
    l1: float = 0.0
    l2: float = 0.0

    def validate(self) -> None:
        check_choice("name", self.name, ("ftrl", "adam", "soap"))
        self.check_positive("rate", "sparse_rate", "beta")


@dataclass(frozen=True)
class Settings(Group):
    word: Word = field(default_factory=Word)
    stages: Stages = field(default_factory=Stages)
    head: Head = field(default_factory=Head)
    optimiser: Optimiser = field(default_factory=Optimiser)
    loss: str = "hinge"
    epochs: int = 8
    batch_words: int = 256
    recasing: float = 0.0
    gold_share: float = 0.0

    def validate(self) -> None:
        check_choice("loss", self.loss, ("hinge", "softmax"))
        self.check_positive("epochs", "batch_words")
        stages = self.stages
        check(
            self.word.has_layers
            or not (stages.word.exit_gate or stages.context or stages.sentence),
            "exit_gate and the context and sentence stages need word.lexical_units",
        )

    def idle(self, has_vectors: bool, has_silver: bool) -> dict[str, str]:
        """The settings that would do nothing, each with what it lacks."""
        word, stages, is_ftrl = self.word, self.stages, self.optimiser.name == "ftrl"
        has_vectors &= "embeddings" in word.blocks
        is_counted = bool(set(word.blocks) - {"embeddings"})
        has_margin = any(each["window"] is not None for each in stages.cascades().values())
        needs = {
            "word.vector_units": (has_vectors, "vectors and the embeddings block"),
            "word.smoothing": (is_counted, "a block of counts"),
            "word.input_dropout": (is_counted or has_vectors, "a block"),
            "word.least_count": ({"form", "lower"} & set(word.learned), "learned rows for words"),
            "word.row_dropout": (word.learned, "learned rows"),
            "stages.word.feature_dropout": (stages.word.templates, "templates"),
            "stages.word.most_weights": (stages.word.templates, "templates"),
            "stages.word.exit_gate": (has_margin, "a margin for the window stage"),
            "optimiser.beta": (is_ftrl, "ftrl"),
            "optimiser.l1": (is_ftrl, "ftrl"),
            "gold_share": (has_silver, "silver text"),
        }
        return {name: need for name, (is_met, need) in needs.items() if not is_met}


def parse_template(template: str) -> list[tuple[int, int]]:
    """The (attribute, offset) parts of a template such as "tag@-1 lower@0"."""
    parts = []
    for part in template.split():
        match = re.fullmatch(r"(\w+)@([-+]?[0-9])", part)
        if not match:
            raise HinshiError(f"a template's part must look like lower@-1, not {part!r}")
        check_choice("a template's attribute", match[1], _native.ATTRIBUTES)
        last = -1 if match[1] == "tag" else _native.MAX_REACH
        check(-_native.MAX_REACH <= int(match[2]) <= last, f"{part} is out of reach")
        parts.append((_native.ATTRIBUTES.index(match[1]), int(match[2])))
    check(1 <= len(parts) <= 3, f"a template has one to three parts, unlike {template!r}")
    return parts
