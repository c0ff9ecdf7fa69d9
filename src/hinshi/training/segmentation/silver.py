"""What silver text adds: the usage of rarer words, and capitals that do not start a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

from hinshi.formats import Sentence
from hinshi.training.segmentation.usage import TokenUsage, TokenUse
from hinshi.training.segmentation.written_text import (
    Paragraph,
    WrittenToken,
    group_into_paragraphs,
    guess_spacing,
)

# The vocabulary has room for only some tens of thousands of rare words, so the rest is not read.
MAX_LINES = 5_000_000
# The word after one of these is capitalized as if it started a sentence.
SENTENCE_OPENERS = '"“:'
# Anything shorter may be a fragment that the silver text wrongly took for a sentence.
MIN_SENTENCE_WORDS = 6
PARAGRAPH_SENTENCES = 3


def first_sentences(silver: Iterable[Sentence], max_lines: int) -> Iterator[Sentence]:
    """Yield the sentences that take up the first `max_lines` lines of a silver file."""
    line_count = 0
    for sentence in silver:
        line_count += len(sentence.forms) + 1  # A blank line follows each sentence.
        if line_count > max_lines:
            return
        yield sentence


class SilverText:
    """The token usage of silver text, and up to `max_sentences` of its sentences with names."""

    def __init__(self, silver: Iterable[Sentence], max_sentences: int) -> None:
        self._max_sentences = max_sentences
        self._sentences: list[list[str]] = []
        self.usage = TokenUsage(self._read(silver))

    def paragraphs(self, random: Random) -> list[Paragraph]:
        """Return text which shows that, in edited prose, a capital is nearly always a name."""
        sentences = []
        for forms in self._sentences:
            tokens = [WrittenToken(form, words=(form,), space_after=True) for form in forms]
            sentences.append(guess_spacing(tokens, random))
        return group_into_paragraphs(sentences, PARAGRAPH_SENTENCES)

    def _read(self, silver: Iterable[Sentence]) -> Iterator[TokenUse]:
        """Yield the use of each word, and keep sentences on the way: `silver` is read only once."""
        for sentence in first_sentences(silver, MAX_LINES):
            starts_sentence = True
            for form, upos, xpos in zip(sentence.forms, sentence.upos, sentence.xpos, strict=True):
                if form.isalpha():
                    yield form, (upos, xpos), starts_sentence
                    starts_sentence = False
                elif form in SENTENCE_OPENERS:
                    starts_sentence = True
            has_room = len(self._sentences) < self._max_sentences
            if has_room and _is_complete(sentence.forms) and _has_inner_capital(sentence.forms):
                self._sentences.append(sentence.forms)


def _is_complete(forms: list[str]) -> bool:
    return len(forms) >= MIN_SENTENCE_WORDS and forms[0][0].isupper() and forms[-1] == "."


def _has_inner_capital(forms: list[str]) -> bool:
    return not "".join(forms[1:]).islower()
