"""Reporting the matches of `hinshi search` as a frequency list, in text or CSV."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hinshi.cli.reports.lines import format_csv_row, join_in_batches
from hinshi.display.terminal import printable
from hinshi.io.tables.formulas import escape_formula
from hinshi.pattern import Pattern
from hinshi.streaming.writers.tokens import TokenBatch
from hinshi.tokens import Token, field_getter


class FrequencyList:
    """Counts the matches by some fields of their words. "lower" is the form in lower case."""

    def __init__(self, pattern: Pattern, fields: Sequence[str], as_csv: bool) -> None:
        self._pattern = pattern
        self._fields = fields
        self._as_csv = as_csv
        self._counts = Counter[tuple[str, ...]]()

    def add(self, batch: TokenBatch) -> Iterable[str]:
        results = map(self._pattern.match_words, batch.sentences)
        matches = [(words, spans) for words, spans in results if spans]
        columns = [_match_texts(matches, field) for field in self._fields]
        self._counts.update(zip(*columns, strict=True))
        return ()

    def finish(self) -> Iterable[str]:
        # Sorting is stable, so equal counts stay in alphabetical order.
        alphabetical = sorted(self._counts.items(), key=itemgetter(0))
        ranked = sorted(alphabetical, key=itemgetter(1), reverse=True)
        lines = self._csv_lines(ranked) if self._as_csv else self._text_lines(ranked)
        return join_in_batches(lines)

    def _csv_lines(self, ranked: list[tuple[tuple[str, ...], int]]) -> Iterator[str]:
        names = self._fields if len(self._fields) > 1 else ["match"]
        yield format_csv_row(["count", *names])
        for texts, count in ranked:
            yield format_csv_row([count, *map(escape_formula, texts)])

    def _text_lines(self, ranked: list[tuple[tuple[str, ...], int]]) -> Iterator[str]:
        count_width = len(str(max(self._counts.values(), default=0)))
        for texts, count in ranked:
            cells = "\t".join(map(printable, texts))
            yield f"{count:{count_width}}  {cells}\n"


def _match_texts(
    matches: Iterable[tuple[Sequence[Token], Sequence[tuple[int, int]]]], field: str
) -> Iterable[str]:
    """Return one field of each match, given each sentence's words and its matches' spans."""
    if field == "lower":
        return map(str.lower, _match_texts(matches, "form"))
    get_value = field_getter(field)
    texts = []
    for words, spans in matches:
        for start, end in spans:
            if end - start == 1:  # Most matches are one word, and need no joining.
                texts.append(get_value(words[start]) or "_")
            else:
                texts.append(" ".join([get_value(word) or "_" for word in words[start:end]]))
    return texts
