"""Choosing among the variant readings in TEI's <app>: its <lem>, or else its first <rdg>."""

from __future__ import annotations

from typing import NamedTuple

READING_ELEMENTS = ("lem", "rdg", "rdggrp")


def local_name(tag: str) -> str:
    """Return an element's name in lower case, without its namespace prefix."""
    return tag.rpartition(":")[2].lower()


class StartEvent(NamedTuple):
    tag: str
    attributes: dict[str, str]
    is_chosen: bool = False  # Whether this is a <rdg> that stands in for a missing <lem>.


class EndEvent(NamedTuple):
    tag: str


class ApparatusRecorder:
    """Records the parser's events to the end of an <app>, when it is known which reading to tag."""

    def __init__(self) -> None:
        self.events: list[StartEvent | EndEvent | str] = []
        self.text_length = 0
        # For each open <app>, which may be nested: the index of its first <lem> and first <rdg>.
        self._first_readings: list[dict[str, int]] = [{}]

    @property
    def is_complete(self) -> bool:
        return not self._first_readings

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = local_name(tag)
        if name == "app":
            self._first_readings.append({})
        elif name in ("lem", "rdg"):
            self._first_readings[-1].setdefault(name, len(self.events))
        self.events.append(StartEvent(tag, attributes))

    def data(self, text: str) -> None:
        self.events.append(text)
        self.text_length += len(text)

    def end(self, tag: str) -> None:
        self.events.append(EndEvent(tag))
        if local_name(tag) != "app":
            return
        first = self._first_readings.pop()
        if "rdg" in first and "lem" not in first:
            reading = self.events[first["rdg"]]
            assert isinstance(reading, StartEvent)
            self.events[first["rdg"]] = reading._replace(is_chosen=True)
