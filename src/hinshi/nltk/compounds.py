"""Hyphenated words, which NLTK keeps whole and the model has learned to see in parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

Spans = Sequence[tuple[int, int]]

# The model has seen words with these prefixes whole.
COMPOUND = re.compile(r"(?!(?i:co|de|dis|e|ex|mis|re|un)-)[^\W_][\w.&']*(-\w[\w.&']*)+")
PROPER_NOUN_TAGS = frozenset(("NNP", "NNPS"))
TAGS_AFTER_MODIFIER = PROPER_NOUN_TAGS | {"NN", "NNS", "JJ", "CD", "$"}
VERB_TAGS = frozenset(("VB", "VBD", "VBP", "VBZ"))
TAG_OF_LAST_PART = {
    "NN": "NN",
    "NNP": "NN",
    "VBG": "NN",
    "RP": "NN",
    "IN": "NN",
    "NNS": "NNS",
    "NNPS": "NNS",
    "RB": "RB",
    "UH": "UH",
}


def split_compounds(words: list[str], is_whole: Callable[[str], bool]) -> tuple[list[str], Spans]:
    """The words with each compound split at its hyphens, and the span of each one's parts."""
    parts: list[str] = []
    spans = []
    consumed = 0
    for word in [word for word in words if "-" in word]:
        if COMPOUND.fullmatch(word) and not is_whole(word):
            index = words.index(word, consumed)
            parts += words[consumed:index]
            consumed = index + 1
            start = len(parts)
            parts += word.replace("-", " - ").split(" ")
            spans.append((start, len(parts)))
    return parts + words[consumed:], spans


def join_compounds(parts: list[str], spans: Spans, tags: list[str]) -> None:
    """Replaces the tags of each compound's parts with one."""
    joined: list[str] = []
    consumed = 0
    for start, end in spans:
        joined += tags[consumed:start]
        without_hyphens = slice(start, end, 2)
        following = tags[end : end + 2]
        joined.append(_compound_tag(parts[without_hyphens], tags[without_hyphens], following))
        consumed = end
    tags[:consumed] = joined


def _compound_tag(parts: list[str], tags: list[str], following: list[str]) -> str:
    last = tags[-1]
    if set(tags) == {"CD"}:
        return "CD"
    is_capitalised = not parts[0].islower() and not parts[-1].islower()
    if is_capitalised and not PROPER_NOUN_TAGS.isdisjoint(tags):
        return last if last in PROPER_NOUN_TAGS else "NNP"
    if last in VERB_TAGS:
        return last
    if following and (following[0] in TAGS_AFTER_MODIFIER or following == [",", "JJ"]):
        return "JJ"
    return TAG_OF_LAST_PART.get(last, "JJ")
