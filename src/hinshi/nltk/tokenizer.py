"""Tokenizing as NLTK's `word_tokenize` does: by fixed rules within each sentence."""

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
    if as_one_sentence:
        bounds = [0, len(starts)]
    sentence_start = 0
    for first, stop in pairwise(bounds):
        offsets = zip(starts[first:stop], ends[first:stop], strict=True)
        if tagger.name in UNSPACED:
            yield [text[start:end] for start, end in offsets]
            continue
        entries = []
        if tagger.lexicon:
            entries = [
                (start, end)
                for start, end in offsets
                if _single_spaced(text[start:end]) in tagger.lexicon
            ]
        sentence_end = starts[stop] if stop < len(starts) else len(text)
        yield _sentence_words(text, sentence_start, sentence_end, entries)
        sentence_start = sentence_end


def _sentence_words(text: str, start: int, end: int, entries: list[tuple[int, int]]) -> list[str]:
    """The tokens of `text[start:end]`. `entries` are the offsets of those that must stay whole."""
    words: list[str] = []
    prefix = " "  # A quote opens after a space, and closes after an entry.
    for entry_start, entry_end in entries:
        words += _split(prefix + text[start:entry_start])
        words.append(_single_spaced(text[entry_start:entry_end]))
        start = entry_end
        prefix = ""
    rest = prefix + text[start:end].rstrip()
    body = rest.rstrip(CLOSING_MARKS)
    if body.endswith(".") and not body.endswith(".."):  # Only the last full stop is a token.
        full_stop = len(body) - 1
        rest = f"{rest[:full_stop]} {rest[full_stop:]}"
    return words + _split(rest)


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _split(text: str) -> list[str]:
    chunks = OPENING_QUOTE.sub(" `` ", text).replace('"', " '' ").split()
    return list(chain.from_iterable(map(_split_chunk, chunks)))


@lru_cache(1 << 15)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    return tuple(word for piece in MARK.split(chunk) for word in CONTRACTION.split(piece) if word)
