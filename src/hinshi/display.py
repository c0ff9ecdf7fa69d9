"""Tagged text for people to look at: in a notebook, and on a terminal."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice

from hinshi.tokens import Token

DOUBTFUL = 0.8  # A confidence under this is marked.
MOST_WORDS_IN_NOTEBOOK = 2000
LEAST_WIDTHS = (14, 5, 5, 14, 5, 1)  # They keep most sentences of a stream in line with each other.
WIDEST_COLUMN = 24  # A longer cell, such as an address, pushes only its own line aside.

# For each family of tags: a terminal's colour, and a background for dark text in a page.
COLOURS = {
    tag: colours
    for tags, colours in {
        "NOUN PROPN": ("94", "#bfdcff"),
        "VERB AUX": ("31", "#ffc9c2"),
        "ADJ": ("32", "#c2ebc0"),
        "ADV": ("35", "#e6cdf7"),
        "PRON DET NUM": ("36", "#c3eeee"),
        "ADP CCONJ SCONJ PART": ("33", "#fbe7a8"),
    }.items()
    for tag in tags.split()
}
OTHER_COLOURS = ("39", "#e2e2e2")
# A terminal obeys control characters, and reorders a line that has bidirectional overrides.
VISIBLE = {
    code: ascii(chr(code))[1:-1]
    for codes in (range(32), range(127, 160), range(0x2028, 0x202F), range(0x2066, 0x206A))
    for code in codes
}
NARROW = re.compile("[ -~\xae-\u02ff\u0370-\u0482\u2010-\u2027]*")  # Latin, Greek, Cyrillic, quotes


class TaggedText(list[list[Token]]):
    """A list of sentences, which Jupyter shows as words with coloured tags."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from hinshi.glossary import STTS, XPOS

        lines, room = [], MOST_WORDS_IN_NOTEBOOK
        # Tag sets share names: the NN of German may be plural, unlike the Penn Treebank's.
        tags = {token.xpos for token in islice(chain.from_iterable(self), room)}
        xpos = next((each for each in (XPOS, STTS) if tags <= each.keys()), {})
        for sentence in self:
            if room <= 0:
                break
            words = " ".join(_word_html(token, xpos) for token in sentence[:room])
            lines.append(f'<div dir="auto" style="margin:.4em 0">{words}</div>')
            room -= len(sentence)
        if (more := sum(map(len, self)) - MOST_WORDS_IN_NOTEBOOK) > 0:
            lines.append(f"<div>… and {more:,} more words</div>")
        # The classes keep MathJax from reading the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</div>'


def _word_html(token: Token, xpos: Mapping[str, str]) -> str:
    from html import escape

    from hinshi.glossary import UPOS

    tag, is_doubtful = token.upos or token.xpos or "", token.confidence < DOUBTFUL
    details = [
        *(
            f"{name}: {glossary[name]}" if name and name in glossary else name
            for name, glossary in ((token.upos, UPOS), (token.xpos, xpos))
        ),
        None if token.feats == "_" else token.feats,
        token.lemma and f"lemma: {token.lemma}",
        f"confidence: {token.confidence:.2f}",
    ]
    title = "\n".join(filter(None, details))
    style = f"background:{COLOURS.get(tag, OTHER_COLOURS)[1]};color:#222;font-size:70%"
    style += ";padding:0 .4em;border-radius:.4em" + ";outline:1px dashed #d00" * is_doubtful
    label = f'<span style="{style}">{escape(tag)}{"?" * is_doubtful}</span>'
    box = "display:inline-block;text-align:center;margin:.15em"
    html = f'<span title="{escape(title)}" style="{box}">{escape(token.form)}<br>{label}</span>'
    return _without_surrogates(html)


def table(sentences: Iterable[Sequence[Token]], colour: bool) -> str:
    """A line for each word, with its form, tags, lemma, confidence and features, aligned."""
    lines = []
    for sentence in sentences:
        rows = [list(map(printable, _cells(token))) for token in sentence]
        widths = [
            max([least, *(n for n in map(width, column) if n <= WIDEST_COLUMN)]) * any(column)
            for column, least in zip(zip(*rows, strict=True), LEAST_WIDTHS, strict=False)
        ]
        for token, row in zip(sentence, rows, strict=True):
            tags = COLOURS.get(token.upos or "", OTHER_COLOURS)[0]
            styles = ("1", tags, tags, "", "1;31" if token.confidence < DOUBTFUL else "2", "2")
            cells = (
                (styled(cell, style) if colour else cell) + " " * (room - width(cell))
                for cell, style, room in zip(row, styles, widths, strict=True)
                if room
            )
            lines.append("  ".join(cells).rstrip(" "))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _cells(token: Token) -> tuple[str, ...]:
    confidence = f"{token.confidence:.2f}{'?' * (token.confidence < DOUBTFUL)}"
    feats = "" if token.feats == "_" else token.feats
    return (
        token.form,
        token.upos or "",
        token.xpos or "",
        token.lemma or "",
        confidence,
        feats or "",
    )


def wants_colour() -> bool:
    """Whether the user's terminal takes colour, by the conventions of its environment."""
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, style: str) -> str:
    """`style` is the parameters of an ANSI escape sequence, such as "1;31" for bold red."""
    return f"\x1b[{style}m{text}\x1b[0m" if text and style else text


def printable(text: str) -> str:
    """The text with each character that a terminal would obey written as an escape."""
    return text if text.isprintable() else _without_surrogates(text.translate(VISIBLE))


def width(text: str) -> int:
    """The columns that the text takes on a terminal."""
    if NARROW.fullmatch(text):
        return len(text)
    # Emoji that are joined, or given a skin tone, are drawn as one.
    text = re.sub("\u200d[\u2600-\u27bf\U0001f300-\U0001faff]|[\U0001f3fb-\U0001f3ff]", "", text)
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)


def _without_surrogates(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
