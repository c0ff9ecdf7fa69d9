"""Rewriting the admonitions, tabs and components of Markdown's dialects as plain paragraphs.

To standard Markdown, their indented or fenced bodies are code, whose text would be left out:

    !!! tip "Be quick"
        Run now.
"""

from __future__ import annotations

import re
from typing import NamedTuple

INDENT = 4  # This much indentation starts a code block, or the body of an admonition.

# MkDocs' admonitions (!!! and ???) and tabs (===), each with its title, and definitions (: text).
INDENTED_ADMONITION = re.compile(
    r"""(?:!!!|\?\?\?\+?) *[\w-]+[^"]*(?:"(.*)")?|===[+!]* +"(.*)"|:\s+(\S.*)"""
)
BACKTICK_FENCE = re.compile(r"(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
# MyST's directives that hold prose, as in ```{note}. Any other holds code, as ```{r} does.
TITLED_DIRECTIVES = """admonition attention card caution danger dropdown error exercise
    grid-item-card hint important list-table margin note rubric seealso sidebar tab-item table tip
    todo topic warning""".split()  # noqa: SIM905
UNTITLED_DIRECTIVES = """container deprecated div epigraph figure glossary grid grid-item highlights
    only pull-quote solution tab-set toggle versionadded versionchanged""".split()  # noqa: SIM905
PROSE_DIRECTIVE = re.compile(
    rf"\{{(?:(?:{'|'.join(TITLED_DIRECTIVES)})\}}(.*)|(?:{'|'.join(UNTITLED_DIRECTIVES)})\}})"
)
DIRECTIVE_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
# Either end of Docusaurus' ":::tip Title", or of MkDocs' "/// tip | Title".
COLON_OR_SLASH_FENCE = re.compile(
    r":{3,}\s*(?:\{.*?\}|[\w.-]+)?\s*(.*)|/{3,}(?: *html\b.*| *[\w-]+(?: *\|(.*))?)? *$"
)
# MDX's components are capitalized, as in <Tabs>.
COMPONENT_START = re.compile(r"<([A-Z][a-z][\w.]*)(?:[\s>]|$)")
COMPONENT_END = re.compile(r"</([A-Z][a-z][\w.]*)>")
ANY_ADMONITION = re.compile(
    r"\n[ \t]*(?:!!!|\?\?\?|===[+! ]|:::|///|:[ \t]|[`~]{3,}\{|<[A-Z][a-z])"
)


def unwrap_admonitions(document: str) -> str:
    """Return the document with the titles and bodies of its admonitions as ordinary paragraphs."""
    if not ANY_ADMONITION.search(f"\n{document}"):
        return document
    rewriter = _LineRewriter(closed_components=set(COMPONENT_END.findall(document)))
    return "\n".join(rewriter.rewrite(line) for line in document.split("\n"))


class _IndentedBody(NamedTuple):
    min_indent: int  # A line with less indentation ends the body.
    removed_indent: int


class _LineRewriter:
    """Rewrites one line after another, and tracks the constructs that are open."""

    def __init__(self, closed_components: set[str]) -> None:
        self._closed_components = closed_components  # The names that have an end tag somewhere.
        self._bodies: list[_IndentedBody] = []
        self._directive_fences: list[str] = []
        self._components: list[str] = []
        self._code_fence = ""

    def rewrite(self, line: str) -> str:
        text = line.lstrip(" \t")
        if not text:
            return ""
        indent = len(line.removesuffix(text).expandtabs(INDENT))
        while self._bodies and indent < self._bodies[-1].min_indent:
            self._bodies.pop()
        removed_indent = self._bodies[-1].removed_indent if self._bodies else 0
        margin = "" if self._components else " " * (indent - removed_indent)

        if self._code_fence:
            is_only_fence = not text.strip(f"{self._code_fence[0]} \t")
            if is_only_fence and text.startswith(self._code_fence):
                self._code_fence = ""
            return margin + text

        if self._directive_fences:
            if text.rstrip() == self._directive_fences[-1]:
                self._directive_fences.pop()
                return ""
            if DIRECTIVE_OPTION.match(text):
                return ""

        # A blank line after a component's tag makes the renderer read what follows as Markdown.
        if self._components and f"</{self._components[-1]}>" in text:
            self._components.pop()
            return f"{text}\n"
        component = _opened_component(text)
        if component and component in self._closed_components and len(margin) < INDENT:
            self._components.append(component)
            return f"{text}\n" if text.rstrip().endswith(">") else text

        if fence := BACKTICK_FENCE.match(text):
            marker, info = fence.groups()
            if directive := PROSE_DIRECTIVE.match(info):
                self._directive_fences.append(marker)
                return _paragraph(margin, (directive[1] or "").strip())
            self._code_fence = marker
        elif admonition := INDENTED_ADMONITION.match(text):
            self._bodies.append(_IndentedBody(indent + INDENT, removed_indent + INDENT))
            admonition_title, tab_title, definition = admonition.groups("")
            title = admonition_title or tab_title
            # A definition's paragraph may continue on the next line.
            return _paragraph(margin, title) if title else f"\n{margin}{definition}"
        elif fence := COLON_OR_SLASH_FENCE.match(text):
            title = fence[1] or fence[2] or ""
            return _paragraph(margin, title.strip("[] "))
        return margin + text


def _paragraph(margin: str, text: str) -> str:
    return f"\n{margin}{text}\n"


def _opened_component(line: str) -> str | None:
    """Return the name of the component that starts this line, if it continues on later lines."""
    start = COMPONENT_START.match(line)
    if not start or f"</{start[1]}>" in line or line.rstrip().endswith("/>"):
        return None
    return start[1]
