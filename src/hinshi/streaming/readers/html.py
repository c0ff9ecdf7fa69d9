"""The running text of HTML."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape

from lxml import etree

from hinshi.io.files import CHUNK_BYTES, MAX_RECORD_SIZE
from hinshi.streaming.parts import Block
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, Pacer, Paragraphs, too_deep

# As in a browser, any other element is inline.
BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
RUBY_NOTES = frozenset(("rp", "rt", "rtc"))
NOT_TEXT = RUBY_NOTES | frozenset(
    """audio canvas datalist iframe math noframes noscript object pre script select style svg
    template textarea title video xml xmp""".split()  # noqa: SIM905
)
HIDING = frozenset(("hidden", "style", "data-footnote-ref", "data-footnote-backref"))
# The sign of a footnote, of the way back from one, or of a link to a heading.
NOTE_MARK = re.compile(r"\s*(?:[\[(]?[\d*†‡§][-–,\s\d*†‡§\[\]()]{0,80}|\[\w{1,4}( \d+)?\]\s*)")
LINK_SIGN = re.compile(r"\s*[¶#↑↩^🔗]\ufe0e?\s*")
# What a raised number follows if it is a footnote's, and not a power as in km2 or 10^3.
BEFORE_NOTE = re.compile(r"(?:[^\W\d]{3}|[^\W\d\0-\u2fff]|[.,;:!?'\"’”»。、])\Z")
CDATA_START, CDATA_END = "<![CDATA[", "]]>"
# An older libxml2, which lxml has on Windows, loses text if a chunk ends inside a tag.
PARSES_CHUNKS = etree.LIBXML_VERSION >= (2, 14)


def in_chunks(html: str) -> Iterator[str]:
    return (html[start : start + CHUNK_BYTES] for start in range(0, len(html), CHUNK_BYTES))


def read_html(chunks: Iterable[str], paragraphs: Paragraphs) -> Iterator[Block]:
    pacer = Pacer(paragraphs.source)
    target = _Target(paragraphs, pacer)
    parser = etree.HTMLParser(target=target, huge_tree=True, no_network=True)
    parser.feed("")
    chunks = _with_cdata_as_text(chunks)
    chunks = pacer.paced(chunks) if PARSES_CHUNKS else ["".join(chunks)]
    for chunk in chunks:
        parser.feed(chunk)
        yield from paragraphs.blocks()
    parser.close()
    yield from paragraphs.blocks()


def _with_cdata_as_text(chunks: Iterable[str]) -> Iterator[str]:
    """XHTML may have CDATA sections, which an HTML parser would take for comments."""
    held = ""
    for chunk in chunks:
        searched = max(len(held) - len(CDATA_END), 0)
        held += chunk
        done = 0
        while (start := held.find(CDATA_START, done)) >= 0:
            end = held.find(CDATA_END, max(start, searched))
            if end < 0:
                break
            yield held[done:start] + escape(held[start + len(CDATA_START) : end], quote=False)
            done = end + len(CDATA_END)
        if start < 0 or len(held) - start > MAX_RECORD_SIZE:
            start = max(len(held) - len(CDATA_START), done)  # The next may begin in this chunk.
        yield held[done:start]
        held = held[start:]
    yield held


class _Target:
    """lxml calls these methods, also for the tags that a page leaves out."""

    def __init__(self, paragraphs: Paragraphs, pacer: Pacer) -> None:
        self._paragraphs = paragraphs
        self._pacer = pacer
        self._text: list[str] = []  # Entities and chunks cut it into pieces.
        self._depth = 0
        self._skipped_depth = 0  # Of the outermost open element that holds no running text.
        self._skipped_tag = ""
        # An open <sup>, or link within the page, which may turn out to hold a footnote's mark.
        self._mark_depth = 0
        self._mark_start = 0  # The index of its first piece of text.
        self._mark_tags: set[str] = set()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._pacer.has_advanced = True
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep(self._paragraphs.source, None)
        if self._skipped_depth:
            if tag != "rb" or self._skipped_tag not in RUBY_NOTES:
                return
            self._skipped_depth = 0  # The next base text ends a reading that has no end tag.
        if tag in BLOCKS:
            self.close()
        elif tag == "br":
            self._flush()
            self._paragraphs.add_as_it_is("\n")
        elif tag == "img" and self._text:
            self._text.append(" ")
        elif tag == "sup" or (tag == "a" and "#" in attributes.get("href", "")):
            if not self._mark_depth:
                self._mark_depth = self._depth
                self._mark_start = len(self._text)
                self._mark_tags = set()
            self._mark_tags.add(tag)
        if tag in NOT_TEXT or (attributes and _is_hidden(attributes)):
            self._skipped_depth = self._depth
            self._skipped_tag = tag

    def end(self, tag: str) -> None:
        if self._skipped_depth == self._depth:
            self._skipped_depth = 0
        if self._mark_depth == self._depth:
            self._end_mark()
        self._depth -= 1
        if tag in BLOCKS and not self._skipped_depth:
            self.close()

    def data(self, text: str) -> None:
        self._pacer.has_advanced = True
        if not self._skipped_depth:
            self._text.append(text)
            self._paragraphs.count(len(text))

    def comment(self, _: str) -> None:
        self._pacer.has_advanced = True

    def close(self) -> None:
        self._flush()
        self._paragraphs.end()

    def _end_mark(self) -> None:
        """Drops a footnote's mark, and keeps other raised text from joining the word before it."""
        self._mark_depth = 0
        mark = "".join(self._text[self._mark_start :])
        before = "".join(self._text[max(self._mark_start - 3, 0) : self._mark_start])[-3:]
        is_raised = "sup" in self._mark_tags
        is_link = "a" in self._mark_tags
        follows_word = BEFORE_NOTE.search(before) is not None
        if not NOTE_MARK.fullmatch(mark):
            is_dropped = is_link and LINK_SIGN.fullmatch(mark) is not None
        elif is_link:  # A link may also be the number in "see section 3".
            is_dropped = is_raised or "[" in mark or follows_word
        else:
            is_dropped = "[" in mark or follows_word
        is_ending = mark.isalpha() and len(mark) <= 4  # As in 1st and Mlle.
        is_unit = before[-1:].isalpha() and mark.isdigit()  # As in km2.
        if is_dropped:
            self._paragraphs.count(-len(mark))
            del self._text[self._mark_start :]
        elif is_raised and not (is_ending or is_unit):
            self._text.insert(self._mark_start, " ")

    def _flush(self) -> None:
        self._mark_depth = 0
        if self._text:
            text = "".join(self._text)
            self._text = []
            self._paragraphs.count(-len(text))
            self._paragraphs.add(text)


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    for name in HIDING.intersection(attributes):
        if name == "style":
            if "display:none" in attributes[name].replace(" ", ""):
                return True
        elif attributes[name] != "until-found":  # That is a folded section, which readers open.
            return True
    return False
