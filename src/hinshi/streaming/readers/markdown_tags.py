"""Keeping a tag that Markdown only mentions, as in "a Promise<Object>", from hiding the prose."""

from __future__ import annotations

import re

from hinshi.streaming.readers.html import BLOCK_ELEMENTS, SKIPPED_ELEMENTS

# At the start of a line, these begin a block of raw HTML that lasts until its end tag or "-->".
RAW_BLOCK_START = re.compile(r"(?i)<(?:(script|style|pre|textarea)(?=[\s>])|!--)")
CODE_INDENT = 4
# These elements hide nothing if they are never closed.
HARMLESS_ELEMENTS = (BLOCK_ELEMENTS - SKIPPED_ELEMENTS) | set(
    """a area b base br code col colgroup del em head html i img input link meta optgroup option
    param rb rp rt source span strong sub sup tbody tfoot thead track wbr""".split()  # noqa: SIM905
)
# The tag of any other element. Its groups are the slash of an end tag, and the name.
OTHER_TAG = re.compile(
    rf"<(/?)(?!(?:{'|'.join(sorted(HARMLESS_ELEMENTS))})[\s/>])([A-Za-z][-\w]*)(?:\s[^<>]*|/)?>"
)
PARAGRAPH_END = re.compile(r"</(?:p|li|td|h\d)>")


def escape_unclosed_blocks(markdown: str) -> str:
    """Escape a <script> or comment that never ends, which would swallow the rest of the file."""
    lower = markdown.lower()
    last_positions: dict[str, int] = {}  # The last occurrence of each end marker.

    def escape_if_unclosed(start: re.Match[str]) -> str:
        end_marker = f"</{start[1].lower()}" if start[1] else "-->"
        if end_marker not in last_positions:
            last_positions[end_marker] = lower.rfind(end_marker)
        is_closed = last_positions[end_marker] >= start.start()
        before = markdown[max(start.start() - CODE_INDENT, 0) : start.start()]
        _, _, line_start = before.rpartition("\n")
        starts_line = not line_start.strip()
        return "\\" + start[0] if starts_line and not is_closed else start[0]

    return RAW_BLOCK_START.sub(escape_if_unclosed, markdown)


def escape_unclosed_tags(html: str) -> str:
    """Turn each start tag that has no end tag into text."""
    replacements: dict[tuple[int, int], str] = {}  # The new text for each span of `html`.
    open_tags: dict[str, list[re.Match[str]]] = {}
    for tag in OTHER_TAG.finditer(html):
        slash, written_name = tag.groups()
        name = written_name.lower()
        if tag[0].endswith("/>"):  # An HTML parser would take <Video /> for a start tag.
            replacements[tag.span()] = " "
        elif not slash:
            open_tags.setdefault(name, []).append(tag)
            replacements[tag.span()] = "&lt;" + tag[0].removeprefix("<")  # Until it is closed.
        elif open_tags.get(name):
            start_tag = open_tags[name].pop()
            if name in SKIPPED_ELEMENTS and _are_separate_mentions(html, start_tag, tag):
                continue
            del replacements[start_tag.span()]
            if name in SKIPPED_ELEMENTS and written_name.istitle():
                # A component such as <Title> holds prose, unlike the element <title>.
                replacements[start_tag.span()] = " "
                replacements[tag.span()] = " "

    pieces = []
    position = 0
    for (start, end), replacement in sorted(replacements.items()):
        pieces.append(html[position:start])
        pieces.append(replacement)
        position = end
    pieces.append(html[position:])
    return "".join(pieces)


def _are_separate_mentions(html: str, start_tag: re.Match[str], end_tag: re.Match[str]) -> bool:
    """Return whether the start tag is inside a paragraph that ends before the end tag."""
    starts_line = start_tag.start() == 0 or html[start_tag.start() - 1] in "\n<"
    return not starts_line and bool(PARAGRAPH_END.search(html, start_tag.end(), end_tag.start()))
