"""Reconciling treebanks that follow different conventions. Those of the first file win."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from hinshi.formats import Sentence
from hinshi.training.data.treebanks import group_by_file, tag_columns
from hinshi.training.reporting import Report

# A label conflicts with the first file if it is far rarer there than in a later file. At the later
# file's rate, the first file must be expected to have it at least `MIN_EXPECTED_COUNT` times, and
# must have at most `MAX_OBSERVED_FRACTION` of that. A change of topic does not shift rates so far.
MIN_EXPECTED_COUNT = 10
MAX_OBSERVED_FRACTION = 0.1
MIN_LATER_COUNT = 5


class _TaggedWord(NamedTuple):
    form: str
    upos: str | None
    xpos: str | None
    feats: str | None


class _Choice(NamedTuple):
    """A decision that annotators made, such as: in the column "upos", "su" gets PRON."""

    column: str
    subject: Hashable
    label: Hashable


# For each column and subject, how often each label was chosen.
_LabelCounts = dict[tuple[str, Hashable], Counter[Hashable]]


def in_first_conventions(sentences: list[Sentence], report: Report) -> list[Sentence]:
    """Remove the labels that a later file often gives and the first file clearly avoids."""
    first_file, *later_files = group_by_file(sentences)
    kept = list(first_file)
    if not later_files:
        return kept
    first_counts = _count_labels(first_file)
    for file in later_files:
        conflicts = _find_conflicts(_count_labels(file), first_counts)
        if not conflicts:
            kept += file
            continue
        removed: Counter[str] = Counter()
        kept += [_remove_conflicts(sentence, conflicts, removed) for sentence in file]
        counts = " and ".join(f"{count:,} {column.upper()}" for column, count in removed.items())
        report(
            f"{file[0].source} partly follows other conventions than {first_file[0].source}, "
            f"so {counts} labels in it are left out."
        )
    return kept


def _tagged_words(sentence: Sentence) -> Iterator[_TaggedWord]:
    return map(_TaggedWord, sentence.forms, *tag_columns(sentence))


def _choices(word: _TaggedWord) -> Iterator[_Choice]:
    if word.upos:
        yield _Choice("upos", word.form, word.upos)
    if word.xpos:
        yield _Choice("xpos", word.form, word.xpos)
    if word.feats:
        yield _Choice("feats", (word.form, word.upos), word.feats)
        # Treebanks also differ in which features a part of speech has, such as gender for names.
        names = frozenset(feature.partition("=")[0] for feature in word.feats.split("|"))
        yield _Choice("feats", word.upos, names)


def _count_labels(file: Iterable[Sentence]) -> _LabelCounts:
    word_counts = Counter(word for sentence in file for word in _tagged_words(sentence))
    counts: _LabelCounts = defaultdict(Counter)
    for word, count in word_counts.items():
        for column, subject, label in _choices(word):
            counts[column, subject][label] += count
    return counts


def _find_conflicts(later_counts: _LabelCounts, first_counts: _LabelCounts) -> set[_Choice]:
    conflicts = set()
    for column, subject in later_counts.keys() & first_counts.keys():
        first = first_counts[column, subject]
        later = later_counts[column, subject]
        scale = first.total() / later.total()
        for label, count in later.items():
            expected = count * scale
            has_evidence = count >= MIN_LATER_COUNT and expected >= MIN_EXPECTED_COUNT
            if has_evidence and first[label] <= MAX_OBSERVED_FRACTION * expected:
                conflicts.add(_Choice(column, subject, label))
    return conflicts


def _remove_conflicts(
    sentence: Sentence, conflicts: set[_Choice], removed: Counter[str]
) -> Sentence:
    """Return the sentence without conflicting labels, and count those in `removed` by column."""
    changed_columns: dict[str, Any] = {}
    for index, word in enumerate(_tagged_words(sentence)):
        columns = {choice.column for choice in _choices(word) if choice in conflicts}
        if "upos" in columns and word.feats:  # Features depend on the part of speech.
            columns.add("feats")
        for column in sorted(columns):
            if column not in changed_columns:
                changed_columns[column] = list(getattr(sentence, column))
            changed_columns[column][index] = None
            removed[column] += 1
    return replace(sentence, **changed_columns) if changed_columns else sentence
