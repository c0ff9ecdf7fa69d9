"""Choosing among the readings of TEI's <app>: its <lem>, or else its first <rdg>."""

from __future__ import annotations

from typing import NamedTuple

READINGS = ("lem", "rdg", "rdggrp")


def plain_name(tag: str) -> str:
    """In lower case, and without a prefix."""
    return tag.rpartition(":")[2].lower()


class Tag(NamedTuple):
    tag: str
    attributes: dict[str, str] | None  # None in an end tag.
    is_chosen: bool = False


class Apparatus:
    """Records the rest of an open <app>, with any others inside it."""

    def __init__(self) -> None:
        self.events: list[Tag | str] = []
        self.length = 0  # Of the text among them.
        # For each open <app>, the index of its first <lem> and of its first <rdg>.
        self._readings: list[dict[str, int]] = [{}]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = plain_name(tag)
        if name == "app":
            self._readings.append({})
        elif name in ("lem", "rdg"):
            self._readings[-1].setdefault(name, len(self.events))
        self.events.append(Tag(tag, attributes))

    def data(self, text: str) -> None:
        self.events.append(text)
        self.length += len(text)

    def end(self, tag: str) -> bool:
        """Whether the outermost <app> ends here."""
        self.events.append(Tag(tag, None))
        if plain_name(tag) == "app":
            first = self._readings.pop()
            if first.keys() == {"rdg"} and isinstance(reading := self.events[first["rdg"]], Tag):
                self.events[first["rdg"]] = reading._replace(is_chosen=True)
        return not self._readings
