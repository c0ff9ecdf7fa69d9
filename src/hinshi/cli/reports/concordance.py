"""Reporting the matches of `hinshi search` as a concordance: each match with its context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from hinshi.cli.reports.lines import join_in_batches
from hinshi.display.terminal import BOLD_RED, RESET, printable, start_style, width
from hinshi.io.unique_names import unique_names
from hinshi.pattern import Pattern
from hinshi.streaming.writers.escaping import to_text
from hinshi.streaming.writers.tokens import Origin, TokenBatch
from hinshi.tokens import Token, field_getter

CONCORDANCE_HEADER = ("file", "sentence", "left", "match", "right")
COLUMNS_PER_WORD = 7  # The left context gets this many terminal columns for each of its words.
MAX_SHOWN_VALUE_LENGTH = 40

# The index of a sentence, and a match with its left and right context: index, left, match, right.
# A search can have millions of these, so they are plain tuples.
ConcordanceLine = tuple[int, str, str, str]


def concordance_lines(
    pattern: Pattern, sentences: Sequence[Sequence[Token]], context: int, escape: bool = False
) -> Iterator[ConcordanceLine]:
    """Yield each match with `context` words on either side. `escape` makes them safe to print."""
    get_form = field_getter("form")
    for index, sentence in enumerate(sentences):
        words, spans = pattern.match_words(sentence)
        if not spans:
            continue
        forms = list(map(get_form, words))
        if escape and not "".join(forms).isprintable():
            forms = list(map(printable, forms))
        for start, end in spans:
            left_start = start - context if start > context else 0
            left = " ".join(forms[left_start:start])
            match = " ".join(forms[start:end])
            right = " ".join(forms[end : end + context])
            yield index, left, match, right


def origin_columns(origin: Origin) -> dict[str, str]:
    """Return the row number and fields of a match's record or document, as text by column name."""
    columns = {}
    if origin.row is not None:
        columns["row"] = str(origin.row)
    for field, column in _column_names(tuple(origin.fields), origin.row is not None).items():
        value = origin.fields[field]
        if isinstance(value, str):
            columns[column] = value
        elif value is None:
            columns[column] = ""
        elif not _is_token_list(value):
            columns[column] = to_text(value)
    return columns


@lru_cache(16)
def _column_names(fields: tuple[str, ...], has_row: bool) -> dict[str, str]:
    """Return the report's column for each field, which must not clash with its own columns."""
    names = {}
    if "file" in fields:  # In a file that `hinshi tag` merged, this is the original document.
        names["file"] = "document"
    taken = [*CONCORDANCE_HEADER, *names.values()]
    if has_row:
        taken.append("row")
    other_fields = [field for field in fields if field != "file"]
    names.update(zip(other_fields, unique_names(other_fields, taken), strict=True))
    return names


def _is_token_list(value: object) -> bool:
    """Return whether a field holds the tokens that an earlier `hinshi tag` added."""
    if not isinstance(value, list) or not value:
        return False
    return isinstance(value[0], dict) and value[0].keys() >= set(Token._fields)


class TextConcordance:
    """A line for each match, with the matches aligned. A long left context is truncated."""

    def __init__(
        self, pattern: Pattern, context: int, file_names: Sequence[str], color: bool
    ) -> None:
        self._pattern = pattern
        self._context = context
        self._before_match = start_style(BOLD_RED) if color else "<"
        self._after_match = RESET if color else ">"
        self._name_width = 0  # Lines name their file only if there are several.
        if len(file_names) > 1:
            self._name_width = max(width(printable(name)) for name in file_names)

    def add(self, batch: TokenBatch) -> Iterable[str]:
        return join_in_batches(self._format_lines(batch))

    def finish(self) -> Iterable[str]:
        return ()

    def _format_lines(self, batch: TokenBatch) -> Iterator[str]:
        label = self._file_label(batch.source)
        left_width = self._context * COLUMNS_PER_WORD
        origin = None
        origin_label = ""
        lines = concordance_lines(self._pattern, batch.sentences, self._context, escape=True)
        for index, left, match, right in lines:
            if batch.origins and batch.origins[index] is not origin:
                origin = batch.origins[index]
                origin_label = _origin_label(origin)
            if left.isascii():
                left = left[-left_width:].rjust(left_width)
            else:
                left = _align_right(left, left_width)
            if right:
                right = " " + right
            yield (
                f"{label}{left} {self._before_match}{match}{self._after_match}"
                f"{right}{origin_label}\n"
            )

    def _file_label(self, source: str) -> str:
        if not self._name_width:
            return ""
        name = printable(source)
        padding = " " * (self._name_width - width(name))
        return f"{name}: {padding}"


def _origin_label(origin: Origin) -> str:
    """Return the end of a concordance line, such as "  [row=2, author=Ann]"."""
    items = []
    for name, value in origin_columns(origin).items():
        if len(value) > MAX_SHOWN_VALUE_LENGTH and name != "document":
            items.append(f"{name}={value[:MAX_SHOWN_VALUE_LENGTH]}…")
        elif value:
            items.append(f"{name}={value}")
    return f"  [{printable(', '.join(items))}]" if items else ""


def _align_right(text: str, columns: int) -> str:
    """Pad or truncate text on its left, to this many terminal columns."""
    text = text[-columns:]
    excess = width(text) - columns
    while excess > 0:
        text = text[(excess + 1) // 2 :]  # A character takes up to two columns.
        excess = width(text) - columns
    padding = -excess
    return " " * padding + text
