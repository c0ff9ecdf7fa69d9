"""A language's dictionary, which has a row of form, lemma, UPOS and features for each reading."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import read_lines, writing


class Reading(NamedTuple):
    form: str
    lemma: str
    upos: str
    feats: str


# Maps each form, in lower case, to its readings.
ReadingsByForm = dict[str, list[Reading]]


def read_readings(path: Path) -> Iterator[Reading]:
    return (Reading(*line.split("\t")) for line in read_lines(path) if line)


def write_readings(readings: Iterable[Reading], path: Path) -> None:
    """Write each distinct reading once, in the given order."""
    lines = ["\t".join(reading) + "\n" for reading in dict.fromkeys(readings)]
    with writing(path) as write:
        write("".join(lines).encode())


def index_by_form(readings: Iterable[Reading]) -> ReadingsByForm:
    index = defaultdict(list)
    for reading in readings:
        index[reading.form.lower()].append(reading)
    return dict(index)


def mark_copula(readings: list[Reading], copula: str) -> list[Reading]:
    """Make the copula an auxiliary in the forms that it shares with another verb.

    The tag then tells the two apart: Spanish "fuimos" has the lemma "ser" as AUX, and "ir" as VERB.
    """
    other_verbs = {
        (reading.form, reading.feats)
        for reading in readings
        if reading.upos == "VERB" and reading.lemma != copula
    }
    marked = []
    for reading in readings:
        if reading.lemma == copula and (reading.form, reading.feats) in other_verbs:
            reading = reading._replace(upos="AUX")
        marked.append(reading)
    return marked
