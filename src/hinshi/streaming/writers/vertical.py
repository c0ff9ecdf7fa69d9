"""Writing vertical files, as the Corpus Workbench and CQPweb read them."""

from __future__ import annotations

import re
from collections.abc import Mapping

from hinshi import _native
from hinshi.io.unique_names import unique_names
from hinshi.streaming.parts import EMPTY_TAG, Part, Record, Source, TextBlock, XmlTag
from hinshi.streaming.writers.base import NativeWriter, Write
from hinshi.streaming.writers.elements import ElementInserter, FormattedTag
from hinshi.streaming.writers.escaping import to_attribute_value
from hinshi.streaming.writers.workbench import TextElements, WorkbenchNames

# The start of an XML tag that fills its line, through its name, if that has a capital letter.
TAG_WITH_CAPITALS = re.compile(
    rb"\n[ \t]*</?(?=[-.:\w]*[A-Z])[A-Za-z_][-.:\w]*(?=(?: [^\t\n]*|/)?>)"
)


class VerticalWriter(NativeWriter):
    def start(self, write: Write) -> None:
        super().start(write)
        self._current_source: Source | None = None
        self._elements = ElementInserter(self._format_tag)
        self._texts = TextElements()
        self._field_names = WorkbenchNames("field", self.notes, make_unique=True)
        self._element_names = WorkbenchNames("element", self.notes)
        self._attribute_names = WorkbenchNames("attribute", self.notes)

    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        attributes = _format_attributes(record.other_fields(), self._field_names)
        return f"<doc{attributes}>\n".encode(), b"</doc>\n"

    def write_output(self, source: Source, part: Part, output: _native.Output) -> None:
        if source is not self._current_source:
            self._end_source()
            self._current_source = source
            if self.options.name_files:
                self.write(self._texts.start_file(source.name))
        data = self.number_sentences(output)
        if isinstance(part, TextBlock) and (part.xml_tags or self._elements.has_open_elements):
            data = self._elements.insert(data, output, part.xml_tags)
        elif source.format == "vertical":
            data = TAG_WITH_CAPITALS.sub(lambda tag: tag[0].lower(), b"\n" + data)[1:]
        if source.format in ("xml", "vertical"):
            data = self._texts.fix_input_tags(data, source.name)
        self.write(data)

    def finish(self) -> None:
        self._end_source()

    def _end_source(self) -> None:
        if self._current_source and self.options.name_files:
            self.write(self._texts.end_file())

    def _format_tag(self, tag: XmlTag) -> FormattedTag:
        name = self._element_names[tag.name]
        attributes = _format_attributes(tag.attributes, self._attribute_names)
        slash = "/" if tag.kind == EMPTY_TAG else ""
        return FormattedTag(name, f"<{name}{attributes}{slash}>\n".encode())


def _format_attributes(fields: Mapping[str, object], names: WorkbenchNames) -> str:
    """Return the fields as XML attributes, each with a space before it."""
    if not fields:
        return ""
    attributes = {names[key]: value for key, value in fields.items()}
    if len(attributes) < len(fields):  # Two names became the same, as `xml:id` and `xml_id` do.
        numbered_names = unique_names(names[key] for key in fields)
        attributes = dict(zip(numbered_names, fields.values(), strict=True))
    return "".join(f' {name}="{to_attribute_value(value)}"' for name, value in attributes.items())
