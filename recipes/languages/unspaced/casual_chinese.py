"""Chinese sentences as people type them. Otherwise a model takes any last word for a stop."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from random import Random

from recipes.languages.silver import likeliest
from recipes.languages.typed_text import EMOJI
from recipes.languages.unspaced.build import Rows

USES_OF_INTERJECTION = 30
LATIN_FRACTION = 0.04
# Of the casual sentences:
NO_FINAL_STOP = 0.8
WITH_EMOJI = 0.1
NARROW_MARKS = 0.2

NARROW = {"，": ",", "。": ".", "？": "?", "！": "!"}


def greetings(sentences: list[Rows], interjections: list[str], random: Random) -> list[Rows]:
    """Short sentences with an interjection before them. The treebank has none."""
    short = [rows for rows in sentences if len(rows) < 12]
    made = []
    for form in interjections * USES_OF_INTERJECTION:
        comma = [("，", "PUNCT", "_", "_")] if random.random() < 0.6 else []
        made.append([(form, "INTJ", "_", "_"), *comma, *random.choice(short)])
    return made


def with_latin_names(sentences: list[Rows], random: Random) -> list[Rows]:
    """Adds copies with a word in Latin letters for a noun or name. The treebank tags those X."""
    latin = sorted({row for rows in sentences for row in rows if row[1] == "X"})
    copies = []
    for rows in random.sample(sentences, int(LATIN_FRACTION * len(sentences))):
        nouns = [index for index, row in enumerate(rows) if row[1] in ("NOUN", "PROPN")]
        if nouns and latin:
            index = random.choice(nouns)
            copies.append([*rows[:index], random.choice(latin), *rows[index + 1 :]])
    return sentences + copies


def as_typed(
    sentences: Iterable[Rows], probability: float, interjections: Collection[str]
) -> Iterator[Rows]:
    random = Random(0)
    for rows in sentences:
        # A teacher that has only met whole sentences makes this mistake itself.
        if any(row[0].isalnum() and likeliest(row[1]) == "PUNCT" for row in rows):
            continue
        rows = _with_interjections_marked(rows, interjections)
        yield _casual(rows, random) if random.random() < probability else rows


def _with_interjections_marked(rows: Rows, interjections: Collection[str]) -> Rows:
    """A listed word is one at the start, or where it stands between marks."""
    marked = list(rows)
    for index, (form, *_) in enumerate(rows):
        if form in interjections:
            neighbours = [*rows[index - 1 : index], *rows[index + 1 : index + 2]]
            if index == 0 or all(row[0] in NARROW for row in neighbours):
                marked[index] = (form, "INTJ", "_", "_")
    return marked


def _casual(rows: Rows, random: Random) -> Rows:
    if len(rows) > 1 and rows[-1][0] in NARROW and random.random() < NO_FINAL_STOP:
        rows = rows[:-1]
    if random.random() < NARROW_MARKS:
        rows = [(NARROW[row[0]], "PUNCT", "_", "_") if row[0] in NARROW else row for row in rows]
    if random.random() < WITH_EMOJI:
        rows = [*rows, (random.choice(EMOJI), "SYM", "_", "_")]
    return rows
