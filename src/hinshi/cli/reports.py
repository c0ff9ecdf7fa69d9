"""The matches of `hinshi search` as a concordance or a frequency list, in text or CSV."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from types import SimpleNamespace
from typing import Protocol

from hinshi.display.terminal import printable, styled, width
from hinshi.io.tables.cells import guarded
from hinshi.io.tables.sheet import unique_names
from hinshi.pattern import Pattern
from hinshi.streaming.writers.escaping import as_text
from hinshi.streaming.writers.tokens import Batch, Origin
from hinshi.tokens import Token

CONCORDANCE_HEADER = ("file", "sentence", "left", "match", "right")
COLUMNS_FOR_A_WORD = 7
MAX_SHOWN_VALUE = 40  # The characters of a field that follow a line of text.
LINES_IN_PIECE = 100

Line = tuple[int, str, str, str]  # A sentence's index, the left context, the match, the right one.

_form = itemgetter(Token._fields.index("form"))
# `writerow` returns what its file's `write` returns.
csv_row = csv.writer(SimpleNamespace(write=str)).writerow


class Report(Protocol):
    """Each method gives the next pieces of the report's text."""

    def add(self, batch: Batch) -> Iterable[str]: ...
    def finish(self) -> Iterable[str]: ...


def concordance_lines(
    pattern: Pattern, sentences: Sequence[Sequence[Token]], context: int, escape: bool = False
) -> Iterator[Line]:
    join = " ".join
    for index, sentence in enumerate(sentences):
        words, spans = pattern.match_words(sentence)
        if spans:
            forms = list(map(_form, words))
            if escape and not "".join(forms).isprintable():
                forms = list(map(printable, forms))
            for start, end in spans:
                left = forms[start - context if start > context else 0 : start]
                yield index, join(left), join(forms[start:end]), join(forms[end : end + context])


def describe(origin: Origin) -> dict[str, str]:
    described = {} if origin.row is None else {"row": str(origin.row)}
    for field, column in _columns_of(tuple(origin.fields), origin.row is not None):
        value = origin.fields[field]
        if isinstance(value, str):
            described[column] = value
        elif not _is_tokens(value):
            described[column] = "" if value is None else as_text(value)
    return described


@lru_cache(16)
def _columns_of(fields: tuple[str, ...], has_row: bool) -> list[tuple[str, str]]:
    """Each field with its name in the report. In a merged output, "file" names the document."""
    pairs = [("file", "document")] if "file" in fields else []
    taken = [*CONCORDANCE_HEADER, *(column for _, column in pairs)]
    if has_row:
        taken.append("row")
    others = [field for field in fields if field != "file"]
    return [*pairs, *zip(others, unique_names(others, taken), strict=True)]


def _is_tokens(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and first.keys() >= set(Token._fields)


def in_pieces(lines: Iterable[str]) -> Iterator[str]:
    """Lines may repeat a wide record's fields, so they are never all held at once."""
    rest = iter(lines)
    return iter(lambda: "".join(islice(rest, LINES_IN_PIECE)), "")


class TextConcordance:
    """The matches stand under one another, so a long left context is cut."""

    def __init__(self, pattern: Pattern, context: int, names: Sequence[str], colour: bool) -> None:
        self._pattern = pattern
        self._context = context
        self._brackets = styled("|", "1;31").split("|") if colour else ["<", ">"]
        self._label_width = max(width(printable(name)) for name in names) if names[1:] else 0

    def add(self, batch: Batch) -> Iterable[str]:
        return in_pieces(self._aligned(batch))

    def finish(self) -> Iterable[str]:
        return ()

    def _aligned(self, batch: Batch) -> Iterator[str]:
        room = self._context * COLUMNS_FOR_A_WORD
        opening, closing = self._brackets
        name = printable(batch.source)
        label = f"{name}: " + " " * (self._label_width - width(name)) if self._label_width else ""
        origin = None
        ending = "\n"
        origins = batch.origins
        lines = concordance_lines(self._pattern, batch.sentences, self._context, escape=True)
        for index, left, match, right in lines:
            if origins and origins[index] is not origin:
                origin = origins[index]
                ending = _ending(origin)
            left = left[-room:].rjust(room) if left.isascii() else _fitted(left, room)
            yield f"{label}{left} {opening}{match}{closing}{right and ' '}{right}{ending}"


def _ending(origin: Origin) -> str:
    shown = []
    for name, value in describe(origin).items():
        if len(value) > MAX_SHOWN_VALUE and name != "document":
            shown.append(f"{name}={value[:MAX_SHOWN_VALUE]}…")
        elif value:
            shown.append(f"{name}={value}")
    return f"  [{printable(', '.join(shown))}]\n" if shown else "\n"


def _fitted(text: str, room: int) -> str:
    text = text[-room:]
    while (excess := width(text) - room) > 0:
        text = text[(excess + 1) // 2 :]
    return " " * -excess + text


class FrequencyList:
    """Counts each match as some fields of its words. "lower" is the form in lower case."""

    def __init__(self, pattern: Pattern, fields: Sequence[str], as_csv: bool) -> None:
        self._pattern = pattern
        self._fields = fields
        self._as_csv = as_csv
        self._counts = Counter[tuple[str, ...]]()

    def add(self, batch: Batch) -> Iterable[str]:
        matches = map(self._pattern.match_words, batch.sentences)
        found = [(words, spans) for words, spans in matches if spans]
        columns = []
        for field in self._fields:
            value_of = itemgetter(Token._fields.index("form" if field == "lower" else field))
            texts = []
            for words, spans in found:
                for start, end in spans:
                    if end - start == 1:
                        texts.append(value_of(words[start]) or "_")
                    else:
                        texts.append(" ".join([value_of(word) or "_" for word in words[start:end]]))
            columns.append(map(str.lower, texts) if field == "lower" else iter(texts))
        self._counts.update(zip(*columns, strict=True))
        return ()

    def finish(self) -> Iterable[str]:
        alphabetical = sorted(self._counts.items(), key=itemgetter(0))
        ranked = sorted(alphabetical, key=itemgetter(1), reverse=True)
        if self._as_csv:
            header: list[object] = ["count", *(self._fields if self._fields[1:] else ["match"])]
            rows = ([count, *map(guarded, texts)] for texts, count in ranked)
            return in_pieces(map(csv_row, [header, *rows]))
        digits = len(str(max(self._counts.values(), default=0)))
        return in_pieces(
            f"{count:{digits}}  " + "\t".join(map(printable, texts)) + "\n"
            for texts, count in ranked
        )
