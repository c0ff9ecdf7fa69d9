"""Extracting the text of XML, including TEI and DocBook, and optionally its tags.

No schema says which elements are blocks. Apart from the names that are listed here, an element is
inline if it is in its parent's own text, or if a single space separates it from its neighbor. So
is anything inside it, as in "press <keyseq><key>Ctrl</key><key>C</key></keyseq>". Any other element
is a block.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from pyexpat import ExpatError, ParserCreate, errors
from typing import cast

from hinshi.errors import InputError
from hinshi.io.decoding import EncodingError
from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.streaming.parts import EMPTY_TAG, END_TAG, START_TAG, TextBlock, XmlTag
from hinshi.streaming.readers.apparatus import (
    READING_ELEMENTS,
    ApparatusRecorder,
    EndEvent,
    StartEvent,
    local_name,
)
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, ChunkMerger, Paragraphs, too_deep_error

BLOCK_ELEMENTS = frozenset(
    """ab abstract blockquote body caption cell dateline div div1 div2 div3 doc entry figure h1 h2
    h3 head headline indexterm informalfigure informaltable item lg li list listitem member note p
    para paragraph programlisting row s screen sec section sent sentence signed simpara sp speaker
    stage table td text textobject th tr u variablelist varlistentry""".split()  # noqa: SIM905
)
# These hold running text, even if it starts with a child element.
TEXT_ELEMENTS = frozenset(("ab", "h1", "h2", "h3", "l", "p", "para", "s", "simpara", "title"))
# These may start or end inside a word.
STYLE_ELEMENTS = frozenset(
    """add app b bold c choice corr damage em emph emphasis ex expan g hi i italic lem rdg rdggrp
    reg sc span strong style sub sup supplied unclear""".split()  # noqa: SIM905
)
# These continue a sentence even with no text between them, as lines of verse (<l>) do.
INLINE_ELEMENTS = STYLE_ELEMENTS | frozenset(
    """a date foreign forename l mw name num orgname pc persname phr placename q ref rs said seg
    surname term tok token w word xref""".split()  # noqa: SIM905
)
BREAK_ELEMENTS = ("lb", "pb", "cb", "br")
SKIPPED_ELEMENTS = ("teiheader", "fw", "del")
# The elements that offer alternatives, each with the children that are not the editor's choice.
REJECTED_CHILDREN = {
    "choice": ("sic", "orig", "abbr"),
    "app": ("rdg", "wit"),
    "rdggrp": ("rdg", "wit"),
}
# These interrupt a sentence, so they are moved after it. DocBook's <textobject> describes an image.
NOTE_ELEMENTS = ("note", "footnote", "fn", "indexterm", "textobject")

PROLOG = r"(?s)(\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(\[.*?\]\s*)?>)*"
CONTENT_START = r"<[^?!]|[^<]"
MAX_PROLOG_LENGTH = 1 << 20
ROOT_DEPTH = 1  # The depth of the root that `_add_root` puts around the document.
BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
HYPHENS = ("-", "\u00ad", "\u2010")

Handler = Callable[..., object]


def read_xml(
    chunks: Iterable[str], paragraphs: Paragraphs, keep_elements: bool
) -> Iterator[TextBlock]:
    """Parse the chunks of a file into `paragraphs`, and yield its blocks as they are completed."""
    merger = ChunkMerger(paragraphs.source)
    parser = _XmlTextExtractor(paragraphs, merger, keep_elements).parser
    try:
        for chunk in merger.merge(_add_root(iter(chunks))):
            parser.Parse(chunk)
            yield from paragraphs.take_blocks()
        parser.Parse("", True)
    except ExpatError as error:
        raise InputError(paragraphs.source, error.lineno, _describe_error(error)) from None
    paragraphs.end_paragraph()
    yield from paragraphs.take_blocks()


def check_xml(file: InputFile) -> None:
    """Raise `FileTypeError` if `read_xml` would fail on the syntax or entities of this file."""
    if _is_plainly_well_formed(file):
        return
    # An undefined entity does no harm in an element that is skipped, so only the real reader knows.
    paragraphs = Paragraphs(file.name, keep_line_breaks=False)
    try:
        for _ in read_xml(file.preview().text(), paragraphs, keep_elements=False):
            pass
    except EncodingError:  # This has advice of its own.
        raise
    except InputError as error:
        location = f"line {error.line}: " if error.line else ""
        raise FileTypeError(file.name, None, location + error.fault) from None


def _is_plainly_well_formed(file: InputFile) -> bool:
    """Parse a preview without handlers for its elements and text, which is many times as fast."""
    skipped_entities = set()
    parser = ParserCreate()
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: skipped_entities.add(f"{name};")
    # Returning 0 fails the parse. Only a DTD has no context.
    parser.ExternalEntityRefHandler = lambda context, *_: 0 if context else 1
    merger = ChunkMerger(file.name)
    try:
        for chunk in merger.merge(_add_root(file.preview().text())):
            position = parser.CurrentByteIndex
            parser.Parse(chunk)
            merger.has_progress = parser.CurrentByteIndex > position
        parser.Parse("", True)
    except (ExpatError, InputError):
        return False
    return skipped_entities <= html5.keys()


def _describe_error(error: ExpatError) -> str:
    cause = errors.messages[error.code]
    if "amplification" in cause:
        problem = "its entities expand past the limit of 100 times the file's size"
        return f"{problem}; remove their definitions"
    return f"cannot be read as XML: {cause}; fix it, or pass --from html, which is more lenient"


def _add_root(chunks: Iterator[str]) -> Iterator[str]:
    """Put an element around all that follows the prolog, as many corpora have no single root."""
    head = ""
    prolog_end = 0
    for chunk in chunks:
        head += chunk
        match = re.match(PROLOG, head)
        prolog_end = match.end() if match else 0
        if re.match(CONTENT_START, head[prolog_end:]) or len(head) > MAX_PROLOG_LENGTH:
            break
    # Nothing may precede the declaration. Blank lines move behind it, to keep the line numbers.
    prolog = head[:prolog_end].lstrip()
    blank_lines = "\n" * head.count("\n", 0, prolog_end - len(prolog))
    yield f"{prolog}{blank_lines}<_>{head[prolog_end:]}"
    yield from chunks
    yield "</_>"


class _XmlTextExtractor:
    """Owns an Expat parser, and turns its events into paragraphs."""

    def __init__(self, paragraphs: Paragraphs, merger: ChunkMerger, keep_elements: bool) -> None:
        self._merger = merger
        self._keep_elements = keep_elements
        self._body = paragraphs
        self._paragraphs = paragraphs  # Inside a note, this is the note's own collector.
        self._apparatus: ApparatusRecorder | None = None

        # The open elements: their local names, and whether each holds running text.
        self._names: list[str] = []
        self._holds_text: list[bool] = []
        self._skipped_depth: int | None = None
        self._note_depth: int | None = None
        self._pieces: list[str] = []  # The text since the last tag.

        # What the tags since the last text mean for the next text.
        self._min_depth = 0  # The depth of the innermost element that contains both texts.
        self._may_end_paragraph = False
        self._may_end_word = False
        self._continues_word = False

        self.parser = ParserCreate()
        self.parser.buffer_text = True
        # No DTD is ever fetched, but with this an entity such as &eacute; is not a syntax error.
        self.parser.UseForeignDTD(True)
        self.parser.SkippedEntityHandler = self._undefined_entity
        self.parser.ExternalEntityRefHandler = self._external_entity
        self.parser.CommentHandler = self._ignore
        self.parser.ProcessingInstructionHandler = self._ignore
        self._set_handlers(self._start, self._end, self._data)

    def _set_handlers(self, start: Handler, end: Handler, data: Handler) -> None:
        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = end
        self.parser.CharacterDataHandler = data

    def _ignore(self, *_: str) -> None:
        self._merger.has_progress = True

    def _start(self, tag: str, attributes: dict[str, str], is_chosen: bool = False) -> None:
        self._merger.has_progress = True
        name = local_name(tag)
        parent = self._names[-1] if self._names else ""
        is_skipping = self._skipped_depth is not None
        if parent == "app" and name in READING_ELEMENTS and not (is_skipping or self._apparatus):
            self._record_apparatus(tag, attributes)
            return
        if name in BREAK_ELEMENTS and not is_skipping:
            self._break_line(is_inside_word=attributes.get("break") == "no")
        self._flush_text()

        is_in_text = len(self._names) > ROOT_DEPTH and self._holds_text[-1]
        is_inline = is_in_text and name not in BLOCK_ELEMENTS and name not in NOTE_ELEMENTS
        self._names.append(name)
        self._holds_text.append(is_inline or name in TEXT_ELEMENTS)
        depth = len(self._names)
        if depth > MAX_DEPTH:
            raise too_deep_error(self._body.source, self.parser.CurrentLineNumber)
        if is_skipping:
            return
        is_rejected = name in REJECTED_CHILDREN.get(parent, ()) and not is_chosen
        if name in SKIPPED_ELEMENTS or is_rejected:
            self._skipped_depth = depth
            return

        if name in NOTE_ELEMENTS and self._paragraphs.last_character and self._note_depth is None:
            self._note_depth = depth
            self._paragraphs = self._body.start_footnote()
        self._handle_boundary(name)
        if self._keep_elements and depth > ROOT_DEPTH:
            self._paragraphs.pieces.append(XmlTag(tag, attributes, START_TAG))

    def _end(self, tag: str) -> None:
        self._flush_text()
        depth = len(self._names)
        name = self._names.pop()
        self._holds_text.pop()
        self._min_depth = min(self._min_depth, depth - 1)
        if self._skipped_depth is not None:
            if depth == self._skipped_depth:  # The skipped element ends here.
                self._skipped_depth = None
            return

        if self._keep_elements and depth > ROOT_DEPTH:
            self._add_end_tag(tag)
        self._handle_boundary(name)
        if depth == self._note_depth:
            self._body.end_footnote(self._paragraphs)
            self._paragraphs = self._body
            self._note_depth = None
            self._may_end_paragraph = False

    def _data(self, text: str) -> None:
        self._merger.has_progress = True
        if self._skipped_depth is None:
            self._pieces.append(text)
            self._paragraphs.reserve(len(text))

    def _add_end_tag(self, tag: str) -> None:
        pieces = self._paragraphs.pieces
        last = pieces[-1] if pieces else None
        if isinstance(last, XmlTag) and last.kind == START_TAG:
            pieces[-1] = last._replace(kind=EMPTY_TAG)
        else:
            pieces.append(XmlTag(tag, {}, END_TAG))

    def _handle_boundary(self, name: str) -> None:
        """Take account of a start or end tag. The effect of most depends on the text after it."""
        if name in BLOCK_ELEMENTS:
            self._paragraphs.end_paragraph()
        elif name not in STYLE_ELEMENTS and name not in BREAK_ELEMENTS:
            self._may_end_word = True
            if name not in INLINE_ELEMENTS:
                self._may_end_paragraph = True

    def _break_line(self, is_inside_word: bool) -> None:
        text = self._take_text().rstrip()
        ends_in_hyphen = text.endswith(HYPHENS)
        if ends_in_hyphen or not is_inside_word:
            text += "\n"  # After a hyphen, the segmenter decides whether to join the parts.
        self._data(text)
        self._flush_text()
        if is_inside_word or ends_in_hyphen:
            self._continues_word = True

    def _take_text(self) -> str:
        text = "".join(self._pieces)
        self._pieces = []
        self._paragraphs.release(len(text))
        return text

    def _flush_text(self) -> None:
        """Add the text since the last tag to the paragraphs."""
        if not self._pieces:
            return
        text = self._take_text()
        if self._continues_word:
            text = text.lstrip()
        if text.isspace():
            self._add_white_space(text)
        elif text:
            self._holds_text[-1] = True
            self._separate_from_previous_text(text)
            if "\n" in text:
                self._add_lines(text)
            else:
                self._paragraphs.add_verbatim(text)

    def _add_white_space(self, text: str) -> None:
        if self._names[-1] in REJECTED_CHILDREN:  # It only separates the alternatives.
            return
        self._paragraphs.add_text(text)
        # Indentation has line breaks, so a single space between elements is part of a text.
        depth = len(self._names)
        if text == " " and depth > ROOT_DEPTH and depth == self._min_depth:
            self._holds_text[-1] = True

    def _separate_from_previous_text(self, text: str) -> None:
        """End the paragraph or add a space, if the tags since the previous text call for that."""
        paragraphs = self._paragraphs
        common_depth = max(self._min_depth, ROOT_DEPTH)
        if self._may_end_paragraph and not self._holds_text[common_depth - 1]:
            paragraphs.end_paragraph()
        elif self._may_end_word and paragraphs.last_character.isalnum() and text[0].isalnum():
            paragraphs.add_text(" ")
        if self._names[-1] == "sup" and text[0].isdigit():  # This is a footnote mark or a power.
            paragraphs.add_text(" ")
        self._min_depth = len(self._names)
        self._may_end_paragraph = False
        self._may_end_word = False
        self._continues_word = False

    def _add_lines(self, text: str) -> None:
        """Add text in which a blank line between two words ends a paragraph."""
        first_word = len(text) - len(text.lstrip())
        start = 0
        for blank_line in BLANK_LINE.finditer(text, first_word, len(text.rstrip())):
            self._paragraphs.add_text(text[start : blank_line.start()])
            self._paragraphs.end_paragraph()
            start = blank_line.end()
        self._paragraphs.add_text(text[start:])

    def _record_apparatus(self, tag: str, attributes: dict[str, str]) -> None:
        """Divert the events until the <app> ends, and then replay them."""
        apparatus = ApparatusRecorder()

        def end(tag: str) -> None:
            apparatus.end(tag)
            if apparatus.is_complete:
                self._replay_apparatus(apparatus)

        def data(text: str) -> None:
            self._merger.has_progress = True
            self._paragraphs.reserve(len(text))
            apparatus.data(text)

        self._apparatus = apparatus
        apparatus.start(tag, attributes)
        self._set_handlers(apparatus.start, end, data)

    def _replay_apparatus(self, apparatus: ApparatusRecorder) -> None:
        self._paragraphs.release(apparatus.text_length)
        self._set_handlers(self._start, self._end, self._data)
        for event in apparatus.events:
            if isinstance(event, StartEvent):
                self._start(event.tag, event.attributes, event.is_chosen)
            elif isinstance(event, EndEvent):
                self._end(event.tag)
            else:
                self._data(event)
        self._apparatus = None

    def _undefined_entity(self, name: str, is_parameter_entity: bool) -> None:
        """Expand one of HTML's entities, which documents often use without defining them."""
        characters = html5.get(f"{name};")
        if characters:
            handle_data = cast(Handler, self.parser.CharacterDataHandler)
            handle_data(characters)
        elif not is_parameter_entity and self._skipped_depth is None:
            raise self._entity_error(f"the entity &{name}; is not defined in this file")

    def _external_entity(
        self, context: str | None, base: str | None, system_id: str | None, public_id: str | None
    ) -> int:
        if context:  # Only a DTD has no context.
            problem = f"an entity stands for the file {system_id!r}, which is not read"
            raise self._entity_error(problem)
        return 1  # This tells Expat to go on.

    def _entity_error(self, problem: str) -> InputError:
        advice = "expand the entities first, with `xmllint --noent --loaddtd` on the main file"
        return InputError(self._body.source, self.parser.CurrentLineNumber, f"{problem}; {advice}")
