"""Two errors that test sets hide: invented lemmas, and missed ends of lowercase sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

import simplemma

import hinshi
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from hinshi import Tagger, Token

OPEN_CLASSES = ("NOUN", "VERB", "ADJ")
# Neither measure applies to a language without letter case or a word list in simplemma.
SKIPPED_LANGUAGES = ("ja", "zh")
MAX_LINES = 2000
LEMMAS_COLUMN = "invented lemmas per 1,000"
PAIRS_COLUMN = "lowercase pairs split, %"


def measure(run: Run) -> Iterator[ResultTable]:
    rows: list[ResultRow] = []
    for code, model in run.language_models.items():
        if code in SKIPPED_LANGUAGES:
            continue
        tagger = hinshi.load(model)
        lines = [line.strip() for line in run.data.language_lines(code, ["news-ntrex"])]
        lines = lines[:MAX_LINES]
        tokens: list[Token] = []
        for text in tagger.tag_texts(lines):
            for sentence in text:
                tokens += sentence
        rows.append(
            {
                "model": code,
                LEMMAS_COLUMN: invented_lemmas_per_thousand(tokens, code),
                PAIRS_COLUMN: percent_of_pairs_split(tagger, lines),
            }
        )
    decimals = {LEMMAS_COLUMN: 1, PAIRS_COLUMN: 1}
    yield ResultTable("everyday", "Invented lemmas and lowercase text", rows, decimals=decimals)


def invented_lemmas_per_thousand(tokens: Sequence[Token], code: str) -> float:
    """Count the nouns, verbs and adjectives whose form is a known word but whose lemma is not."""
    is_word = cache(partial(simplemma.is_known, lang=code))

    def has_invented_lemma(token: Token) -> bool:
        if token.lemma.lower() == token.form.lower():
            return False
        return is_word(token.form) and not is_word(token.lemma)

    content_words = [token for token in tokens if token.upos in OPEN_CLASSES]
    invented = [token for token in content_words if has_invented_lemma(token)]
    return 1000 * len(invented) / len(content_words)


def percent_of_pairs_split(tagger: Tagger, lines: Sequence[str]) -> float:
    """Join lowercased sentences in pairs, and return how often a pair comes out as two."""
    sentences = [line.lower() for line in lines if is_one_plain_sentence(line)]
    firsts = sentences[0::2]
    seconds = sentences[1::2]
    pairs = [f"{first} {second}" for first, second in zip(firsts, seconds, strict=False)]
    split_pairs = [text for text in tagger.tag_texts(pairs) if len(text) == 2]
    return 100 * len(split_pairs) / len(pairs)


def is_one_plain_sentence(line: str) -> bool:
    """Return whether a line ends in a full stop, and has no other mark that may end a sentence."""
    return line.endswith(".") and not any(mark in line[:-1] for mark in ".!?:…")
