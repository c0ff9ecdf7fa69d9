"""Tokens as NLTK's `word_tokenize` cuts them, which is by fixed rules within each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from hinshi.tagger import Tagger
from hinshi.tokens import Token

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


def words_of(text: str, tagger: Tagger, as_one_sentence: bool = False) -> Iterator[list[str]]:
    """The tokens of each sentence. An entry of the tagger's lexicon is one token."""
    if not isinstance(text, str):
        raise TypeError(f"expected one text as a str, not {type(text).__name__}")
    has_entries = bool(tagger.lexicon)
    sentences = tagger.tag_text(text) if has_entries or not as_one_sentence else []
    if as_one_sentence:
        sentences = [list(chain.from_iterable(sentences))]
    ends = [sentence[0].start for sentence in sentences[1:]]
    start = 0
    for sentence, end in zip(sentences, [*ends, len(text)], strict=False):
        entries = [t for t in sentence if t.form in tagger.lexicon] if has_entries else []
        yield _sentence_words(text, start, end, entries)
        start = end


def _sentence_words(text: str, start: int, end: int, entries: Sequence[Token]) -> list[str]:
    words: list[str] = []
    before = " "  # A quote opens after a space, and closes after an entry.
    for entry in entries:
        words += [*_split(before + text[start : entry.start]), entry.form]
        start, before = entry.end, ""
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
