"""Vertical files, as the Corpus Workbench and CQPweb take them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hinshi import _native
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.parts import Block, Mark, Part, Record, Source
from hinshi.streaming.writers.base import NativeWriter, Write
from hinshi.streaming.writers.elements import Elements, StartTag
from hinshi.streaming.writers.escaping import attribute_value
from hinshi.streaming.writers.workbench import Names, Texts

# In a vertical file that passes through: an XML tag that fills its line.
TAG_WITH_CAPITALS = re.compile(
    rb"\n[ \t]*</?(?=[-.:\w]*[A-Z])[A-Za-z_][-.:\w]*(?=(?: [^\t\n]*|/)?>)"
)


class VerticalWriter(NativeWriter):
    def start(self, write: Write) -> None:
        super().start(write)
        self._source: Source | None = None
        self._elements = Elements(self._start_tag)
        self._texts = Texts()
        self._field_names = Names("field", self.notes)
        self._element_names = Names("element", self.notes, are_unique=False)
        self._attribute_names = Names("attribute", self.notes, are_unique=False)

    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        attributes = _attributes(record.other_fields(), self._field_names)
        return f"<doc{attributes}>\n".encode(), b"</doc>\n"

    def put(self, source: Source, part: Part, output: _native.Output) -> None:
        if source is not self._source:
            self.finish()
            self._source = source
            if self.writing.names_files:
                self.write(self._texts.opening(source.name))
        data = self.numbered(output)
        if isinstance(part, Block) and (part.marks or self._elements.are_open):
            data = self._elements.around(data, output, part.marks)
        elif source.format == "vertical":
            data = TAG_WITH_CAPITALS.sub(lambda tag: tag[0].lower(), b"\n" + data)[1:]
        if source.format in ("xml", "vertical"):
            data = self._texts.checked(data, source.name)
        self.write(data)

    def finish(self) -> None:
        if self._source and self.writing.names_files:
            self.write(self._texts.closing())

    def _start_tag(self, mark: Mark) -> StartTag:
        name = self._element_names[mark.name]
        attributes = _attributes(mark.attributes, self._attribute_names) if mark.attributes else ""
        line = f"<{name}{attributes}>\n" if mark.step else f"<{name}{attributes}/>\n"
        return name, line.encode()


def _attributes(fields: Mapping[str, object], names: Names) -> str:
    named = {names[key]: value for key, value in fields.items()}
    if len(named) < len(fields):  # Such as `xml:id` beside `xml_id`.
        unique = unique_names(names[key] for key in fields)
        named = dict(zip(unique, fields.values(), strict=True))
    return "".join(f' {name}="{attribute_value(value)}"' for name, value in named.items())
