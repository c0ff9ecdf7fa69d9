"""Matches as a concordance or a frequency list, in text or CSV."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hinshi.display import printable, styled, width
from hinshi.pattern import Pattern
from hinshi.tables.cells import guarded
from hinshi.tokens import Token

CONCORDANCE_HEADER = ("file", "sentence", "left", "match", "right")
COLUMNS_FOR_A_WORD = 7

Line = tuple[int, str, str, str]  # a sentence's number, the left context, the match, the right one


def concordance(
    pattern: Pattern, sentences: Iterable[Sequence[Token]], first_number: int, context: int
) -> Iterator[Line]:
    join = " ".join
    for number, sentence in enumerate(sentences, first_number):
        if spans := pattern.spans(sentence):
            words = [token[0] for token in sentence]
            for start, end in spans:
                left = words[start - context if start > context else 0 : start]
                yield number, join(left), join(words[start:end]), join(words[end : end + context])


def phrases(pattern: Pattern, sentences: Iterable[Sequence[Token]], field: str) -> list[str]:
    """Each match, as one field of its tokens. "lower" is the form in lower case."""
    value_of = itemgetter(Token._fields.index("form" if field == "lower" else field))
    found = []
    for sentence in sentences:
        if spans := pattern.spans(sentence):
            values = [value or "_" for value in map(value_of, sentence)]
            found += [" ".join(values[start:end]) for start, end in spans]
    return list(map(str.lower, found)) if field == "lower" else found


def concordance_text(lines: Iterable[Line], label: str, context: int, colour: bool) -> str:
    """The matches stand under one another, so a long left context is cut."""
    room = context * COLUMNS_FOR_A_WORD
    opening, closing = styled("|", "1;31").split("|") if colour else "<>"
    label, written = printable(label), []
    for _, left, match, right in lines:
        if not (left.isprintable() and match.isprintable() and right.isprintable()):
            left, match, right = map(printable, (left, match, right))
        left = left[-room:].rjust(room) if left.isascii() else _fitted(left, room)
        written.append(f"{label}{left} {opening}{match}{closing} {right}".rstrip(" "))
    return "\n".join([*written, ""])


def _fitted(text: str, room: int) -> str:
    text = text[-room:]
    while (excess := width(text) - room) > 0:
        text = text[(excess + 1) // 2 :]
    return " " * -excess + text


def concordance_csv(lines: Iterable[Line], source: str) -> str:
    source = guarded(source)
    return csv_text((source, number, *map(guarded, cells)) for number, *cells in lines)


def frequency_list(counts: Counter[str], as_csv: bool) -> str:
    ranked = sorted(sorted(counts.items()), key=itemgetter(1), reverse=True)
    if as_csv:
        return csv_text([("count", "match"), *((count, guarded(text)) for text, count in ranked)])
    digits = len(str(max(counts.values(), default=0)))
    return "".join(f"{count:{digits}}  {printable(text)}\n" for text, count in ranked)


def is_report(start: bytes) -> bool:
    """Whether a file that starts so is one of these reports."""
    lines = start.splitlines()[:20]
    if lines[:1] in ([b"count,match"], [",".join(CONCORDANCE_HEADER).encode()]):
        return True
    whole = lines[:-1] or lines
    return all(re.match(rb" *\d+  \S", line) or b">" in line.partition(b" <")[2] for line in whole)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
