"""What the HTML and XML readers share: feeding a parser, and collecting the text it reports."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.streaming.parts import TextBlock, XmlTag

MAX_DEPTH = 10_000  # The limit on elements inside one another.
SOFT_HYPHEN = "\u00ad"
LINE_BREAK_WITH_INDENT = re.compile(r"\n\s*")
# The segmenter joins a word that is hyphenated across a line break, so such a break is kept.
LINE_BREAK_WITHOUT_HYPHEN = re.compile(r"\n(?<![-\u00ad\u2010]\n)")
# Between Japanese or Chinese characters, a line break does not stand for a space.
CJK_CHARACTER = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
CJK_LINE_BREAK = re.compile(rf"\n(?<={CJK_CHARACTER}\n)(?={CJK_CHARACTER})")
# Inside a word, &shy; is invisible, and only says where the word may be broken.
INVISIBLE_SOFT_HYPHEN = re.compile(r"\u00ad(?=\S)")

Piece = str | XmlTag


def too_deep_error(source: str, line: int | None) -> InputError:
    return InputError(source, line, f"elements are nested deeper than the limit of {MAX_DEPTH:,}")


class ChunkMerger:
    """Keeps the time of parsing linear, however long a tag or comment is.

    A parser reads an unfinished tag or comment again with every chunk. So while it reports no
    progress, chunks are merged into ever larger ones.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self.has_progress = False  # The parser's handlers set this.

    def merge(self, chunks: Iterable[str]) -> Iterator[str]:
        waiting: list[str] = []
        waiting_length = 0
        stalled_length = 0  # How much the parser has been given since it last made progress.
        for chunk in chunks:
            waiting.append(chunk)
            waiting_length += len(chunk)
            if waiting_length < min(stalled_length, MAX_RECORD_SIZE - stalled_length):
                continue
            self.has_progress = False
            yield "".join(waiting)
            stalled_length = 0 if self.has_progress else stalled_length + waiting_length
            waiting = []
            waiting_length = 0
            if stalled_length > MAX_RECORD_SIZE:
                limit = f"the limit of {MAX_RECORD_SIZE:,} characters"
                raise InputError(self._source, None, f"a tag or comment is longer than {limit}")
        yield "".join(waiting)


class Paragraphs:
    """Collects a document's text and XML tags, and hands out the paragraphs that have ended."""

    def __init__(self, source: str, keep_line_breaks: bool) -> None:
        self.source = source
        self.total_length = 0  # The number of characters in all the blocks so far.
        self._keep_line_breaks = keep_line_breaks
        self._ended: list[Piece] = []
        # These describe the current paragraph.
        self.pieces: list[Piece] = []
        self.last_character = ""
        self._footnotes: list[Piece] = []
        self._length = 0

    def add_text(self, text: str) -> None:
        """Add text from markup, in which a line break is only a space."""
        if "\n" in text and not self._keep_line_breaks:
            text = LINE_BREAK_WITH_INDENT.sub("\n", text)
            text = CJK_LINE_BREAK.sub("", text)
            text = LINE_BREAK_WITHOUT_HYPHEN.sub(" ", text)
        if SOFT_HYPHEN in text:
            text = INVISIBLE_SOFT_HYPHEN.sub("", text)
        self.add_verbatim(text)

    def add_verbatim(self, text: str) -> None:
        """Add text with its line breaks. Only spaces that follow other white space are dropped."""
        if self.last_character in ("", " ", "\n"):
            text = text.lstrip(" \t")
        if text:
            self.pieces.append(text)
            self.last_character = text[-1]
            self.reserve(len(text))

    def reserve(self, length: int) -> None:
        """Count characters toward the paragraph's limit. Readers do so for text that they hold."""
        self._length += length
        if self._length > MAX_RECORD_SIZE:
            message = f"a paragraph is longer than the limit of {MAX_RECORD_SIZE:,} characters"
            raise InputError(self.source, None, message)

    def release(self, length: int) -> None:
        """Undo `reserve`, for held text that is now added or dropped."""
        self._length -= length

    def end_paragraph(self) -> None:
        if not self.pieces:
            return
        self._ended += self.pieces
        if self.last_character:
            self._ended.append("\n\n")
        self._ended += self._footnotes
        self.pieces = []
        self.last_character = ""
        self._footnotes = []
        self._length = 0

    def start_footnote(self) -> Paragraphs:
        """Return a separate collector for a footnote, to be passed to `end_footnote`."""
        return Paragraphs(self.source, self._keep_line_breaks)

    def end_footnote(self, footnote: Paragraphs) -> None:
        """Put the footnote's text after the current paragraph."""
        footnote.end_paragraph()
        self._footnotes += footnote._ended

    def take_blocks(self) -> Iterator[TextBlock]:
        """Remove the paragraphs that have ended, and yield them as one block if there are any."""
        # A blank line at the start tells the segmenter that the block starts a paragraph.
        data = bytearray(b"\n\n" if self.total_length else b"")
        offset = self.total_length - len(data)
        xml_tags = []
        for piece in self._ended:
            if isinstance(piece, str):
                data += piece.encode()
                self.total_length += len(piece)
            else:
                xml_tags.append(XmlTag(piece.name, piece.attributes, piece.kind, offset=len(data)))
        self._ended = []
        if xml_tags or data.strip():
            # An empty block would mean that a pipe has paused.
            yield TextBlock(bytes(data) or b"\n", offset=offset, xml_tags=xml_tags)
