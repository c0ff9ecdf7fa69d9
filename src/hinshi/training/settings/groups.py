"""The groups of settings, with their defaults and rules. docs/training.md explains each setting."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.training.settings.base import MAX_UNITS, SettingsGroup, check, check_choice

BLOCKS = ("embeddings", "tags", "supertags", "neighbours")
# These attributes depend only on a word's form. The later ones depend on its tags.
SPELLING_ATTRIBUTES = _native.ATTRIBUTES[: _native.ATTRIBUTES.index("ambiguity")]
MAX_TEMPLATES = 256
MAX_TEMPLATE_PARTS = 3
MAX_SCAN_BLOCKS = 16

# The stages of one effort in order, each with its margin.
Cascade = dict[str, float | None]


@dataclass(frozen=True)
class Layer(SettingsGroup):
    """A hidden layer. Each of its `units` pools `group` linear functions of the layer below."""

    pooling: str = "relu"
    units: int = 64
    group: int = 1
    dropout: float = 0.0

    def validate(self) -> None:
        check_choice("pooling", self.pooling, ("l2", "maxout", "relu"))
        check(0 < self.width <= MAX_UNITS, f"a layer's units times group must be 1 to {MAX_UNITS}")

    @property
    def width(self) -> int:
        return self.units * self.group


@dataclass(frozen=True)
class Word(SettingsGroup):
    """The inputs that describe a word, and the layers that turn them into its embedding."""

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
        if self.rare_units:
            check(
                self.rare_units < self.lexical_units and "lower" in self.learned,
                "rare_units must be below lexical_units, and needs learned rows for lower",
            )
        if self.direct_words:
            check(self.has_layers, "direct_words needs lexical_units")

    @property
    def has_layers(self) -> bool:
        """Whether there are word layers. In the paper, inputs go directly to the window stage."""
        return self.lexical_units > 0


@dataclass(frozen=True)
class WordStage(SettingsGroup):
    """The first stage: linear scores from the words within `radius`, and from sparse features."""

    radius: int = 3
    templates: tuple[str, ...] = ()
    most_weights: int = 32_000_000
    feature_dropout: float = 0.0
    exit_gate: bool = False

    def validate(self) -> None:
        for template in self.templates:
            parse_template(template)
        check(
            len(self.templates) <= MAX_TEMPLATES, f"there may be at most {MAX_TEMPLATES} templates"
        )
        if self.exit_gate:
            check(
                self.radius == 0 and not self.templates,
                "exit_gate needs a radius of 0 and no templates",
            )


@dataclass(frozen=True)
class WindowStage(SettingsGroup):
    """The second stage: hidden layers over a few words.

    This stage and the later ones score only the words whose best tag so far leads by less than
    `margin`. With None, they score every word.
    """

    margin: float | None = None
    radius: int = 1
    layers: tuple[Layer, ...] = (Layer("l2", 16, 8),)

    def validate(self) -> None:
        check(len(self.layers) > 0, "layers must hold at least one layer")


@dataclass(frozen=True)
class ContextStage(WindowStage):
    """Hidden layers over a wider window, the window stage's units and the sentence's mean."""

    margin: float | None = 1.0
    radius: int = 3
    layers: tuple[Layer, ...] = (Layer("relu", 80),)
    hidden_radius: int = 0


@dataclass(frozen=True)
class SentenceStage(SettingsGroup):
    """Blocks of gated scans over the whole sentence, one for each of `hidden_units`."""

    margin: float | None = None
    window_margin: float | None = None  # The window stage's margin when this stage follows it.
    units: int = 64
    scan_units: int = 32
    hidden_units: tuple[int, ...] = (128, 128)
    dropout: float = 0.0

    def validate(self) -> None:
        check(
            0 < len(self.hidden_units) <= MAX_SCAN_BLOCKS,
            f"hidden_units must list 1 to {MAX_SCAN_BLOCKS} blocks",
        )
        sizes = (self.units, self.scan_units, *self.hidden_units)
        check(
            all(size > 0 and size % _native.LANES == 0 for size in sizes),
            f"the sentence stage's units must be multiples of {_native.LANES}",
        )


@dataclass(frozen=True)
class Stages(SettingsGroup):
    """The stages that score tags. The last two are optional."""

    word: WordStage = field(default_factory=WordStage)
    window: WindowStage = field(default_factory=WindowStage)
    context: ContextStage | None = None
    sentence: SentenceStage | None = None

    def cascades(self) -> dict[str, Cascade]:
        """Return the cascade of each effort. Without a sentence stage, there is only "fast"."""
        cascades: dict[str, Cascade] = {"fast": {"word": None, "window": self.window.margin}}
        if self.context:
            cascades["fast"]["context"] = self.context.margin
        if self.sentence:
            cascades["accurate"] = {
                "word": None,
                "window": self.sentence.window_margin,
                "sentence": self.sentence.margin,
            }
        return cascades

    @property
    def has_word_exit(self) -> bool:
        """Whether a word can be decided by the word stage alone, at any effort."""
        return any(cascade["window"] is not None for cascade in self.cascades().values())


@dataclass(frozen=True)
class Head(SettingsGroup):
    """The layer that chooses features, and the tags of a set too big for the stages."""

    radius: int = 3
    units: int = 96
    dropout: float = 0.0

    def validate(self) -> None:
        self.check_positive("units")


@dataclass(frozen=True)
class Optimiser(SettingsGroup):
    """The update rule, its learning rates and its regularization."""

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
class Settings(SettingsGroup):
    """All the settings of a training run. docs/training.md explains each one.

    Settings are immutable. Start from a preset: `PRESETS["default"].changed({"epochs": 20})`.
    """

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
        if self.stages.word.exit_gate or self.stages.context or self.stages.sentence:
            check(
                self.word.has_layers,
                "exit_gate and the context and sentence stages need word.lexical_units",
            )


def parse_template(template: str) -> list[tuple[int, int]]:
    """Return the attribute index and the offset of each part of a template: "tag@-1 lower@0"."""
    parts = []
    for part in template.split():
        match = re.fullmatch(r"(\w+)@([-+]?[0-9])", part)
        if not match:
            raise HinshiError(f"a template's part must look like lower@-1, not {part!r}")
        attribute = match[1]
        offset = int(match[2])
        check_choice("a template's attribute", attribute, _native.ATTRIBUTES)
        # Tagging runs from left to right, so only earlier words have a tag.
        max_offset = -1 if attribute == "tag" else _native.MAX_REACH
        check(-_native.MAX_REACH <= offset <= max_offset, f"{part} is out of reach")
        parts.append((_native.ATTRIBUTES.index(attribute), offset))
    check(
        1 <= len(parts) <= MAX_TEMPLATE_PARTS,
        f"a template must have 1 to {MAX_TEMPLATE_PARTS} parts, but {template!r} has {len(parts)}",
    )
    return parts
