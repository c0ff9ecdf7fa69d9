"""Which sentences are worth a teacher's time: new ones, and first those that the student doubts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from hinshi import Tagger, Token

NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
# So many words in common show a held-out sentence, even where the text is cut in other places.
SHARED_WORDS = 8
# Added to each sentence's length, or a stray word or two would outrank every real sentence.
LENGTH_PRIOR = 5


class Novelty:
    """Tells new sentences from others, whatever their case, punctuation and spacing."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._held_out: set[tuple[str, ...]] = set()

    def hold_out(self, forms: Sequence[str]) -> None:
        self._seen.add(_key(forms))
        self._held_out.update(_runs(forms))

    def add(self, forms: Sequence[str]) -> bool:
        """Remembers a sentence, and says whether it was new."""
        key = _key(forms)
        is_new = key not in self._seen and self._held_out.isdisjoint(_runs(forms))
        self._seen.add(key)
        return is_new


def _key(forms: Sequence[str]) -> int:
    return hash(NOT_LETTER_OR_DIGIT.sub("", "".join(forms).casefold()))


def _runs(forms: Sequence[str]) -> Iterator[tuple[str, ...]]:
    words = [form.casefold() for form in forms if form.isalnum()]
    return zip(*(words[start:] for start in range(SHARED_WORDS)), strict=False)


def doubt(student: Tagger, tokens: Sequence[Token]) -> float:
    """The expected share of mistakes. Code and foreign text, with few known words, count less."""
    mistakes = sum(1 - token.confidence for token in tokens)
    known = sum(student.knows(token.form) or student.knows(token.form.lower()) for token in tokens)
    return mistakes / (len(tokens) + LENGTH_PRIOR) * known / len(tokens)


def most_doubted_first(
    student: Tagger, paragraphs: Iterable[str], novelty: Novelty
) -> Iterator[list[str]]:
    """The new sentences of a text, on the student's tokens."""
    ranked = []
    for paragraph in paragraphs:
        for tokens in student.tag_text(paragraph):
            forms = [token.form for token in tokens]
            if novelty.add(forms):  # Joined, as a list of words takes ten times the memory.
                ranked.append((doubt(student, tokens), "\t".join(forms)))
    ranked.sort(key=itemgetter(0), reverse=True)
    return (joined.split("\t") for _, joined in ranked)
