"""Making names unique by numbering them, for columns, fields and ids."""

from __future__ import annotations

from collections.abc import Iterable


class UniqueNames:
    """Hands out names, and numbers those that were used before: text, text_2, text_3."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._use_counts = dict.fromkeys(taken, 1)

    def add(self, name: str) -> str:
        """Return the name, with a number if it needs one, and remember the result as taken."""
        unique = name
        while unique in self._use_counts:
            self._use_counts[name] += 1
            unique = f"{name}_{self._use_counts[name]}"
        self._use_counts[unique] = 1
        return unique


def unique_name(name: str, taken: Iterable[str]) -> str:
    """Return the name, with a number if it is among those that are taken."""
    return UniqueNames(taken).add(name)


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the names that repeat an earlier one, or that are taken."""
    numbering = UniqueNames(taken)
    return [numbering.add(name) for name in names]
