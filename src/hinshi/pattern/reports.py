"""Matches as a concordance or a frequency list, in text or CSV."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hinshi.display import printable, styled, width
from hinshi.io.tables.cells import guarded
from hinshi.pattern import Pattern
from hinshi.tokens import Token

CONCORDANCE_HEADER = ("file", "sentence", "left", "match", "right")
COLUMNS_FOR_A_WORD = 7

Sentences = Sequence[Sequence[Token]]
Line = tuple[int, str, str, str]  # a sentence's number, the left context, the match, the right one


class Concordance:
    """A line for each match, with the words around it. `add` and `finish` give the text."""

    def __init__(
        self, pattern: Pattern, context: int, sources: Sequence[str], as_csv: bool, colour: bool
    ) -> None:
        self._pattern, self._context, self._as_csv = pattern, context, as_csv
        self._brackets = styled("|", "1;31").split("|") if colour else ["<", ">"]
        self._label_width = max(width(printable(name)) for name in sources) * (len(sources) > 1)
        self._header = [CONCORDANCE_HEADER] * as_csv  # Until it is written.
        self._sentences_read = Counter[str]()

    def add(self, source: str, sentences: Sentences) -> str:
        lines = self._lines(sentences, self._sentences_read[source] + 1)
        self._sentences_read[source] += len(sentences)
        if not self._as_csv:
            return self._aligned(lines, printable(source))
        name = guarded(source)
        header, self._header = self._header, []
        return _csv([*header, *((name, number, *map(guarded, cells)) for number, *cells in lines)])

    def finish(self) -> str:
        return _csv(self._header)

    def _lines(self, sentences: Sentences, first_number: int) -> Iterator[Line]:
        join, context = " ".join, self._context
        for number, sentence in enumerate(sentences, first_number):
            if spans := self._pattern.spans(sentence):
                words = [token[0] for token in sentence]
                for start, end in spans:
                    left = words[start - context if start > context else 0 : start]
                    right = words[end : end + context]
                    yield number, join(left), join(words[start:end]), join(right)

    def _aligned(self, lines: Iterable[Line], name: str) -> str:
        """The matches stand under one another, so a long left context is cut."""
        room, (opening, closing) = self._context * COLUMNS_FOR_A_WORD, self._brackets
        label = f"{name}: " + " " * (self._label_width - width(name)) if self._label_width else ""
        written = []
        for _, left, match, right in lines:
            if not (left.isprintable() and match.isprintable() and right.isprintable()):
                left, match, right = map(printable, (left, match, right))
            left = left[-room:].rjust(room) if left.isascii() else _fitted(left, room)
            written.append(f"{label}{left} {opening}{match}{closing} {right}".rstrip(" "))
        return "\n".join([*written, ""])


class FrequencyList:
    """Counts each match as one field of its tokens. "lower" is the form in lower case."""

    def __init__(self, pattern: Pattern, field: str, as_csv: bool) -> None:
        self._pattern, self._field, self._as_csv = pattern, field, as_csv
        self._value_of = itemgetter(Token._fields.index("form" if field == "lower" else field))
        self._counts = Counter[str]()

    def add(self, source: str, sentences: Sentences) -> str:
        found = []
        for sentence in sentences:
            if spans := self._pattern.spans(sentence):
                values = [value or "_" for value in map(self._value_of, sentence)]
                found += [" ".join(values[start:end]) for start, end in spans]
        self._counts.update(map(str.lower, found) if self._field == "lower" else found)
        return ""

    def finish(self) -> str:
        ranked = sorted(sorted(self._counts.items()), key=itemgetter(1), reverse=True)
        if self._as_csv:
            return _csv([("count", "match"), *((count, guarded(text)) for text, count in ranked)])
        digits = len(str(max(self._counts.values(), default=0)))
        return "".join(f"{count:{digits}}  {printable(text)}\n" for text, count in ranked)


def _fitted(text: str, room: int) -> str:
    text = text[-room:]
    while (excess := width(text) - room) > 0:
        text = text[(excess + 1) // 2 :]
    return " " * -excess + text


def _csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
