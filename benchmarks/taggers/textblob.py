"""TextBlob: its rule-based tagger and parser, and its default finder of noun phrases."""

from __future__ import annotations

import nltk
from textblob import TextBlob, en

from benchmarks.taggers import TaggerWrapper


class Tagger(TaggerWrapper):
    """With `nltk_data`, phrases come from `TextBlob.noun_phrases` instead of the parser."""

    def __init__(self, nltk_data: str | None = None) -> None:
        self.uses_parser = nltk_data is None
        if nltk_data:
            nltk.data.path.insert(0, nltk_data)

    def tag_texts(self, texts: list[str]) -> list[list[tuple[str, str]]]:
        return list(map(en.tag, texts))

    def noun_phrases(self, texts: list[str]) -> list[str]:
        phrases = []
        for text in texts:
            if self.uses_parser:
                phrases += _first_words_of_noun_phrases(text)
            else:
                phrases += TextBlob(text).noun_phrases
        return phrases


def _first_words_of_noun_phrases(text: str) -> list[str]:
    first_words = []
    for sentence in en.parse(text, collapse=False):
        first_words += [word for word, _, chunk, _ in sentence if chunk == "B-NP"]
    return first_words
