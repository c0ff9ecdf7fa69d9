"""Faults that test sets hide: lemmas that are no words, and missed ends of lower-cased text."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import simplemma

import hinshi
from benchmarks.table import Row, Table
from hinshi import Tagger, Token
from hinshi.io.files import read_lines
from hinshi.model import registry

OPEN_CLASSES = ("NOUN", "VERB", "ADJ")
SPACED = [code for code in registry.READY_MADE if code not in ("en", "ja", "zh")]
MAX_LINES = 2000


def invented_lemmas(tokens: Sequence[Token], code: str) -> float:
    """Per 1,000 nouns, verbs and adjectives: the form is a word, and its lemma is none."""
    is_word = cache(partial(simplemma.is_known, lang=code))
    judged = [token for token in tokens if token.upos in OPEN_CLASSES]
    invented = sum(
        token.lemma.lower() != token.form.lower()
        and is_word(token.form)
        and not is_word(token.lemma)
        for token in judged
    )
    return 1000 * invented / len(judged)


def parted_pairs(tagger: Tagger, lines: Sequence[str]) -> float:
    """The percentage of pairs of lower-cased sentences that come out as two."""
    plain = [line.lower() for line in lines if line.endswith(".") and line.count(".") == 1]
    plain = [line for line in plain if not set(line) & set("!?:…")]
    pairs = [f"{first} {second}" for first, second in zip(plain[::2], plain[1::2], strict=False)]
    return 100 * sum(len(text) == 2 for text in tagger.tag_texts(pairs)) / len(pairs)


def measure(data: Path, code: str, model: str) -> Row:
    path = data / "languages" / code / "text" / "news-ntrex.txt.zst"
    lines = [line.strip() for line in read_lines(path)][:MAX_LINES]
    tagger = hinshi.load(model)
    tokens = [token for text in tagger.tag_texts(lines) for words in text for token in words]
    return {
        "model": code,
        "invented lemmas per 1,000": invented_lemmas(tokens, code),
        "lower-cased pairs parted %": parted_pairs(tagger, lines),
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.everyday", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with languages/")
    add("--languages", nargs="+", default=SPACED, metavar="CODE[=FILE]", help="default: all")
    options = parser.parse_args(argv)
    named = (each.partition("=") for each in options.languages)
    rows = [measure(options.data, code, file or code) for code, _, file in named]
    print(Table("Invented lemmas and lower case", rows).markdown())


if __name__ == "__main__":
    main()
