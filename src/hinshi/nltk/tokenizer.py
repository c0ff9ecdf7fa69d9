"""Tokenizing as NLTK's `word_tokenize` does: by fixed rules within each sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

from hinshi.tagger import Tagger

CACHE_SIZE = 1 << 15
# A double quote that follows a space or an opening mark.
OPENING_QUOTE = re.compile(r"""(?:"(?<=[\s(\[{<«“‘„].)|''(?<=[\s(\[{<]..))""")
CLOSING_MARKS = "])}>\"'»”’ \t\r\n"  # These may follow a sentence's last full stop.
CLITICS = "ll|re|ve|[smd]"
# Punctuation that is a token of its own.
PUNCTUATION = re.compile(
    rf"""(
        `+ | '' | \.\.+ | -- | [;@#$%&?!*()\[\]{{}}<>«»“”‘„‒-―]
        | [:,](?!\d)  # But 7:30 and 1,000 stay whole.
        | ['’](?!\w)  # A closing quote.
        | (?<!\w)['’](?!(?:{CLITICS}|[tn])\b)  # An opening quote, but not that of 'll or 'n'.
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# The point between the two parts of a contraction.
CONTRACTION = re.compile(
    rf"""
        (?=(?:n['’]t | ['’](?:{CLITICS}))$)  # do|n't, we|'ll
        | (?<=^can)(?=not$)
        | (?<=^(?:gon|wan))(?=na$)
        | (?<=^got)(?=ta$)
        | (?<=^(?:gim|lem))(?=me$)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def split_sentences(text: str, tagger: Tagger) -> list[str]:
    """Return the text's sentences, as the tagger's model finds them."""
    words = tagger.pipeline.label_text(text)
    return [
        text[words.starts[first] : words.ends[stop - 1]]
        for first, stop in pairwise(words.sentence_bounds)
    ]


def tokenize_sentences(
    text: str, tagger: Tagger, as_one_sentence: bool = False
) -> Iterator[list[str]]:
    """Yield the tokens of each sentence. An entry of the tagger's lexicon stays one token."""
    words = tagger.pipeline.label_text(text)
    word_count = len(words.starts)
    sentence_bounds = [0, word_count] if as_one_sentence else words.sentence_bounds
    is_unspaced = tagger.model.is_unspaced
    sentence_start = 0
    for first, stop in pairwise(sentence_bounds):
        offsets = zip(words.starts[first:stop], words.ends[first:stop], strict=True)
        if is_unspaced:  # NLTK has no rules for such text, so its tokens are the model's.
            yield [text[start:end] for start, end in offsets]
            continue
        entries = []
        if tagger.lexicon:
            for start, end in offsets:
                if _single_spaced(text[start:end]) in tagger.lexicon:
                    entries.append((start, end))
        sentence_end = words.starts[stop] if stop < word_count else len(text)
        yield _tokenize_sentence(text, sentence_start, sentence_end, entries)
        sentence_start = sentence_end


def _tokenize_sentence(
    text: str, start: int, end: int, entries: list[tuple[int, int]]
) -> list[str]:
    """Tokenize `text[start:end]`. `entries` are the offsets of the words that must stay whole."""
    words: list[str] = []
    # With a space before it, a quote at the start of the sentence opens. After an entry it closes.
    prefix = " "
    for entry_start, entry_end in entries:
        words += _tokenize(prefix + text[start:entry_start])
        words.append(_single_spaced(text[entry_start:entry_end]))
        start = entry_end
        prefix = ""
    rest = prefix + text[start:end].rstrip()
    return words + _tokenize(_detach_last_full_stop(rest))


def _detach_last_full_stop(sentence: str) -> str:
    """Put a space before the full stop that ends a sentence. Any other belongs to its word."""
    body = sentence.rstrip(CLOSING_MARKS)
    if not body.endswith(".") or body.endswith(".."):
        return sentence
    full_stop = len(body) - 1
    return f"{sentence[:full_stop]} {sentence[full_stop:]}"


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _tokenize(text: str) -> list[str]:
    text = OPENING_QUOTE.sub(" `` ", text)
    text = text.replace('"', " '' ")
    return list(chain.from_iterable(map(_tokenize_chunk, text.split())))


@lru_cache(CACHE_SIZE)
def _tokenize_chunk(chunk: str) -> tuple[str, ...]:
    """Tokenize a string that has no spaces."""
    tokens = []
    for piece in PUNCTUATION.split(chunk):
        tokens += CONTRACTION.split(piece)
    return tuple(token for token in tokens if token)
