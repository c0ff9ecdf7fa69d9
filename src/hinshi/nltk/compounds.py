"""Hyphenated words, which NLTK keeps whole and the model has learned to see in parts."""

from __future__ import annotations

import re

from hinshi.tagger import Tagger

# The model has seen words with these prefixes whole.
COMPOUND = re.compile(r"(?!(?i:co|de|dis|e|ex|mis|re|un)-)[^\W_][\w.&']*(-\w[\w.&']*)+")
NAMES = frozenset(("NNP", "NNPS"))
MODIFIED = NAMES | {"NN", "NNS", "JJ", "CD", "$"}
VERBS = frozenset(("VB", "VBD", "VBP", "VBZ"))
TAG_OF_LAST_PART = {"NNP": "NN", "NNPS": "NNS", "VBG": "NN", "RP": "NN", "IN": "NN"} | {
    tag: tag for tag in ("NN", "NNS", "RB", "UH")
}


def tag_with_compounds(tagger: Tagger, words: list[str]) -> list[str]:
    """XPOS tags. Each compound is tagged in parts, and gets one tag from theirs."""
    compounds = [
        at
        for at, word in enumerate(words)
        if "-" in word and COMPOUND.fullmatch(word) and not tagger.knows(word)
    ]
    parts: list[str] = []
    spans, done = [], 0
    for at in compounds:
        parts += words[done:at]
        start, done = len(parts), at + 1
        parts += words[at].replace("-", " - ").split(" ")
        spans.append((start, len(parts)))
    part_tags = tagger.tag(parts + words[done:], "xpos")
    tags: list[str] = []
    done = 0
    for start, end in spans:
        tags += part_tags[done:start]
        following = part_tags[end : end + 2]
        tags.append(_compound_tag(parts[start:end:2], part_tags[start:end:2], following))
        done = end
    return tags + part_tags[done:]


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
