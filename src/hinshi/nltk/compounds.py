"""Tagging hyphenated words, which NLTK keeps whole and the model has only seen in parts.

"well-known" is split into "well", "-" and "known", and its tag is derived from theirs.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

Spans = Sequence[tuple[int, int]]

# A hyphenated word, unless it has one of the prefixes that the treebank does not split off.
COMPOUND = re.compile(r"(?!(?i:co|de|dis|e|ex|mis|re|un)-)[^\W_][\w.&']*(-\w[\w.&']*)+")
PROPER_NOUN_TAGS = frozenset(("NNP", "NNPS"))
# A compound that comes before one of these tags modifies it, and so is an adjective.
TAGS_AFTER_MODIFIER = PROPER_NOUN_TAGS | {"NN", "NNS", "JJ", "CD", "$"}
VERB_TAGS = frozenset(("VB", "VBD", "VBP", "VBZ"))
# The tag of a compound that modifies nothing, by that of its last part: "follow-up" is a noun.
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
    """Split each compound at its hyphens. Return the new words, and the span of each compound."""
    parts: list[str] = []
    spans = []
    consumed = 0
    hyphenated = [word for word in words if "-" in word]
    for word in hyphenated:
        if COMPOUND.fullmatch(word) and not is_whole(word):
            index = words.index(word, consumed)
            parts += words[consumed:index]
            consumed = index + 1
            start = len(parts)
            parts += word.replace("-", " - ").split(" ")
            spans.append((start, len(parts)))
    return parts + words[consumed:], spans


def join_compounds(parts: list[str], spans: Spans, tags: list[str]) -> None:
    """Replace the tags of each compound's parts with a single tag, in place."""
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
    """Choose a compound's tag from its parts, their tags, and the two tags that follow it."""
    last = tags[-1]
    if set(tags) == {"CD"}:
        return "CD"
    is_capitalized = not parts[0].islower() and not parts[-1].islower()
    if is_capitalized and not PROPER_NOUN_TAGS.isdisjoint(tags):
        return last if last in PROPER_NOUN_TAGS else "NNP"
    if last in VERB_TAGS:
        return last
    if following and following[0] in TAGS_AFTER_MODIFIER:
        return "JJ"
    if following == [",", "JJ"]:  # As in "a long-term, costly plan".
        return "JJ"
    return TAG_OF_LAST_PART.get(last, "JJ")
