"""The running text of HTML, and of Markdown, which is rendered as HTML first."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from lxml import etree

from hinshi.errors import InputError
from hinshi.io.files import CHUNK_BYTES
from hinshi.streaming.blocks import LONGEST_RECORD, Block
from hinshi.streaming.markup.paragraphs import DEEPEST, Paragraphs

# As in a browser, any other element is inline.
BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
NOT_TEXT = frozenset(
    """audio canvas datalist iframe math noframes noscript object pre rp rt script select style svg
    template textarea title video xml xmp""".split()  # noqa: SIM905
)
HIDING = ("hidden", "data-footnote-ref", "data-footnote-backref")
DEEP_QUOTE = rf"(?m)^([-+*.)\d \t]*>){{{DEEPEST}}}"
FRONT_MATTER = r"(---|\+\+\+)[ \t]*\n[\w\"'#\[-][^\n]*[:=\]](?s:.*?)\n(\1|\.\.\.)[ \t]*(\n|\Z)"


def read_html(chunks: Iterable[str], paragraphs: Paragraphs) -> Iterator[Block]:
    parser = etree.HTMLParser(target=_Target(paragraphs), huge_tree=True, no_network=True)
    parser.feed("")
    for chunk in chunks:
        parser.feed(chunk)
        yield from paragraphs.blocks()
    parser.close()
    yield from paragraphs.blocks()


class _Target:
    """lxml calls these methods, also for the tags that a page leaves out."""

    def __init__(self, paragraphs: Paragraphs) -> None:
        self._paragraphs = paragraphs
        self._text: list[str] = []  # Entities and chunks cut it into pieces.
        self._depth = 0
        self._skipped_depth = 0  # Of the outermost open element that holds no running text.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            raise self._paragraphs.too_deep(None)
        if self._skipped_depth:
            return
        if tag in BLOCKS:
            self.close()
        elif tag == "br":
            self._flush()
            self._paragraphs.add_as_it_is("\n")
        elif tag == "img" and self._text:
            self._text.append(" ")
        if tag in NOT_TEXT or (attributes and _is_hidden(attributes)):
            self._skipped_depth = self._depth

    def end(self, tag: str) -> None:
        if self._skipped_depth == self._depth:
            self._skipped_depth = 0
        self._depth -= 1
        if tag in BLOCKS and not self._skipped_depth:
            self.close()

    def data(self, text: str) -> None:
        if not self._skipped_depth:
            self._text.append(text)
            self._paragraphs.count(len(text))

    def close(self) -> None:
        self._flush()
        self._paragraphs.end()

    def _flush(self) -> None:
        if self._text:
            text, self._text = "".join(self._text), []
            self._paragraphs.count(-len(text))
            self._paragraphs.add(text)


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    style = attributes.get("style", "").replace(" ", "")
    return "display:none" in style or not attributes.keys().isdisjoint(HIDING)


def rendered_markdown(chunks: Iterable[str], paragraphs: Paragraphs) -> Iterator[str]:
    """A link may be defined anywhere, so the document is read whole."""
    from cmarkgfm import Options, markdown_to_html_with_extensions

    pieces, length = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        if (length := length + len(chunk)) > LONGEST_RECORD:
            fault = f"longer than the limit of {LONGEST_RECORD:,} characters for Markdown"
            raise InputError(paragraphs.source, None, fault)
    text = "".join(pieces)
    if front_matter := re.match(FRONT_MATTER, text):
        text = text[front_matter.end() :]
    if re.search(DEEP_QUOTE, text):  # Rendering it would take 400 times its size in memory.
        raise paragraphs.too_deep(None)
    # "Unsafe" lets the document's own HTML through, to be read for its text like the rest.
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    html = markdown_to_html_with_extensions(text, options, ["table", "strikethrough", "tasklist"])
    # A tag that is only mentioned, as in "put it in a <script>", must not hide all that follows.
    if unclosed := [tag for tag in (*NOT_TEXT, "plaintext") if f"</{tag}" not in html]:
        html = re.sub(rf"<(?=({'|'.join(unclosed)})>)", "&lt;", html)
    return (html[at : at + CHUNK_BYTES] for at in range(0, len(html), CHUNK_BYTES))
