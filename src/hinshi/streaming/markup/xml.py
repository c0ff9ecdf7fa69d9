"""The text of XML, TEI included, with marks for its elements.

No schema says which elements are blocks. Beside the names listed here, an element is inline if it
stands in its parent's own text, and a block if its parent holds nothing but elements.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from pyexpat import ExpatError, ParserCreate, errors

from hinshi.errors import InputError
from hinshi.streaming.blocks import Block
from hinshi.streaming.escaping import attributes as attributes_of
from hinshi.streaming.markup.paragraphs import DEEPEST, Mark, Paragraphs

BLOCKS = frozenset(
    """ab abstract body caption cell dateline div div1 div2 div3 doc entry h1 h2 h3 head headline
    item lg li list note p para paragraph row s sec section sent sentence signed sp speaker stage
    td text th tr u""".split()  # noqa: SIM905
)
# These may begin or end inside a word.
STYLES = frozenset(
    """add b bold c choice corr damage em emph emphasis ex expan g hi i italic reg sc span strong
    sub sup supplied unclear""".split()  # noqa: SIM905
)
# These continue a sentence, even with no text between them. A line of verse is one.
INLINE = STYLES | frozenset(
    """a date foreign forename l mw name num orgname pc persname phr placename q ref rs said seg
    surname term tok token w word xref""".split()  # noqa: SIM905
)
BREAKS = ("lb", "pb", "cb", "br")
NOT_TEXT = ("teiheader", "fw", "del", "rdg", "script", "style")
NOT_TEXT_IN_CHOICE = ("sic", "orig", "abbr")
NOTES = ("note", "footnote", "fn")
# Many corpora are a row of documents with no root, so one is put around them, after the prolog.
PROLOG = r"(?s)(\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(\[.*?\]\s*)?>)*"
LONGEST_PROLOG = 1 << 20
BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")


def read_xml(chunks: Iterable[str], paragraphs: Paragraphs, has_marks: bool) -> Iterator[Block]:
    reader = _Reader(paragraphs, has_marks)
    try:
        for chunk in _with_root(iter(chunks)):
            reader.parser.Parse(chunk)
            yield from paragraphs.blocks()
        reader.parser.Parse("", True)
    except ExpatError as error:
        fault = f"cannot be read as XML: {errors.messages[error.code]}"
        advice = "mend it, or pass --from html, which forgives such faults"
        if "amplification" in fault:
            fault = "its entities unfold past the limit of 100 times the file's size"
            advice = "remove their definitions"
        raise InputError(paragraphs.source, error.lineno, f"{fault}; {advice}") from None
    paragraphs.end()
    yield from paragraphs.blocks()


def _with_root(chunks: Iterator[str]) -> Iterator[str]:
    head, end = "", 0
    for chunk in chunks:
        head += chunk
        end = re.match(PROLOG, head).end()  # type: ignore[union-attr]
        if re.match(r"<[^?!]|[^<]", head[end:]) or len(head) > LONGEST_PROLOG:
            break
    prolog = head[:end].lstrip()
    yield prolog + "\n" * head.count("\n", 0, end - len(prolog)) + "<_>" + head[end:]
    yield from chunks
    yield "</_>"


class _Reader:
    def __init__(self, paragraphs: Paragraphs, has_marks: bool) -> None:
        self._paragraphs = self._main = paragraphs
        self._has_marks = has_marks
        self._names: list[str] = []  # Of the open elements, in lower case and without a prefix.
        self._has_text: list[bool] = []  # For each, whether it has shown text of its own.
        self._text: list[str] = []  # Since the last tag.
        self._skipped_depth = self._note_depth = 0
        # Since the last text: the least depth, and what the tags may mean.
        self._least_depth = 0
        self._may_end_paragraph = self._may_end_word = self._joins = False
        parser = self.parser = ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # None is ever fetched, but then &eacute; is no fault.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.SkippedEntityHandler = self._data, self._entity
        parser.ExternalEntityRefHandler = self._external_entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2].lower()
        is_choice = self._names[-1:] == ["choice"]
        if name in BREAKS and not self._skipped_depth:
            self._break(attributes.get("break") == "no")
        self._flush()
        self._names.append(name)
        self._has_text.append(False)
        if len(self._names) > DEEPEST:
            raise self._main.too_deep(self.parser.CurrentLineNumber)
        if self._skipped_depth:
            return
        if name in NOT_TEXT or (is_choice and name in NOT_TEXT_IN_CHOICE):
            self._skipped_depth = len(self._names)
            return
        if name in NOTES and self._paragraphs.last and not self._note_depth:
            self._note_depth = len(self._names)
            self._paragraphs = self._main.aside()
        self._tag(name)
        if self._has_marks and len(self._names) > 1:
            tag = tag.replace(":", "_")
            line = f"<{tag}{attributes_of(attributes) if attributes else ''}>\n".encode()
            self._paragraphs.pieces.append(Mark(0, tag, line, 1))

    def _end(self, tag: str) -> None:
        self._flush()
        depth, name = len(self._names), self._names.pop()
        self._has_text.pop()
        self._least_depth = min(self._least_depth, depth - 1)
        if self._skipped_depth:
            self._skipped_depth *= self._skipped_depth != depth
            return
        if self._has_marks and depth > 1:
            pieces = self._paragraphs.pieces
            if pieces and isinstance(last := pieces[-1], Mark) and last.step == 1:
                pieces[-1] = last._replace(line=last.line[:-2] + b"/>\n", step=0)
            else:
                pieces.append(Mark(0, tag, b"", -1))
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
        text = text.rstrip() + "\n" * (ends_in_hyphen or not is_inside_word)
        self._text = []
        self._data(text)
        self._flush()
        self._joins |= is_inside_word or ends_in_hyphen

    def _data(self, text: str) -> None:
        if not self._skipped_depth:
            self._text.append(text)
            self._paragraphs.count(len(text))

    def _flush(self) -> None:
        if not self._text:
            return
        text, self._text, paragraphs = "".join(self._text), [], self._paragraphs
        paragraphs.count(-len(text))
        if self._joins:
            text = text.lstrip()
        if not text or text.isspace():
            if text and self._names[-1] != "choice":
                paragraphs.add(text)
            return
        self._has_text[-1] = True
        if self._may_end_paragraph and not self._has_text[max(self._least_depth, 1) - 1]:
            paragraphs.end()
        elif self._may_end_word and paragraphs.last.isalnum() and text[0].isalnum():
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
            self._data(html5[f"{name};"])
        elif not is_parameter and not self._skipped_depth:
            raise self._error(f"the entity &{name}; is not defined in this file")

    def _external_entity(
        self, context: str | None, _: object, file: str | None, *__: object
    ) -> int:
        if context:
            raise self._error(f"an entity stands for the file {file!r}, which is not read")
        return 1

    def _error(self, fault: str) -> InputError:
        advice = "put its text in, as with `xmllint --noent --loaddtd`"
        return InputError(self._main.source, self.parser.CurrentLineNumber, f"{fault}; {advice}")
