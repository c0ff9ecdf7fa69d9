"""Interpreting the cells of tagged files, and deciding which tag set a column holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from sys import intern

from hinshi import glossary
from hinshi.formats.sentence import Sentence

UPOS = frozenset(glossary.UPOS)
UPOS_OR_NONE = UPOS | {None}
# A bundle such as Number=Plur|Person=3. SpaceAfter=No and POS=NN look similar, but are not one.
FEATURES = re.compile(r"(?!Spaces?After=)((?!POS=)[A-Z][\w\[\]]*=[A-Z0-9][\w,]*(\||$))+")
MIN_FEATURES_FRACTION = 0.9
SAMPLE_WORDS = 5000  # A file's columns are identified from this many words at its start.


def cell_value(cell: str) -> str | None:
    """Return the stripped cell, or None if it is empty or "_"."""
    cell = cell.strip()
    if not cell or cell == "_":
        return None
    return intern(cell)


class CellValues(dict[str, str | None]):
    """A cache of `cell_value`, for columns in which most cells are repeats."""

    def __missing__(self, cell: str) -> str | None:
        value = cell_value(cell)
        self[cell] = value
        return value


def fraction(conditions: Iterable[object]) -> float:
    """Return the fraction of the conditions that are true, or 0 if there are none."""
    results = [bool(condition) for condition in conditions]
    return results.count(True) / max(len(results), 1)


def are_features(values: Iterable[str]) -> bool:
    """Return whether nearly all the values are bundles of morphological features."""
    return fraction(FEATURES.fullmatch(value) for value in values) > MIN_FEATURES_FRACTION


def has_tags(sentence: Sentence) -> bool:
    """Return whether any word has a UPOS tag, an XPOS tag or features."""
    return any(sentence.upos) or any(sentence.xpos) or not {None, "_"}.issuperset(sentence.feats)


def could_be_lemma(form: str, value: str) -> bool:
    """Return whether the value starts with the word's first letter, as nearly all lemmas do."""
    return form[:1].casefold() == value[:1].casefold()


def single_tag_sentence(
    forms: list[str], tags: list[str | None], source: str, line: int
) -> Sentence:
    """Make a sentence with one tag for each word. The tags are XPOS until `assign_tagset`."""
    return Sentence(forms, upos=[None] * len(forms), xpos=tags, source=source, line=line)


def peek_sample(sentences: Iterable[Sentence]) -> tuple[list[Sentence], Iterator[Sentence]]:
    """Return the first sentences, with `SAMPLE_WORDS` tagged words, and an iterator over all."""
    rest = iter(sentences)
    sample = []
    word_count = 0
    for sentence in rest:
        sample.append(sentence)
        if has_tags(sentence):
            word_count += len(sentence.forms)
        if word_count >= SAMPLE_WORDS:
            break
    return sample, chain(sample, rest)


def assign_tagset(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Move the tags that were read as XPOS to UPOS or the features, if that is what they are."""
    sample, sentences = peek_sample(sentences)
    tag_counts = Counter(tag for sentence in sample for tag in sentence.xpos if tag)
    holds_upos = _are_mostly_upos(tag_counts)
    holds_features = are_features(tag_counts.elements())
    if sample:
        sample[0].starts_paragraph = True
    for sentence in sentences:
        if holds_upos:
            upos = [tag if tag in UPOS_OR_NONE else _fix_upos_case(tag) for tag in sentence.xpos]
            sentence.xpos = sentence.upos  # This is the file's second column of tags, if any.
            sentence.upos = upos
        elif holds_features:
            sentence.feats = [tag or "_" for tag in sentence.xpos]
            sentence.xpos = [None] * len(sentence.forms)
        yield sentence


def _are_mostly_upos(tag_counts: Counter[str]) -> bool:
    """Return whether a column is UPOS.

    A stray "Noun" among UPOS tags is NOUN, but a file with only such tags has its own tag set.
    """
    upos_count = sum(count for tag, count in tag_counts.items() if tag.upper() in UPOS)
    if upos_count <= tag_counts.total() / 2:
        return False
    tags = set(tag_counts)
    # Many tag sets have an X, so that one proves nothing.
    return tags <= UPOS or not tags.isdisjoint(UPOS - {"X"})


def _fix_upos_case(tag: str | None) -> str | None:
    if tag and tag.upper() in UPOS:
        return intern(tag.upper())
    return tag
