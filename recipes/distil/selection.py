"""Choosing the sentences that are worth a teacher's time: new ones that the student doubts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hinshi import Tagger, Token

NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
# Sharing this many words in a row reveals a held-out sentence, even if it is split differently.
NGRAM_LENGTH = 8
# This is added to each sentence's length, or a stray word would outrank every real sentence.
LENGTH_PRIOR = 5


class Novelty:
    """Recognizes repeated and held-out sentences, whatever their case, punctuation and spacing."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._held_out_ngrams: set[tuple[str, ...]] = set()

    def hold_out(self, forms: Sequence[str]) -> None:
        """Record a dev or test sentence, so that nothing like it counts as new."""
        self._seen.add(_sentence_hash(forms))
        self._held_out_ngrams.update(_ngrams(forms))

    def add(self, forms: Sequence[str]) -> bool:
        """Record a sentence, and return whether it was new."""
        key = _sentence_hash(forms)
        is_new = key not in self._seen and self._held_out_ngrams.isdisjoint(_ngrams(forms))
        self._seen.add(key)
        return is_new


def doubt(student: Tagger, tokens: Sequence[Token]) -> float:
    """Return the expected error rate. It is discounted for code and foreign text."""
    expected_errors = sum(1 - token.confidence for token in tokens)
    known_words = sum(_is_known(student, token.form) for token in tokens)
    error_rate = expected_errors / (len(tokens) + LENGTH_PRIOR)
    return error_rate * known_words / len(tokens)


def most_doubted_first(
    student: Tagger, paragraphs: Iterable[str], novelty: Novelty
) -> Iterator[list[str]]:
    """Yield the new sentences of a text, as the student tokenizes them."""
    ranked = []
    for paragraph in paragraphs:
        for tokens in student.tag_text(paragraph):
            forms = [token.form for token in tokens]
            if novelty.add(forms):
                # One string takes a tenth of the memory of a list of words.
                ranked.append((doubt(student, tokens), "\t".join(forms)))
    ranked.sort(key=itemgetter(0), reverse=True)
    return (line.split("\t") for _, line in ranked)


def _is_known(student: Tagger, form: str) -> bool:
    return student.knows(form) or student.knows(form.lower())


def _sentence_hash(forms: Sequence[str]) -> int:
    return hash(NOT_LETTER_OR_DIGIT.sub("", "".join(forms).casefold()))


def _ngrams(forms: Sequence[str]) -> Iterator[tuple[str, ...]]:
    words = [form.casefold() for form in forms if form.isalnum()]
    for start in range(len(words) - NGRAM_LENGTH + 1):
        yield tuple(words[start : start + NGRAM_LENGTH])
