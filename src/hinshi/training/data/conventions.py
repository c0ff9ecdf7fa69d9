"""Where files follow different conventions, those of the first one win."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from hinshi.formats import Sentence
from hinshi.tokens import TAGSETS
from hinshi.training.data.treebanks import columns_of, files_of

# A label is foreign to the first file if, at the later file's rate, it would have been there this
# often, and is there a tenth as often or less. Another subject does not shift the odds so far.
LEAST_EXPECTED, MOST_SHARE = 10, 0.1
LEAST_USES = 5

Word = tuple[str | None, ...]  # its form, then a tag for each column
Habit = tuple[str, Hashable, Hashable]  # a column, a kind of word, and what it gets there
Habits = dict[tuple[str, Hashable], Counter[Hashable]]


def in_first_conventions(
    sentences: list[Sentence], report: Callable[[str], None]
) -> list[Sentence]:
    """Leaves out the labels that a later file often gives and the first plainly does not."""
    first, *others = files_of(sentences)
    kept, usual = list(first), _count(first) if others else {}
    for file in others:
        foreign = set(_foreign(_count(file), usual))
        blanked: Counter[str] = Counter()
        kept += (_without(sentence, foreign, blanked) for sentence in file)
        if blanked:
            counts = " and ".join(f"{n:,} {column.upper()}" for column, n in blanked.items())
            report(
                f"{file[0].source} follows other conventions than {first[0].source} in places, "
                f"so {counts} labels of it are left out."
            )
    return kept


def _words(sentence: Sentence) -> Iterator[Word]:
    return zip(sentence.forms, *columns_of(sentence), strict=True)


def _habits(word: Word) -> Iterator[Habit]:
    form, upos, xpos, feats = word
    for column, tag in zip(TAGSETS, (upos, xpos, feats), strict=True):
        if tag:
            yield column, (form, upos if column == "feats" else None), tag
    if feats:  # Which features a part of speech has at all, such as a gender for names.
        yield "feats", upos, frozenset(each.partition("=")[0] for each in feats.split("|"))


def _count(file: Iterable[Sentence]) -> Habits:
    counts: Habits = defaultdict(Counter)
    for word, times in Counter(word for sentence in file for word in _words(sentence)).items():
        for column, kind, label in _habits(word):
            counts[column, kind][label] += times
    return counts


def _foreign(later: Habits, usual: Habits) -> Iterator[Habit]:
    for key in later.keys() & usual.keys():
        scale = usual[key].total() / later[key].total()
        for label, uses in later[key].items():
            expected = uses * scale
            is_judged = uses >= LEAST_USES and expected >= LEAST_EXPECTED
            if is_judged and usual[key][label] <= MOST_SHARE * expected:
                yield (*key, label)


def _without(sentence: Sentence, foreign: set[Habit], blanked: Counter[str]) -> Sentence:
    changes: dict[str, Any] = {}
    for at, word in enumerate(_words(sentence) if foreign else ()):
        columns = {habit[0] for habit in _habits(word) if habit in foreign}
        if "upos" in columns and word[-1]:  # Features go with the part of speech.
            columns.add("feats")
        for column in sorted(columns):
            changes.setdefault(column, list(getattr(sentence, column)))[at] = None
            blanked[column] += 1
    return replace(sentence, **changes) if changes else sentence
