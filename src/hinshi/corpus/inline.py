"""Tagged sentences from lines of word/TAG."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from sys import intern

from hinshi.corpus.columns import (
    FULL_STOPS,
    is_markup,
    items_of,
    one_tag_sentence,
    place_tags,
    share,
    value_of,
)
from hinshi.corpus.sentence import Sentence

SEPARATORS = "/_|"


def separator_of(lines: Sequence[str], least_share: float = 0.8) -> str | None:
    """The character between word and tag, if this share of the items has one."""
    items = [item for line in lines for item in items_of(line[:2000]) if item not in ("[", "]")]
    shares = {mark: share(mark in item[1:-1] for item in items) for mark in SEPARATORS}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= least_share else None


def split(item: str, separator: str) -> tuple[str, str | None]:
    """The word, and its tag if it has one. Only the last separator counts: and/or/CC."""
    form, _, tag = item.rpartition(separator)
    return (intern(form), value_of(tag)) if form else (intern(item), None)


def read(lines: Iterable[str], source: str) -> list[Sentence]:
    return place_tags(_sentences(iter(lines), source))


def _sentences(lines: Iterator[str], source: str) -> Iterator[Sentence]:
    head = list(islice(lines, 500))
    separator = separator_of(head, least_share=0.1) or "/"
    word_a_line = all(len(items_of(line)) <= 1 or _is_element(line) for line in head)
    sentence = one_tag_sentence([], [], source, 0)
    for number, line in enumerate(chain(head, lines), 1):
        is_comment = line.startswith("# ") and separator not in line
        items = [] if is_comment or _is_element(line) else items_of(line)
        for item in items:
            form, tag = split(item, separator)
            sentence.line = sentence.line or number
            sentence.forms.append(form)
            sentence.upos.append(None)
            sentence.xpos.append(tag)
        if sentence.forms and not (word_a_line and items and sentence.forms[-1] not in FULL_STOPS):
            yield sentence
            sentence = one_tag_sentence([], [], source, 0)
    if sentence.forms:
        yield sentence


def _is_element(line: str) -> bool:
    return is_markup(line) and line.count(">") == 1
