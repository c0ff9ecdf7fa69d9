"""The base class of settings groups, which check their values and take changes from JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches
from functools import cache
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from hinshi import _native
from hinshi.errors import HinshiError

GroupT = TypeVar("GroupT", bound="SettingsGroup")

MAX_UNITS = 4096
MAX_NUMBER = 10**9
# The last word of a setting's name decides its range.
MAX_BY_LAST_WORD = {"radius": _native.MAX_REACH, "units": MAX_UNITS}
FRACTION_LAST_WORDS = ("dropout", "recasing", "share")

_field_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)


@dataclass(frozen=True)
class SettingsGroup:
    """An immutable group of settings. Each value is checked against its field's annotation."""

    def __post_init__(self) -> None:
        for name, field_type in _field_types(type(self)).items():
            value = _convert(name, getattr(self, name), field_type)
            object.__setattr__(self, name, value)  # A frozen dataclass forbids plain assignment.
        self.validate()

    def validate(self) -> None:
        """Check the rules that the annotations cannot express. Subclasses override this."""

    def check_positive(self, *names: str) -> None:
        for name in names:
            check(getattr(self, name) > 0, f"{name} must be above 0")

    def changed(self: GroupT, changes: Mapping[str, Any]) -> GroupT:
        """Return a copy with some settings replaced.

        Names may be nested, `{"word": {"blocks": []}}`, or dotted, `{"word.blocks": []}`.
        """
        values: dict[str, Any] = {}
        for path, value in flatten(changes).items():
            name, _, inner_path = path.partition(".")
            if name not in _field_types(type(self)):
                raise HinshiError(f"there is no setting {path!r}{self._suggestion(path)}")
            if not inner_path:
                values[name] = value
            elif isinstance(values.get(name), dict):
                values[name] = values[name] | {inner_path: value}
            else:
                values[name] = {inner_path: value}

        for name, value in values.items():
            current = getattr(self, name)
            if isinstance(value, dict) and isinstance(current, SettingsGroup):
                values[name] = current.changed(value)
        return replace(self, **values)

    def to_flat_dict(self) -> dict[str, Any]:
        """Return every setting under its dotted name, such as "stages.window.margin"."""
        return flatten(asdict(self))

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def _suggestion(self, wrong_name: str) -> str:
        last_parts = {path: path.rpartition(".")[2] for path in self.to_flat_dict()}
        closest = get_close_matches(wrong_name, last_parts.values(), n=1)
        paths = [path for path, last_part in last_parts.items() if last_part in closest]
        return f"; did you mean {' or '.join(paths)}?" if paths else ""


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Turn `{"a": {"b": 1}}` into `{"a.b": 1}`. An empty group stays, as an empty dictionary."""
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        path = f"{prefix}{name}"
        if not isinstance(value, Mapping):
            flat[path] = value
        elif value:
            flat |= flatten(value, f"{path}.")
        else:
            flat[path] = {}
    return flat


def check(condition: bool, message: str) -> None:
    if not condition:
        raise HinshiError(message)


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    check(value in choices, f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _convert(name: str, value: Any, field_type: Any) -> Any:
    """Check a value, and return it as the type of its field."""
    arguments = get_args(field_type)
    if NoneType in arguments:  # As in `float | None`.
        return None if value is None else _convert(name, value, arguments[0])
    if get_origin(field_type) is tuple:
        check(isinstance(value, list | tuple), f"{name} must be a list")
        return tuple(_convert(name, item, arguments[0]) for item in value)
    if issubclass(field_type, SettingsGroup):
        return _convert_group(name, value, field_type)
    if field_type is bool:
        check(isinstance(value, bool), f"{name} must be true or false")
        return value
    if field_type is str:
        check(isinstance(value, str), f"{name} must be text")
        return value
    return _convert_number(name, value, field_type)


def _convert_group(name: str, value: Any, group_type: type[GroupT]) -> GroupT:
    if isinstance(value, group_type):
        return value
    defaults = group_type()
    if not isinstance(value, Mapping):
        example = dict(list(asdict(defaults).items())[:2])
        raise HinshiError(f"{name} takes an object like {json.dumps(example)}, not {value!r}")
    return defaults.changed(value)


def _convert_number(name: str, value: Any, number_type: type[int] | type[float]) -> float:
    last_word = name.rpartition("_")[2]
    maximum = MAX_BY_LAST_WORD.get(last_word, MAX_NUMBER)
    is_number = isinstance(value, (int, number_type)) and not isinstance(value, bool)
    kind = "whole number" if number_type is int else "number"
    check(
        is_number and 0 <= value <= maximum,
        f"{name} must be a {kind} from 0 to {maximum:,}, not {value!r:.40}",
    )
    if last_word in FRACTION_LAST_WORDS:
        check(value < 1, f"{name} must be below 1")
    return number_type(value)
