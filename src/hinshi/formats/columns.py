"""The values in the columns of tagged files, and which of them are UPOS tags."""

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
FEATURES = re.compile(r"(?!Spaces?After=)((?!POS=)[A-Z][\w\[\]]*=[A-Z0-9][\w,]*(\||$))+")
WORDS_TO_JUDGE_BY = 5000


def value_of(cell: str) -> str | None:
    cell = cell.strip()
    return intern(cell) if cell and cell != "_" else None


class Values(dict[str, str | None]):
    """`value_of` for whole columns, in which most cells have been seen before."""

    def __missing__(self, cell: str) -> str | None:
        self[cell] = value = value_of(cell)
        return value


def share(truths: Iterable[bool]) -> float:
    counted = list(truths)
    return sum(counted) / max(len(counted), 1)


def are_features(values: Iterable[str]) -> bool:
    return share(bool(FEATURES.fullmatch(value)) for value in values) > 0.9


def has_tags(sentence: Sentence) -> bool:
    return any(sentence.upos) or any(sentence.xpos) or not {None, "_"}.issuperset(sentence.feats)


def resembles(form: str, value: str) -> bool:
    """Whether a value could be the word's lemma. Few lemmas begin with another letter."""
    return form[:1].casefold() == value[:1].casefold()


def one_tag_sentence(forms: list[str], tags: list[str | None], source: str, line: int) -> Sentence:
    """A sentence from a format with one tag for a word, which is XPOS until `place_tags`."""
    return Sentence(forms, [None] * len(forms), tags, source=source, line=line)


def with_first_sentences(
    sentences: Iterable[Sentence],
) -> tuple[list[Sentence], Iterator[Sentence]]:
    """Enough sentences to hold `WORDS_TO_JUDGE_BY` words with tags, and all of the sentences."""
    rest, first, words = iter(sentences), [], 0
    for sentence in rest:
        first.append(sentence)
        words += len(sentence.forms) if has_tags(sentence) else 0
        if words >= WORDS_TO_JUDGE_BY:
            break
    return first, chain(first, rest)


def place_tags(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Moves what was read as XPOS to UPOS or the features, if its first values are those."""
    first, sentences = with_first_sentences(sentences)
    uses = Counter(tag for sentence in first for tag in sentence.xpos if tag)
    # A stray "Noun" among them is NOUN, but a file of nothing but such tags keeps its own.
    standard = sum(count for tag, count in uses.items() if tag.upper() in UPOS)
    swaps = 2 * standard > uses.total() and (uses.keys() <= UPOS or uses.keys() & UPOS - {"X"})
    has_features = are_features(uses.elements())
    if first:
        first[0].starts_paragraph = True
    for sentence in sentences:
        if swaps:
            upos = [tag if tag in UPOS_OR_NONE else _as_upos(tag) for tag in sentence.xpos]
            sentence.upos, sentence.xpos = upos, sentence.upos
        elif has_features:
            sentence.feats = [tag or "_" for tag in sentence.xpos]
            sentence.xpos = [None] * len(sentence.forms)
        yield sentence


def _as_upos(tag: str | None) -> str | None:
    return intern(tag.upper()) if tag and tag.upper() in UPOS else tag
