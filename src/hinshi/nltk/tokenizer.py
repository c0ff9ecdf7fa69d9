"""Tokens as NLTK's `word_tokenize` cuts them, which is by fixed rules within each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

from hinshi.tagger import Tagger

UNSPACED = ("ja", "zh")  # NLTK has no rules for these, so their tokens are the model's.
OPENING_QUOTE = re.compile(r"""(?:"(?<=[\s(\[{<«“‘„].)|''(?<=[\s(\[{<]..))""")
CLOSING_MARKS = "])}>\"'»”’ \t\r\n"
CLITICS = "ll|re|ve|[smd]"
MARK = re.compile(
    rf"""(
        `+ | '' | \.\.+ | -- | [;@#$%&?!*()\[\]{{}}<>«»“”‘„‒-―]
        | [:,](?!\d)
        | ['’](?!\w) | (?<!\w)['’](?!(?:{CLITICS}|[tn])\b)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
CONTRACTION = re.compile(
    rf"""(?=(?:n['’]t | ['’](?:{CLITICS}))$)
        | (?<=^can)(?=not$) | (?<=^(?:gon|wan))(?=na$) | (?<=^got)(?=ta$) | (?<=^(?:gim|lem))(?=me$)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def sentences_of(text: str, tagger: Tagger) -> list[str]:
    bounds, starts, ends, *_ = tagger.pipeline.label_text(text)
    return [text[starts[first] : ends[stop - 1]] for first, stop in pairwise(bounds)]


def words_of(text: str, tagger: Tagger, as_one_sentence: bool = False) -> Iterator[list[str]]:
    """The tokens of each sentence. An entry of the tagger's lexicon is one token."""
    bounds, starts, ends, *_ = tagger.pipeline.label_text(text)
    start = 0
    for first, stop in pairwise([0, len(starts)] if as_one_sentence else bounds):
        end = starts[stop] if stop < len(starts) else len(text)
        words = zip(starts[first:stop], ends[first:stop], strict=True)
        if tagger.name in UNSPACED:
            yield [text[a:b] for a, b in words]
            continue
        entries = []
        if tagger.lexicon:
            entries = [(a, b) for a, b in words if " ".join(text[a:b].split()) in tagger.lexicon]
        yield _sentence_words(text, start, end, entries)
        start = end


def _sentence_words(text: str, start: int, end: int, entries: list[tuple[int, int]]) -> list[str]:
    words: list[str] = []
    before = " "  # A quote opens after a space, and closes after an entry.
    for first, stop in entries:
        words += [*_split(before + text[start:first]), " ".join(text[first:stop].split())]
        start, before = stop, ""
    rest = before + text[start:end].rstrip()
    body = rest.rstrip(CLOSING_MARKS)
    if body.endswith(".") and not body.endswith(".."):  # Only the last full stop is a token.
        rest = f"{body[:-1]} {rest[len(body) - 1 :]}"
    return words + _split(rest)


def _split(text: str) -> list[str]:
    chunks = OPENING_QUOTE.sub(" `` ", text).replace('"', " '' ").split()
    return list(chain.from_iterable(map(_split_chunk, chunks)))


@lru_cache(1 << 15)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(word for piece in MARK.split(chunk) for word in CONTRACTION.split(piece) if word)
