"""Groups of settings that check themselves, and take changes as JSON holds them."""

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

SomeGroup = TypeVar("SomeGroup", bound="Group")

# The largest value of a setting, by the end of its name.
LIMITS = {"radius": _native.MAX_REACH, "units": 4096}
SHARES = ("dropout", "recasing", "share")


@dataclass(frozen=True)
class Group:
    def __post_init__(self) -> None:
        for name, kind in _kinds(type(self)).items():
            object.__setattr__(self, name, _checked(name, getattr(self, name), kind))
        self.validate()

    def validate(self) -> None:
        """Checks what the types alone do not say."""

    def check_positive(self, *names: str) -> None:
        for name in names:
            check(getattr(self, name) > 0, f"{name} must be above 0")

    def changed(self: SomeGroup, changes: Mapping[str, Any]) -> SomeGroup:
        """With some settings replaced: `{"word": {"blocks": []}}`, or `{"word.blocks": []}`."""
        values: dict[str, Any] = {}
        for path, value in flattened(changes).items():
            name, _, rest = path.partition(".")
            if name not in _kinds(type(self)):
                raise HinshiError(f"there is no setting {path!r}{self._hint(path)}")
            inner = values.get(name)
            values[name] = (
                (inner if isinstance(inner, dict) else {}) | {rest: value} if rest else value
            )
        for name, value in values.items():
            if isinstance(value, dict) and isinstance(group := getattr(self, name), Group):
                values[name] = group.changed(value)
        return replace(self, **values)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def _hint(self, wrong: str) -> str:
        paths = list(flattened(asdict(self)))
        close = get_close_matches(wrong, [path.rpartition(".")[2] for path in paths], 1)
        meant = [path for path in paths if path.rpartition(".")[2] in close]
        return f"; did you mean {' or '.join(meant)}?" if meant else ""


def flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Each setting under its whole name, such as "stages.window.margin"."""
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        if isinstance(value, Mapping):
            flat |= flattened(value, f"{prefix}{name}.") or {f"{prefix}{name}": {}}
        else:
            flat[f"{prefix}{name}"] = value
    return flat


def check(holds: bool, fault: str) -> None:
    if not holds:
        raise HinshiError(fault)


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    check(value in choices, f"{name} must be one of {', '.join(choices)}, not {value!r}")


_kinds: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _checked(name: str, value: Any, kind: Any) -> Any:
    """`value` as the type that its field is annotated with."""
    if NoneType in get_args(kind):
        return value if value is None else _checked(name, value, get_args(kind)[0])
    if get_origin(kind) is tuple:
        check(isinstance(value, list | tuple), f"{name} must be a list")
        return tuple(_checked(name, item, get_args(kind)[0]) for item in value)
    if issubclass(kind, Group):
        if isinstance(value, kind):
            return value
        example = json.dumps(dict(list(asdict(kind()).items())[:2]))
        check(isinstance(value, Mapping), f"{name} takes an object like {example}, not {value!r}")
        return kind().changed(value)
    if kind in (bool, str):
        check(
            isinstance(value, kind), f"{name} must be {'text' if kind is str else 'true or false'}"
        )
        return value
    most = LIMITS.get(name.rpartition("_")[2], 10**9)
    check(
        isinstance(value, int | kind) and not isinstance(value, bool) and 0 <= value <= most,
        f"{name} must be a {'whole ' * (kind is int)}number from 0 to {most:,}, not {value!r:.40}",
    )
    check(value < 1 or not name.endswith(SHARES), f"{name} must be below 1")
    return kind(value)
