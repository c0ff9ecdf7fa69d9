"""What every reader gives: a source, in parts that can be tagged in any order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from hinshi.errors import InputError

if TYPE_CHECKING:
    from hinshi.formats import Sentence

Value = str | list[str] | None  # A text, or a list of words.


class Mark(NamedTuple):
    """An XML tag, and the number of bytes of text before it."""

    offset: int
    name: str
    attributes: dict[str, str]
    step: int  # 1 opens an element, -1 closes one, and 0 is an empty one.


class Block(NamedTuple):
    """Whole sentences, for the native code to read."""

    data: bytes
    line: int = 0  # The number of its first line. Raw text has no errors, so there it is 0.
    offset: int = 0  # In raw text, how many characters come before it.
    marks: Sequence[Mark] = ()

    @property
    def size(self) -> int:
        return len(self.data)


class Record(NamedTuple):
    """A row of a table, or a JSON object."""

    fields: dict[str, Any]
    key: str | None  # The field to tag, as this record spells it. None if it has none.
    line: int
    size: int  # Roughly, in bytes.
    json: str | None = None  # The record as it was written, if it can pass through.

    def value(self, source: str) -> Value:
        value = None if self.key is None else self.fields[self.key]
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return value
        if value != value:  # NaN, which pandas writes for a missing text.
            return None
        message = f"expected a string or a list of them in {self.key!r}, found {str(value)[:40]}"
        raise InputError(source, self.line, message)

    def other_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.fields.items() if name != self.key}


class Records:
    def __init__(self, records: Sequence[Record], size: int) -> None:
        self._records = records
        self.size = size

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def other_names(self) -> Iterable[str]:
        """The names of the fields that are not tagged, in the order in which they appear."""
        names: dict[str, None] = {}
        for record in self:
            if not record.fields.keys() - {record.key} <= names.keys():
                names |= dict.fromkeys(record.other_fields())
        return names

    def first_values(self, count: int) -> list[object]:
        return [record.fields[record.key] for record in islice(self, count) if record.key]


class TaggedSentences(NamedTuple):
    """Sentences that keep their file's own tags. Only `Reading.keeps_tags` gives them."""

    sentences: list[Sentence]

    @property
    def size(self) -> int:
        return len(self.sentences)


Part = Block | Records | TaggedSentences  # One of size 0 says that a pipe has paused.


class Source(NamedTuple):
    name: str
    format: str  # The input's own.
    parts: Iterator[Part]
    block_format: str = "text"  # What the native code reads its blocks as,
    layout: Any = None  # and with which layout.
    is_pipe: bool = False
