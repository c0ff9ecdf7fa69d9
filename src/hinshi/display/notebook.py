"""Tagged text as HTML, for Jupyter."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from itertools import chain, islice

from hinshi.display.style import escape_surrogates, is_doubtful, tag_color
from hinshi.glossary import STTS, UPOS, XPOS
from hinshi.tokens import Token

MAX_WORDS = 2000
WORD_STYLE = "display:inline-block;text-align:center;margin:.15em"
LABEL_STYLE = "color:#222;font-size:70%;padding:0 .4em;border-radius:.4em"
DOUBTFUL_STYLE = "outline:1px dashed #d00"


def sentences_html(sentences: Sequence[Sequence[Token]]) -> str:
    """Return a line for each sentence, with a tag under each word, up to `MAX_WORDS` words."""
    xpos_glossary = _xpos_glossary(sentences)
    lines = []
    words_left = MAX_WORDS
    for sentence in sentences:
        if words_left <= 0:
            break
        words = " ".join(_word_html(token, xpos_glossary) for token in sentence[:words_left])
        lines.append(f'<div dir="auto" style="margin:.4em 0">{words}</div>')
        words_left -= len(sentence)
    hidden_count = sum(map(len, sentences)) - MAX_WORDS
    if hidden_count > 0:
        lines.append(f"<div>… and {hidden_count:,} more words</div>")
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</div>'


def _xpos_glossary(sentences: Sequence[Sequence[Token]]) -> Mapping[str, str]:
    """Return the glossary that has every XPOS tag that is shown, or an empty one.

    Tag sets share names: the German NN may be plural, unlike the Penn Treebank's.
    """
    tags = {token.xpos for token in islice(chain.from_iterable(sentences), MAX_WORDS)}
    for glossary in (XPOS, STTS):
        if tags <= glossary.keys():
            return glossary
    return {}


def _word_html(token: Token, xpos_glossary: Mapping[str, str]) -> str:
    tag = token.upos or token.xpos or ""
    label = escape(tag)
    label_style = f"background:{tag_color(tag).css};{LABEL_STYLE}"
    if is_doubtful(token):
        label += "?"
        label_style += f";{DOUBTFUL_STYLE}"
    tooltip = escape(_tooltip(token, xpos_glossary))
    return escape_surrogates(
        f'<span title="{tooltip}" style="{WORD_STYLE}">{escape(token.form)}<br>'
        f'<span style="{label_style}">{label}</span></span>'
    )


def _tooltip(token: Token, xpos_glossary: Mapping[str, str]) -> str:
    lines = []
    if token.upos:
        lines.append(_explained(token.upos, UPOS))
    if token.xpos:
        lines.append(_explained(token.xpos, xpos_glossary))
    if token.feats and token.feats != "_":
        lines.append(token.feats)
    if token.lemma:
        lines.append(f"lemma: {token.lemma}")
    lines.append(f"confidence: {token.confidence:.2f}")
    return "\n".join(lines)


def _explained(tag: str, glossary: Mapping[str, str]) -> str:
    return f"{tag}: {glossary[tag]}" if tag in glossary else tag
