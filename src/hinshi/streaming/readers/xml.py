"""The text of XML, TEI included, with marks for its elements.

No schema says which elements are blocks. Beside the names listed here, an element is inline if it
stands in its parent's own text, or a space parts it from its neighbour. So is whatever it holds, as
in "press <keyseq><key>Ctrl</key><key>C</key></keyseq>". Otherwise it is a block.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from pyexpat import ExpatError, ParserCreate, errors
from typing import cast

from hinshi.errors import InputError
from hinshi.streaming.parts import Block, Mark
from hinshi.streaming.readers.apparatus import READINGS, Apparatus, plain_name
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, Pacer, Paragraphs, too_deep

BLOCKS = frozenset(
    """ab abstract blockquote body caption cell dateline div div1 div2 div3 doc entry figure h1 h2
    h3 head headline indexterm informalfigure informaltable item lg li list listitem member note p
    para paragraph programlisting row s screen sec section sent sentence signed simpara sp speaker
    stage table td text textobject th tr u variablelist varlistentry""".split()  # noqa: SIM905
)
# These hold running text, even if it starts with an element.
TEXT_HOLDERS = frozenset(("ab", "h1", "h2", "h3", "l", "p", "para", "s", "simpara", "title"))
# These may begin or end inside a word.
STYLES = frozenset(
    """add app b bold c choice corr damage em emph emphasis ex expan g hi i italic lem rdg rdggrp
    reg sc span strong style sub sup supplied unclear""".split()  # noqa: SIM905
)
# These continue a sentence, even with no text between them. A line of verse is one.
INLINE = STYLES | frozenset(
    """a date foreign forename l mw name num orgname pc persname phr placename q ref rs said seg
    surname term tok token w word xref""".split()  # noqa: SIM905
)
BREAKS = ("lb", "pb", "cb", "br")
NOT_TEXT = ("teiheader", "fw", "del")
# Elements that offer alternatives, and those of them that are not the editor's choice.
REJECTED_IN = {"choice": ("sic", "orig", "abbr"), "app": ("rdg", "wit"), "rdggrp": ("rdg", "wit")}
# These interrupt a sentence. DocBook's `textobject` describes a picture.
NOTES = ("note", "footnote", "fn", "indexterm", "textobject")
# Many corpora are a row of documents with no root, so one is put around them, after the prolog.
PROLOG = r"(?s)(\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(\[.*?\]\s*)?>)*"
MAX_PROLOG_LENGTH = 1 << 20
BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")

Handler = Callable[..., object]


def read_xml(chunks: Iterable[str], paragraphs: Paragraphs, has_marks: bool) -> Iterator[Block]:
    pacer = Pacer(paragraphs.source)
    reader = _Reader(paragraphs, pacer, has_marks)
    try:
        for chunk in pacer.paced(_with_root(iter(chunks))):
            reader.parser.Parse(chunk)
            yield from paragraphs.blocks()
        reader.parser.Parse("", True)
    except ExpatError as error:
        message = f"cannot be read as XML: {errors.messages[error.code]}"
        advice = "mend it, or pass --from html, which forgives such faults"
        if "amplification" in message:
            message = "its entities unfold past the limit of 100 times the file's size"
            advice = "remove their definitions"
        raise InputError(paragraphs.source, error.lineno, f"{message}; {advice}") from None
    paragraphs.end()
    yield from paragraphs.blocks()


def _with_root(chunks: Iterator[str]) -> Iterator[str]:
    head, end = "", 0
    for chunk in chunks:
        head += chunk
        end = re.match(PROLOG, head).end()  # type: ignore[union-attr]
        if re.match(r"<[^?!]|[^<]", head[end:]) or len(head) > MAX_PROLOG_LENGTH:
            break
    prolog = head[:end].lstrip()
    yield prolog + "\n" * head.count("\n", 0, end - len(prolog)) + "<_>" + head[end:]
    yield from chunks
    yield "</_>"


class _Reader:
    def __init__(self, paragraphs: Paragraphs, pacer: Pacer, has_marks: bool) -> None:
        self._pacer = pacer
        self._paragraphs = self._main = paragraphs
        self._has_marks = has_marks
        self._names: list[str] = []  # Of the open elements, in lower case and without a prefix.
        self._has_text: list[bool] = []  # For each, whether it holds running text.
        self._text: list[str] = []  # Since the last tag.
        self._skipped_depth = self._note_depth = 0
        # Since the last text: the least depth, and what the tags may mean.
        self._least_depth = 0
        self._may_end_paragraph = self._may_end_word = self._joins = False
        self._apparatus: Apparatus | None = None
        parser = self.parser = ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # None is ever fetched, but then &eacute; is no fault.
        parser.SkippedEntityHandler = self._entity
        parser.ExternalEntityRefHandler = self._external_entity
        parser.CommentHandler = parser.ProcessingInstructionHandler = self._advance
        self._listen(self._start, self._end, self._data)

    def _listen(self, start: Handler, end: Handler, data: Handler) -> None:
        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = end
        self.parser.CharacterDataHandler = data

    def _advance(self, *_: str) -> None:
        self._pacer.has_advanced = True

    def _start(self, tag: str, attributes: dict[str, str], is_chosen: bool = False) -> None:
        self._pacer.has_advanced = True
        name = plain_name(tag)
        parent = self._names[-1] if self._names else ""
        if name in READINGS and parent == "app" and not (self._apparatus or self._skipped_depth):
            return self._hold_readings(tag, attributes)
        if name in BREAKS and not self._skipped_depth:
            self._break(attributes.get("break") == "no")
        self._flush()
        is_in_text = len(self._names) > 1 and self._has_text[-1]
        is_inline = is_in_text and name not in BLOCKS and name not in NOTES
        self._names.append(name)
        self._has_text.append(is_inline or name in TEXT_HOLDERS)
        if len(self._names) > MAX_DEPTH:
            raise too_deep(self._main.source, self.parser.CurrentLineNumber)
        if self._skipped_depth:
            return
        if name in NOT_TEXT or (name in REJECTED_IN.get(parent, ()) and not is_chosen):
            self._skipped_depth = len(self._names)
            return
        if name in NOTES and self._paragraphs.last and not self._note_depth:
            self._note_depth = len(self._names)
            self._paragraphs = self._main.aside()
        self._tag(name)
        if self._has_marks and len(self._names) > 1:
            self._paragraphs.pieces.append(Mark(0, tag, attributes, 1))

    def _hold_readings(self, tag: str, attributes: dict[str, str]) -> None:
        """Which reading is tagged is known only at the end of the <app>."""

        def end(tag: str) -> None:
            if not apparatus.end(tag):
                return
            self._paragraphs.count(-apparatus.length)
            self._listen(self._start, self._end, self._data)
            for event in apparatus.events:
                if isinstance(event, str):
                    self._data(event)
                elif event.attributes is None:
                    self._end(event.tag)
                else:
                    self._start(event.tag, event.attributes, event.is_chosen)
            self._apparatus = None

        def data(text: str) -> None:
            self._pacer.has_advanced = True
            self._paragraphs.count(len(text))
            apparatus.data(text)

        self._apparatus = apparatus = Apparatus()
        apparatus.start(tag, attributes)
        self._listen(apparatus.start, end, data)

    def _end(self, tag: str) -> None:
        self._flush()
        depth = len(self._names)
        name = self._names.pop()
        self._has_text.pop()
        self._least_depth = min(self._least_depth, depth - 1)
        if self._skipped_depth:
            if depth == self._skipped_depth:  # The element that is left out ends here.
                self._skipped_depth = 0
            return
        if self._has_marks and depth > 1:
            pieces = self._paragraphs.pieces
            if pieces and isinstance(last := pieces[-1], Mark) and last.step == 1:
                pieces[-1] = last._replace(step=0)
            else:
                pieces.append(Mark(0, tag, {}, -1))
        self._tag(name)
        if depth == self._note_depth:
            self._paragraphs.end()
            self._main.after += self._paragraphs.take()
            self._paragraphs, self._note_depth = self._main, 0
            self._may_end_paragraph = False

    def _tag(self, name: str) -> None:
        if name in BLOCKS:
            self._paragraphs.end()
        elif name not in STYLES and name not in BREAKS:
            self._may_end_word = True
            self._may_end_paragraph |= name not in INLINE

    def _break(self, is_inside_word: bool) -> None:
        text = "".join(self._text)
        ends_in_hyphen = text.rstrip().endswith(("-", "\u00ad", "\u2010"))
        self._paragraphs.count(-len(text))
        text = text.rstrip()
        if ends_in_hyphen or not is_inside_word:
            text += "\n"
        self._text = []
        self._data(text)
        self._flush()
        self._joins |= is_inside_word or ends_in_hyphen

    def _data(self, text: str) -> None:
        self._pacer.has_advanced = True
        if not self._skipped_depth:
            self._text.append(text)
            self._paragraphs.count(len(text))

    def _flush(self) -> None:
        if not self._text:
            return
        text = "".join(self._text)
        self._text = []
        paragraphs = self._paragraphs
        paragraphs.count(-len(text))
        if self._joins:
            text = text.lstrip()
        if not text or text.isspace():
            if text and self._names[-1] not in REJECTED_IN:
                paragraphs.add(text)
                # Indenting takes line breaks, so one space between elements is the author's own.
                if text == " " and self._least_depth == len(self._names) > 1:
                    self._has_text[-1] = True
            return
        self._has_text[-1] = True
        if self._may_end_paragraph and not self._has_text[max(self._least_depth, 1) - 1]:
            paragraphs.end()
        elif self._may_end_word and paragraphs.last.isalnum() and text[0].isalnum():
            paragraphs.add(" ")
        if self._names[-1] == "sup" and text[0].isdigit():  # A footnote's mark, or a power.
            paragraphs.add(" ")
        self._least_depth = len(self._names)
        self._may_end_paragraph = self._may_end_word = self._joins = False
        if "\n" not in text:
            return paragraphs.add_as_it_is(text)
        start, words = 0, text.strip()
        margin = text.index(words[0])
        for blank_line in BLANK_LINE.finditer(words):
            paragraphs.add(text[start : margin + blank_line.start()])
            paragraphs.end()
            start = margin + blank_line.end()
        paragraphs.add(text[start:])

    def _entity(self, name: str, is_parameter: bool) -> None:
        if f"{name};" in html5:
            cast(Handler, self.parser.CharacterDataHandler)(html5[f"{name};"])
        elif not is_parameter and not self._skipped_depth:
            raise self._error(f"the entity &{name}; is not defined in this file")

    def _external_entity(
        self, context: str | None, _: object, file: str | None, *__: object
    ) -> int:
        if context:
            raise self._error(f"an entity stands for the file {file!r}, which is not read")
        return 1

    def _error(self, message: str) -> InputError:
        advice = "put its text in, as with `xmllint --noent --loaddtd` on the document's main file"
        return InputError(self._main.source, self.parser.CurrentLineNumber, f"{message}; {advice}")
