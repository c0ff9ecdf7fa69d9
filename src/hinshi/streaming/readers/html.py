"""Extracting the running text of HTML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape

from lxml import etree

from hinshi.io.byte_stream import CHUNK_BYTES
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.streaming.parts import TextBlock
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, ChunkMerger, Paragraphs, too_deep_error

# As in a browser, any other element is inline.
BLOCK_ELEMENTS = frozenset(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
RUBY_READINGS = frozenset(("rp", "rt", "rtc"))
SKIPPED_ELEMENTS = RUBY_READINGS | frozenset(
    """audio canvas datalist iframe math noframes noscript object pre script select style svg
    template textarea title video xml xmp""".split()  # noqa: SIM905
)
HIDING_ATTRIBUTES = frozenset(("hidden", "style", "data-footnote-ref", "data-footnote-backref"))

# A reference to a footnote, such as 1, *, [2, 3] or [note 4].
FOOTNOTE_MARK = re.compile(r"\s*(?:[\[(]?[\d*†‡§][-–,\s\d*†‡§\[\]()]{0,80}|\[\w{1,4}( \d+)?\]\s*)")
# The symbol of a link to a heading, or of a link back from a footnote.
LINK_SYMBOL = re.compile(r"\s*[¶#↑↩^🔗]\ufe0e?\s*")
# A footnote's number follows three letters, a CJK character or punctuation. In km2, 2 is a power.
BEFORE_FOOTNOTE = re.compile(r"(?:[^\W\d]{3}|[^\W\d\0-\u2fff]|[.,;:!?'\"’”»。、])\Z")
CONTEXT_LENGTH = 3  # The number of characters that this pattern looks at.
MAX_SUFFIX_LENGTH = 4  # A short superscript is the end of its word, as in 1st and Mlle.

CDATA_START = "<![CDATA["
CDATA_END = "]]>"
# An older libxml2, which lxml has on Windows, loses text if a chunk ends inside a tag.
CAN_PARSE_CHUNKS = etree.LIBXML_VERSION >= (2, 14)


def split_into_chunks(html: str) -> Iterator[str]:
    """Split a whole document, so that tagging can start before it has all been parsed."""
    for start in range(0, len(html), CHUNK_BYTES):
        yield html[start : start + CHUNK_BYTES]


def read_html(chunks: Iterable[str], paragraphs: Paragraphs) -> Iterator[TextBlock]:
    """Parse the chunks of a page into `paragraphs`, and yield its blocks as they are completed."""
    merger = ChunkMerger(paragraphs.source)
    extractor = _HtmlTextExtractor(paragraphs, merger)
    parser = etree.HTMLParser(target=extractor, huge_tree=True, no_network=True)
    parser.feed("")  # Closing a parser that was never fed is an error.
    chunks = _escape_cdata(chunks)
    chunks = merger.merge(chunks) if CAN_PARSE_CHUNKS else ["".join(chunks)]
    for chunk in chunks:
        parser.feed(chunk)
        yield from paragraphs.take_blocks()
    parser.close()
    yield from paragraphs.take_blocks()


def _escape_cdata(chunks: Iterable[str]) -> Iterator[str]:
    """Turn XHTML's CDATA sections into text, because an HTML parser takes them for comments."""
    pending = ""
    for chunk in chunks:
        already_searched = max(len(pending) - len(CDATA_END), 0)
        pending += chunk
        position = 0
        while (start := pending.find(CDATA_START, position)) >= 0:
            end = pending.find(CDATA_END, max(start, already_searched))
            if end < 0:
                break
            content = pending[start + len(CDATA_START) : end]
            yield pending[position:start] + escape(content, quote=False)
            position = end + len(CDATA_END)
        if start >= 0 and len(pending) - start <= MAX_RECORD_SIZE:
            keep_from = start  # Wait for the end of this section.
        else:
            # The chunk may end in the first characters of CDATA_START.
            keep_from = max(len(pending) - len(CDATA_START), position)
        yield pending[position:keep_from]
        pending = pending[keep_from:]
    yield pending


class _PossibleMark:
    """An open <sup> or link within the page, which may turn out to hold a footnote mark."""

    def __init__(self, depth: int, first_piece: int) -> None:
        self.depth = depth
        self.first_piece = first_piece  # The index of its first piece of text.
        self.tags: set[str] = set()  # It may be both, as in <sup><a href="#note">.


class _HtmlTextExtractor:
    """An lxml parser target. lxml also calls its methods for the tags that a page omits."""

    def __init__(self, paragraphs: Paragraphs, merger: ChunkMerger) -> None:
        self._paragraphs = paragraphs
        self._merger = merger
        self._pieces: list[str] = []  # The text so far, which tags, entities and chunks break up.
        self._depth = 0
        # The outermost open element that has no running text.
        self._skipped_depth: int | None = None
        self._skipped_tag = ""
        self._mark: _PossibleMark | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._merger.has_progress = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep_error(self._paragraphs.source, None)
        if self._skipped_depth is not None:
            # The next base text ends a ruby reading that has no end tag.
            if not (tag == "rb" and self._skipped_tag in RUBY_READINGS):
                return
            self._skipped_depth = None

        if tag in BLOCK_ELEMENTS:
            self._end_paragraph()
        elif tag == "br":
            self._flush_text()
            self._paragraphs.add_verbatim("\n")
        elif tag == "img" and self._pieces:
            self._pieces.append(" ")
        elif tag == "sup" or (tag == "a" and "#" in attributes.get("href", "")):
            if self._mark is None:
                self._mark = _PossibleMark(self._depth, first_piece=len(self._pieces))
            self._mark.tags.add(tag)

        if tag in SKIPPED_ELEMENTS or (attributes and _is_hidden(attributes)):
            self._skipped_depth = self._depth
            self._skipped_tag = tag

    def end(self, tag: str) -> None:
        if self._depth == self._skipped_depth:  # The skipped element ends here.
            self._skipped_depth = None
        if self._mark and self._mark.depth == self._depth:
            self._end_mark(self._mark)
        self._depth -= 1
        if tag in BLOCK_ELEMENTS and self._skipped_depth is None:
            self._end_paragraph()

    def data(self, text: str) -> None:
        self._merger.has_progress = True
        if self._skipped_depth is None:
            self._pieces.append(text)
            self._paragraphs.reserve(len(text))

    def comment(self, text: str) -> None:
        self._merger.has_progress = True

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        self._flush_text()
        self._paragraphs.end_paragraph()

    def _flush_text(self) -> None:
        self._mark = None
        if self._pieces:
            text = "".join(self._pieces)
            self._pieces = []
            self._paragraphs.release(len(text))
            self._paragraphs.add_text(text)

    def _end_mark(self, mark: _PossibleMark) -> None:
        """Drop a footnote mark, and keep any other superscript from joining the word before it."""
        self._mark = None
        start = mark.first_piece
        text = "".join(self._pieces[start:])
        before = "".join(self._pieces[max(start - CONTEXT_LENGTH, 0) : start])[-CONTEXT_LENGTH:]
        if _is_footnote_mark(text, before, mark.tags):
            self._paragraphs.release(len(text))
            del self._pieces[start:]
        elif "sup" in mark.tags:
            is_suffix = text.isalpha() and len(text) <= MAX_SUFFIX_LENGTH
            is_power_of_unit = before[-1:].isalpha() and text.isdigit()  # As in km2.
            if not (is_suffix or is_power_of_unit):
                self._pieces.insert(start, " ")


def _is_footnote_mark(text: str, before: str, tags: set[str]) -> bool:
    """Return whether the text of a superscript or a link is navigation rather than prose."""
    is_link = "a" in tags
    if not FOOTNOTE_MARK.fullmatch(text):
        return is_link and LINK_SYMBOL.fullmatch(text) is not None
    if is_link and "sup" in tags:
        return True
    # A bare number may also be a power, or the link in "see section 3".
    return "[" in text or BEFORE_FOOTNOTE.search(before) is not None


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    for name in HIDING_ATTRIBUTES.intersection(attributes):
        if name == "style":
            if "display:none" in attributes[name].replace(" ", ""):
                return True
        elif attributes[name] != "until-found":  # That is a collapsed section, which readers open.
            return True
    return False
