"""Hyphenated words, which NLTK keeps whole and the model has learned to see in parts."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

Spans = Sequence[tuple[int, int]]

# The model has seen words with these prefixes whole.
COMPOUND = re.compile(r"(?!(?i:co|de|dis|e|ex|mis|re|un)-)[^\W_][\w.&']*(-\w[\w.&']*)+")
NAMES = frozenset(("NNP", "NNPS"))
MODIFIED = NAMES | {"NN", "NNS", "JJ", "CD", "$"}
VERBS = frozenset(("VB", "VBD", "VBP", "VBZ"))
TAG_OF_LAST_PART = {"NNP": "NN", "NNPS": "NNS", "VBG": "NN", "RP": "NN", "IN": "NN"} | {
    tag: tag for tag in ("NN", "NNS", "RB", "UH")
}


def split_compounds(words: list[str], is_whole: Callable[[str], bool]) -> tuple[list[str], Spans]:
    """The words with each compound in parts, and where those parts lie."""
    parts: list[str] = []
    spans, done = [], 0
    for word in [word for word in words if "-" in word]:
        if COMPOUND.fullmatch(word) and not is_whole(word):
            at = words.index(word, done)
            parts += words[done:at]
            start, done = len(parts), at + 1
            parts += word.replace("-", " - ").split(" ")
            spans.append((start, len(parts)))
    return parts + words[done:], spans


def join_compounds(parts: list[str], spans: Spans, tags: list[str]) -> None:
    """Replaces the tags of each compound's parts with one."""
    joined: list[str] = []
    done = 0
    for start, end in spans:
        joined += tags[done:start]
        joined.append(_compound_tag(parts[start:end:2], tags[start:end:2], tags[end : end + 2]))
        done = end
    tags[:done] = joined


def _compound_tag(parts: list[str], tags: list[str], following: list[str]) -> str:
    last = tags[-1]
    if set(tags) == {"CD"}:
        return "CD"
    if not NAMES.isdisjoint(tags) and not parts[0].islower() and not parts[-1].islower():
        return last if last in NAMES else "NNP"
    if last in VERBS:
        return last
    if following and (following[0] in MODIFIED or following == [",", "JJ"]):
        return "JJ"
    return TAG_OF_LAST_PART.get(last, "JJ")
