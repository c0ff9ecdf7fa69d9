"""Converting Markdown to HTML, from which the text is then extracted.

The renderer reads GitHub's dialect. The source is rewritten first wherever that would lose prose,
or would leave markup in it, as with the notes and formulas of MkDocs, MDX and MyST.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from cmarkgfm import Options, markdown_to_html_with_extensions

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE, InputFile
from hinshi.streaming.readers.html import split_into_chunks
from hinshi.streaming.readers.markdown_admonitions import unwrap_admonitions
from hinshi.streaming.readers.markdown_tags import escape_unclosed_blocks, escape_unclosed_tags
from hinshi.streaming.readers.paragraphs import MAX_DEPTH, too_deep_error

EXTENSIONS = ["table", "strikethrough", "tasklist"]
# "Unsafe" lets the document's own HTML through, so that its text is extracted like the rest.
RENDER_OPTIONS = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES

DEEP_QUOTE = rf"(?m)^([-+*.)\d \t]*>){{{MAX_DEPTH}}}"
FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(\S(?s:.*?))\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
# A line of YAML is blank, indented, a list item, a comment, a closing bracket, or has a key.
# The %s stands for further characters that a key may not contain.
YAML_LINE = r"""\s*$|\s|[-#\]}]|("[^"]*"|'[^']*'|[^\s:][^%s:]*(:[^\s:]+)*) ?:(\s|$)"""

# Markup that GitHub would show as text: {#an-id} after a heading, MDX's imports, and [!NOTE].
ATTRIBUTE_LIST = re.compile(r"""(?m)\{:? ?[#.][a-z][-\w #.=:"']*\}[ \t]*$""")
MDX_IMPORT = re.compile(r"""\nimport [\w{}*, ]+ from ['"][^'"\n]+['"];?(?=\n)""")
ALERT_LABEL = re.compile(r"\[![A-Za-z]+\](?![(\[])[-+]?")

# The row of dashes under a table's header, and the rows below it.
TABLE_BODY = re.compile(r"\n([ \t|:]*-[- \t|:]*)((?:\n[^|\n]*\|.*)+)")
CELL_BORDER = re.compile(r"(?<!\\)\|")
CODE_SPAN = re.compile(r"`[^`]+`")

DISPLAY_FORMULA = re.compile(r"\$\$(?:[^$`\n]|\n(?![ \t]*\n))+\$\$")
# In "$5 or $6", the second dollar sign has a space before it or a digit after it.
INLINE_FORMULA = re.compile(r"\$(?<![\w\\$]\$)(?=\S)([^$`\n]{1,300})(?<=\S)\$(?![\w$({])")
FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,100}\]")


def markdown_to_html(file: InputFile) -> Iterator[str]:
    """Return the HTML in chunks. The file is read whole, as a link may be defined anywhere."""
    text = _remove_front_matter(_read_whole(file))
    if text.count(">") >= MAX_DEPTH and re.search(DEEP_QUOTE, text):
        # Rendering it would take 400 times its size in memory.
        raise too_deep_error(file.name, None)
    text = unwrap_admonitions(text)
    text = "\n" + text  # The patterns below are much faster with "\n" than with "^".
    text = ATTRIBUTE_LIST.sub("", text)
    text = MDX_IMPORT.sub("\n", text)
    if "|" in text:
        text = TABLE_BODY.sub(_join_extra_cells, text)
    text = ALERT_LABEL.sub("", text)
    text = _remove_formulas(text)
    text = _keep_unused_footnotes(text)
    text = escape_unclosed_blocks(text)
    html = markdown_to_html_with_extensions(text, RENDER_OPTIONS, EXTENSIONS)
    return split_into_chunks(escape_unclosed_tags(html))


def _read_whole(file: InputFile) -> str:
    chunks = []
    length = 0
    for chunk in file.text():
        chunks.append(chunk)
        length += len(chunk)
        if length > MAX_RECORD_SIZE:
            message = f"longer than the limit of {MAX_RECORD_SIZE:,} characters for Markdown"
            raise InputError(file.name, None, message)
    return "".join(chunks)


def _remove_front_matter(text: str) -> str:
    match = FRONT_MATTER.match(text)
    if not match:
        return text
    fence, content = match.groups()
    # A document may also start with a horizontal rule, so what follows "---" must be YAML.
    if fence == "+++" or _is_yaml(content):
        return text[match.end() :]
    return text


def _is_yaml(text: str) -> bool:
    # Among paragraphs, several words before a colon are a heading rather than a key.
    not_in_keys = r"\s" if "\n\n" in text else ""
    line_pattern = YAML_LINE % not_in_keys
    return ":" in text and all(re.match(line_pattern, line) for line in text.split("\n"))


def _join_extra_cells(table: re.Match[str]) -> str:
    """Merge a row's extra cells into its last one, because the renderer would drop them."""
    dashes, body = table.groups()
    if "|" not in dashes:
        return table[0]
    width = len(_split_cells(dashes))
    lines = ["", dashes]
    for row in body.split("\n")[1:]:
        if len(_split_cells(row)) > width:
            # The usual cause is a "|" inside code, which should not separate cells.
            escaped = CODE_SPAN.sub(lambda code: CELL_BORDER.sub(r"\\|", code[0]), row)
            cells = _split_cells(escaped)
            last_cell = " ".join(cells[width - 1 :])
            indent = row.removesuffix(row.lstrip())
            row = indent + "|".join(["", *cells[: width - 1], last_cell, ""])
        lines.append(row)
    return "\n".join(lines)


def _split_cells(row: str) -> list[str]:
    return CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))


def _remove_formulas(text: str) -> str:
    def remove_if_formula(match: re.Match[str]) -> str:
        content = match[1]
        is_formula = len(content) == 1 or re.search(r"[\\^_={]", content)
        return " " if is_formula else match[0]

    text = DISPLAY_FORMULA.sub(" ", text)
    return INLINE_FORMULA.sub(remove_if_formula, text)


def _keep_unused_footnotes(text: str) -> str:
    """Make a paragraph of each footnote that nothing refers to, which the renderer would drop."""
    label_counts = Counter(FOOTNOTE_LABEL.findall(text))
    unused_labels = {label for label, count in label_counts.items() if count == 1}
    if not unused_labels:
        return text
    definition = rf"(?m)^({FOOTNOTE_LABEL.pattern}): *"
    return re.sub(definition, lambda match: "\n" if match[1] in unused_labels else match[0], text)
