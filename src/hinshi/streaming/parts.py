"""What readers pass to writers: a `Source`, in parts that can be tagged in any order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from hinshi.errors import InputError

if TYPE_CHECKING:
    from hinshi.formats import Sentence

TextOrWords = str | list[str] | None  # The value of the field that is tagged.

# The kinds of XML tag. Each value is the change in depth.
START_TAG = 1
END_TAG = -1
EMPTY_TAG = 0


class XmlTag(NamedTuple):
    """A start, end or empty tag in a block of text."""

    name: str
    attributes: dict[str, str]
    kind: int
    offset: int = 0  # The number of bytes of the block that come before it.


class TextBlock(NamedTuple):
    """Whole sentences in UTF-8, for the native code to parse."""

    data: bytes
    line: int = 0  # The number of its first line, for errors. Raw text has none, and leaves it 0.
    offset: int = 0  # In raw text, the number of characters that come before it.
    xml_tags: Sequence[XmlTag] = ()

    @property
    def size(self) -> int:
        return len(self.data)


class Record(NamedTuple):
    """A row of a table, or a JSON object."""

    fields: dict[str, Any]
    key: str | None  # The field to tag, as this record spells it, or None if it is missing.
    line: int
    size: int  # Its approximate size in bytes.
    json: str | None = None  # The original JSON, if it can be written out unchanged.

    def value(self, source: str) -> TextOrWords:
        """Return the text or words to tag. `source` names the file in an error."""
        value = None if self.key is None else self.fields[self.key]
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return value
        is_nan = value != value  # pandas writes NaN for a missing text.
        if is_nan:
            return None
        message = f"expected a string or a list of them in {self.key!r}, found {str(value)[:40]}"
        raise InputError(source, self.line, message)

    def other_fields(self) -> dict[str, Any]:
        """Return the fields that are not tagged."""
        return {name: value for name, value in self.fields.items() if name != self.key}


class Records:
    """A batch of records."""

    def __init__(self, records: Sequence[Record], size: int) -> None:
        self._records = records
        self.size = size

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def other_field_names(self) -> Iterable[str]:
        """Return the names of the fields that are not tagged, in order of first appearance."""
        names: dict[str, None] = {}
        for record in self:
            new_names = record.fields.keys() - names.keys() - {record.key}
            if new_names:  # A set has no order, so they are taken from the record.
                names |= dict.fromkeys(record.other_fields())
        return names

    def first_values(self, count: int) -> list[object]:
        """Return the unchecked values of the tagged field in the first `count` records."""
        return [record.fields[record.key] for record in islice(self, count) if record.key]


class TaggedSentences(NamedTuple):
    """Sentences with their file's own tags, which readers yield under `ReadOptions.keep_tags`."""

    sentences: list[Sentence]

    @property
    def size(self) -> int:
        return len(self.sentences)


Part = TextBlock | Records | TaggedSentences  # A part of size 0 means that a pipe has paused.


class Source(NamedTuple):
    """An open input."""

    name: str
    format: str
    parts: Iterator[Part]
    # How the native code parses its blocks. Those of an HTML page, for example, are raw text.
    block_format: str = "text"
    layout: Any = None
    is_pipe: bool = False
