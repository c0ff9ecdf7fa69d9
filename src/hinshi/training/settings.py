"""All that decides how a model is built and trained. docs/training.md explains each setting."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any

from hinshi import _native
from hinshi.errors import HinshiError, InputError
from hinshi.files import FilePath, read_text

BLOCKS = ("embeddings", "tags", "supertags", "neighbours")
SPELLING_ATTRIBUTES = _native.ATTRIBUTES[: _native.ATTRIBUTES.index("ambiguity")]
WIDEST = 4096


@dataclass(frozen=True)
class Layer:
    """`units` hidden units, each of which pools `group` linear outputs of the layer below."""

    pooling: str
    units: int
    group: int = 1
    dropout: float = 0.0

    def __post_init__(self) -> None:
        _check_numbers(self)
        _check_choice("pooling", self.pooling, ("l2", "maxout", "relu"))
        _check(0 < self.width <= WIDEST, f"a layer's units times group must be 1 to {WIDEST}")

    @property
    def width(self) -> int:
        return self.units * self.group


@dataclass(frozen=True)
class Settings:
    # What is known of a word
    blocks: tuple[str, ...] = BLOCKS
    smoothing: float = 0.5
    most_words: int = 100_000
    learned: tuple[str, ...] = ()
    least_count: int = 2
    word_values: int = 0
    rare_values: int = 0
    spelling_values: int = 0
    vector_units: int = 0
    mix_units: int = 0
    direct_words: int = 0

    # The linear part
    templates: tuple[str, ...] = ()
    linear_radius: int = 3

    # The hidden layers
    window_radius: int = 1
    layers: tuple[Layer, ...] = field(default_factory=lambda: (Layer("l2", 16, 8),))
    first_margin: float | None = None
    support: bool = False
    second_layers: tuple[Layer, ...] = ()
    second_margin: float = 1.5
    hidden_radius: int = 4
    values_radius: int = 1

    # Noise
    input_dropout: float = 0.0
    row_dropout: float = 0.0
    feature_dropout: float = 0.0
    word_dropout: float = 0.0
    recasing: float = 0.0

    # Learning
    loss: str = "hinge"
    optimiser: str = "ftrl"
    rate: float = 0.02
    sparse_rate: float = 0.1
    beta: float = 1.0
    l1: float = 0.0
    l2: float = 0.0
    epochs: int = 8
    batch_words: int = 256

    def __post_init__(self) -> None:
        _check_numbers(self)
        for name in ("blocks", "learned", "templates", "layers", "second_layers"):
            value = getattr(self, name)
            _check(isinstance(value, list | tuple), f"{name} must be a list")
            object.__setattr__(self, name, tuple(map(_layer, value) if "layers" in name else value))
        _check_choice("loss", self.loss, ("hinge", "softmax"))
        _check_choice("optimiser", self.optimiser, ("ftrl", "adam", "soap"))
        for block in self.blocks:
            _check_choice("blocks", block, BLOCKS)
        for attribute in self.learned:
            _check_choice("learned", attribute, SPELLING_ATTRIBUTES)
        for template in self.templates:
            parse_template(template)
        for name in ("most_words", "rate", "sparse_rate", "beta", "epochs", "batch_words"):
            _check(getattr(self, name) > 0, f"{name} must be above 0")
        _check(len(self.layers) > 0, "layers must hold at least one layer")
        _check(len(self.templates) <= 256, "there may be at most 256 templates")
        sizes = (self.word_values, self.spelling_values, self.mix_units)
        _check(
            all(sizes) or not any(sizes),
            "word_values, spelling_values and mix_units must all be 0, or all be above 0",
        )
        _check(max(*sizes, self.vector_units) <= 1024, "a word may have up to 1024 values or units")
        _check(
            not self.rare_values
            or (self.rare_values < self.word_values and "lower" in self.learned),
            "rare_values must be below word_values, and needs learned rows for lower",
        )
        for name in ("second_layers", "direct_words"):
            _check(self.has_word_layers or not getattr(self, name), f"{name} needs word_values")
        _check(isinstance(self.support, bool), "support must be true or false")
        _check(
            not self.support
            or (self.has_word_layers and not (self.linear_radius or self.templates)),
            "support needs word_values, a linear_radius of 0 and no templates",
        )

    @property
    def has_word_layers(self) -> bool:
        """Without them, a word's input goes straight to layer 1, as in the paper."""
        return self.word_values > 0

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        """These settings with some replaced, by values as JSON holds them."""
        names = [each.name for each in fields(self)]
        for name in changes:
            hint = "".join(f"; did you mean {m}?" for m in get_close_matches(name, names, 1))
            _check(name in names, f"there is no setting {name!r}{hint}")
        return replace(self, **changes)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"


def with_changes(
    start: Settings, changes: Settings | Mapping[str, Any] | FilePath | None
) -> Settings:
    """`changes` may be whole settings, some of them, or a JSON file with some of them."""
    if isinstance(changes, Settings):
        return changes
    if changes is None or isinstance(changes, Mapping):
        return start.changed(changes or {})
    text = "".join(read_text(changes))
    try:
        values = json.loads(text)
        _check(isinstance(values, dict), 'expected a JSON object, such as {"epochs": 20}')
        return start.changed(values)
    except json.JSONDecodeError as error:
        raise InputError(changes, error.lineno, f"this is not JSON: {error.msg}") from None
    except HinshiError as error:
        raise InputError(changes, None, str(error)) from None


def parse_template(template: str) -> list[tuple[int, int]]:
    """The (attribute, offset) parts of a template such as "tag@-1 lower@0"."""
    parts = []
    for part in str(template).split():
        match = re.fullmatch(r"(\w+)@([-+]?[0-9])", part)
        if not match:
            raise HinshiError(f"a template's part must look like lower@-1, not {part!r}")
        _check_choice("a template's attribute", match[1], _native.ATTRIBUTES)
        last = -1 if match[1] == "tag" else _native.LONGEST_REACH
        _check(-_native.LONGEST_REACH <= int(match[2]) <= last, f"{part} is out of reach")
        parts.append((_native.ATTRIBUTES.index(match[1]), int(match[2])))
    _check(1 <= len(parts) <= 3, f"a template has one to three parts, unlike {template!r}")
    return parts


def _layer(value: Any) -> Layer:
    try:
        return value if isinstance(value, Layer) else Layer(**value)
    except TypeError:
        example = '{"pooling": "l2", "units": 16, "group": 8}'
        raise HinshiError(f"a layer must look like {example}, not {value!r}") from None


def _check_numbers(settings: Layer | Settings) -> None:
    for each in fields(settings):
        name, value = each.name, getattr(settings, each.name)
        if each.type not in ("int", "float") and (each.type != "float | None" or value is None):
            continue
        is_whole = each.type == "int"
        _check(
            isinstance(value, int if is_whole else int | float)
            and not isinstance(value, bool)
            and 0 <= value < 1e9,
            f"{name} must be a {'whole ' * is_whole}number from 0 to a billion, not {value!r:.40}",
        )
        _check(value < 1 or not name.endswith(("dropout", "recasing")), f"{name} must be below 1")
        reach = _native.LONGEST_REACH
        _check(value <= reach or not name.endswith("radius"), f"{name} must be at most {reach}")


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    _check(value in choices, f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _check(holds: bool, fault: str) -> None:
    if not holds:
        raise HinshiError(fault)
