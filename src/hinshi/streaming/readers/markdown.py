"""Markdown as HTML: GitHub's, with the notes, components and formulas of MkDocs, MDX and MyST."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from cmarkgfm import Options, markdown_to_html_with_extensions

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE, InputFile
from hinshi.streaming.readers.html import BLOCKS, NOT_TEXT, in_chunks
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, too_deep

DEEP_QUOTE = rf"(?m)^([-+*.)\d \t]*>){{{MAX_DEPTH}}}"
FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(\S(?s:.*?))\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
YAML_LINE = r"""\s*$|\s|[-#\]}]|("[^"]*"|'[^']*'|[^\s:][^%s:]*(:[^\s:]+)*) ?:(\s|$)"""

# Notes whose body is indented, notes between fences, and the fences of code.
INDENTED_NOTE = re.compile(
    r"""(?:!!!|\?\?\?\+?) *[\w-]+[^"]*(?:"(.*)")?|===[+!]* +"(.*)"|:\s+(\S.*)"""
)
FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
# MyST's directives that hold prose, with a title or without. Any other holds code, as {r} does.
TITLED_KINDS = """admonition attention card caution danger dropdown error exercise grid-item-card
    hint important list-table margin note rubric seealso sidebar tab-item table tip todo topic
    warning""".split()  # noqa: SIM905
UNTITLED_KINDS = """container deprecated div epigraph figure glossary grid grid-item highlights only
    pull-quote solution tab-set toggle versionadded versionchanged""".split()  # noqa: SIM905
FENCED_NOTE = re.compile(
    rf"\{{(?:(?:{'|'.join(TITLED_KINDS)})\}}(.*)|(?:{'|'.join(UNTITLED_KINDS)})\}})"
)
NOTE_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
OTHER_FENCE = re.compile(
    r":{3,}\s*(?:\{.*?\}|[\w.-]+)?\s*(.*)|/{3,}(?: *html\b.*| *[\w-]+(?: *\|(.*))?)? *$"
)
COMPONENT_START = re.compile(r"<([A-Z][a-z][\w.]*)(?:[\s>]|$)")
COMPONENT_END = re.compile(r"</([A-Z][a-z][\w.]*)>")
MAY_HAVE_NOTES = re.compile(
    r"\n[ \t]*(?:!!!|\?\?\?|===[+! ]|:::|///|:[ \t]|[`~]{3,}\{|<[A-Z][a-z])"
)

# What sites read as markup, and GitHub as text: {#an-id} after a heading, and MDX's imports.
ATTRIBUTE_LIST = re.compile(r"""(?m)\{:? ?[#.][a-z][-\w #.=:"']*\}[ \t]*$""")
IMPORT = re.compile(r"""\nimport [\w{}*, ]+ from ['"][^'"\n]+['"];?(?=\n)""")
TABLE_BODY = re.compile(r"\n([ \t|:]*-[- \t|:]*)((?:\n[^|\n]*\|.*)+)")
CELL_BORDER = re.compile(r"(?<!\\)\|")
CODE_SPAN = re.compile(r"`[^`]+`")

DISPLAY_FORMULA = re.compile(r"\$\$(?:[^$`\n]|\n(?![ \t]*\n))+\$\$")
# Between prices, a dollar sign has a space before it or a digit after it.
INLINE_FORMULA = re.compile(r"\$(?<![\w\\$]\$)(?=\S)([^$`\n]{1,300})(?<=\S)\$(?![\w$({])")
FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,100}\]")
ALERT = re.compile(r"\[![A-Za-z]+\](?![(\[])[-+]?")

# At the start of a line, these begin HTML that lasts until its closing mark.
RAW_START = re.compile(r"(?i)<(?:(script|style|pre|textarea)(?=[\s>])|!--)")
# These hide nothing if they stay open.
HARMLESS = (BLOCKS - NOT_TEXT) | set(
    """a area b base br code col colgroup del em head html i img input link meta optgroup option
    param rb rp rt source span strong sub sup tbody tfoot thead track wbr""".split()  # noqa: SIM905
)
OTHER_TAG = re.compile(
    rf"<(/?)(?!(?:{'|'.join(sorted(HARMLESS))})[\s/>])([A-Za-z][-\w]*)(?:\s[^<>]*|/)?>"
)


def markdown_as_html(file: InputFile) -> Iterator[str]:
    """A link may be defined anywhere, so the document is read whole."""
    pieces = []
    length = 0
    for chunk in file.text():
        pieces.append(chunk)
        length += len(chunk)
        if length > MAX_RECORD_SIZE:
            message = f"longer than the limit of {MAX_RECORD_SIZE:,} characters for Markdown"
            raise InputError(file.name, None, message)
    text = _without_front_matter("".join(pieces))
    if text.count(">") >= MAX_DEPTH and re.search(DEEP_QUOTE, text):
        raise too_deep(file.name, None)  # Rendering it would take 400 times its size in memory.
    if MAY_HAVE_NOTES.search(f"\n{text}"):
        text = "\n".join(_with_notes_as_paragraphs(text))
    text = IMPORT.sub("\n", ATTRIBUTE_LIST.sub("", f"\n{text}"))
    if "|" in text:
        text = TABLE_BODY.sub(_with_surplus_cells_joined, text)
    text = _with_unused_footnotes(_without_formulas(ALERT.sub("", text)))
    # "Unsafe" lets the document's own HTML through, to be read for its text like the rest.
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "strikethrough", "tasklist"]
    html = markdown_to_html_with_extensions(_with_raw_html_closed(text), options, extensions)
    return in_chunks(_with_mentions_as_text(html))


def _without_front_matter(text: str) -> str:
    """A document may also start with a rule, so front matter must look like YAML throughout."""
    found = FRONT_MATTER.match(text)
    if not found:
        return text
    fence, inside = found.groups()
    # Among paragraphs, words before a colon are a heading and not a key.
    line_pattern = YAML_LINE % (r"\s" if "\n\n" in inside else "")
    lines = inside.split("\n")
    is_yaml = ":" in inside and all(re.match(line_pattern, line) for line in lines)
    return text[found.end() :] if fence == "+++" or is_yaml else text


def _with_notes_as_paragraphs(document: str) -> Iterator[str]:
    """To plain Markdown, the body of a note is code. So is the indented one of a <Component>."""
    notes: list[tuple[int, int]] = []  # For each open one: its body's indent, and what is cut off.
    code_fence = ""
    note_fences: list[str] = []
    component_names = set(COMPONENT_END.findall(document))
    components: list[str] = []
    for whole in document.split("\n"):
        text = whole.lstrip(" \t")
        if not text:
            yield ""
            continue
        indent = len(whole[: len(whole) - len(text)].expandtabs(4))
        while notes and indent < notes[-1][0]:
            notes.pop()
        cut = notes[-1][1] if notes else 0
        margin = "" if components else " " * (indent - cut)
        if code_fence:
            if text.startswith(code_fence) and not text.strip(f"{code_fence[0]} \t"):
                code_fence = ""
            yield margin + text
        elif note_fences and text.rstrip() == note_fences[-1]:
            note_fences.pop()
            yield ""
        elif note_fences and NOTE_OPTION.match(text):
            yield ""
        elif components and f"</{components[-1]}>" in text:
            components.pop()
            yield f"{text}\n"
        elif len(margin) < 4 and (name := _opened_component(text)) in component_names:
            components.append(name)
            yield f"{text}\n" if text.rstrip().endswith(">") else text
        elif fence := FENCE.match(text):
            if note := FENCED_NOTE.match(fence[2]):
                note_fences.append(fence[1])
                yield f"\n{margin}{(note[1] or '').strip()}\n"
            else:
                code_fence = fence[1]
                yield margin + text
        elif note := INDENTED_NOTE.match(text):
            notes.append((indent + 4, cut + 4))
            title = note[1] or note[2]
            yield f"\n{margin}{title}\n" if title else f"\n{margin}{note[3] or ''}"
        elif note := OTHER_FENCE.match(text):
            title = note[1] or note[2] or ""
            yield f"\n{margin}{title.strip('[] ')}\n"
        else:
            yield margin + text


def _opened_component(line: str) -> str:
    """The name of the component that starts this line, if it goes on past it."""
    start = COMPONENT_START.match(line)
    if not start or f"</{start[1]}>" in line or line.rstrip().endswith("/>"):
        return ""
    return start[1]


def _with_surplus_cells_joined(table: re.Match[str]) -> str:
    """The renderer drops the cells past the header's, which a `|` in a row's code pushes there."""
    rule, body = table.groups()
    if "|" not in rule:
        return table[0]
    width = len(_cells(rule))
    rows = ["", rule]
    for row in body.split("\n")[1:]:
        if len(_cells(row)) > width:
            cells = _cells(CODE_SPAN.sub(lambda code: CELL_BORDER.sub(r"\\|", code[0]), row))
            margin = row[: len(row) - len(row.lstrip())]
            row = margin + "|".join(["", *cells[: width - 1], " ".join(cells[width - 1 :]), ""])
        rows.append(row)
    return "\n".join(rows)


def _cells(row: str) -> list[str]:
    return CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))


def _without_formulas(text: str) -> str:
    def unless_prose(found: re.Match[str]) -> str:
        is_formula = len(found[1]) == 1 or re.search(r"[\\^_={]", found[1])
        return " " if is_formula else found[0]

    return INLINE_FORMULA.sub(unless_prose, DISPLAY_FORMULA.sub(" ", text))


def _with_unused_footnotes(text: str) -> str:
    """The renderer drops a footnote that nothing refers to, unless it loses its label."""
    uses = Counter(FOOTNOTE_LABEL.findall(text))
    if 1 not in uses.values():
        return text
    definition = rf"(?m)^({FOOTNOTE_LABEL.pattern}): *"
    return re.sub(definition, lambda found: "\n" if uses[found[1]] == 1 else found[0], text)


def _with_raw_html_closed(text: str) -> str:
    """Escapes a <script> or a comment that never ends, which would take the rest of the file."""
    lower = text.lower()
    last_ends: dict[str, int] = {}

    def escaped_if_open(found: re.Match[str]) -> str:
        end = f"</{found[1].lower()}" if found[1] else "-->"
        if end not in last_ends:
            last_ends[end] = lower.rfind(end)
        starts_line = (
            not text[max(found.start() - 4, 0) : found.start()].rpartition("\n")[2].strip()
        )
        return "\\" + found[0] if starts_line and last_ends[end] < found.start() else found[0]

    return RAW_START.sub(escaped_if_open, text)


def _with_mentions_as_text(html: str) -> str:
    """A tag that is never closed, as in "a Promise<Object>", is a word and hides nothing."""
    edits: dict[int, tuple[int, str]] = {}  # From a start to an end, and what stands there instead.
    opened: dict[str, list[re.Match[str]]] = {}
    for tag in OTHER_TAG.finditer(html):
        name = tag[2].lower()
        if tag[0].endswith("/>"):
            edits[tag.start()] = tag.end(), " "
        elif not tag[1]:
            opened.setdefault(name, []).append(tag)
            edits[tag.start()] = tag.start() + 1, "&lt;"
        elif opened.get(name):
            opening = opened[name].pop()
            starts_line = html[max(opening.start() - 1, 0)] in "\n<"
            if not starts_line and name in NOT_TEXT and _ends_paragraph(html, opening, tag):
                continue
            del edits[opening.start()]
            if name in NOT_TEXT and tag[2].istitle():  # A component, such as <Title>, holds prose.
                edits[opening.start()] = opening.end(), " "
                edits[tag.start()] = tag.end(), " "
    pieces = []
    done = 0
    for start, (end, replacement) in sorted(edits.items()):
        pieces += [html[done:start], replacement]
        done = end
    return "".join([*pieces, html[done:]])


def _ends_paragraph(html: str, opening: re.Match[str], closing: re.Match[str]) -> bool:
    return (
        re.compile(r"</(?:p|li|td|h\d)>").search(html, opening.end(), closing.start()) is not None
    )
