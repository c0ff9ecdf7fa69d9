"""A language's dictionary: a row of form, lemma, UPOS and features for each reading."""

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


# The readings of each form, in lower case.
Dictionary = dict[str, list[Reading]]


def read_readings(path: Path) -> Iterator[Reading]:
    return (Reading(*line.split("\t")) for line in read_lines(path) if line)


def write_readings(readings: Iterable[Reading], path: Path) -> None:
    with writing(path) as write:
        write("".join("\t".join(each) + "\n" for each in dict.fromkeys(readings)).encode())


def by_form(readings: Iterable[Reading]) -> Dictionary:
    dictionary = defaultdict(list)
    for reading in readings:
        dictionary[reading.form.lower()].append(reading)
    return dict(dictionary)


def with_copula(readings: list[Reading], copula: str) -> list[Reading]:
    """Makes the copula an auxiliary in the forms that it shares with another verb.

    Then "fuimos" has the lemma "ser" as an auxiliary, and "ir" as a verb.
    """
    others = {(each.form, each.upos, each.feats) for each in readings if each.lemma != copula}
    return [
        each._replace(upos="AUX")
        if each.lemma == copula and (each.form, "VERB", each.feats) in others
        else each
        for each in readings
    ]
