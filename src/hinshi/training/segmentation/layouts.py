"""Lay a treebank out as the kinds of text that people have, with the right answers beside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain
from random import Random
from typing import NamedTuple

from hinshi.training.segmentation.written_text import Paragraph, WrittenSentence


class Question(IntEnum):
    """What the segmenter asks its classifier, as in native/segmenting/classifier.hpp."""

    JOIN = 0  # Do these two pieces belong to one token?
    LINE_END = 1  # Did the writer mean this line break, or is the text wrapped?
    SENTENCE_END = 2  # Does a sentence end in this gap?
    KEEP_STOP = 3  # Is this full stop part of the word before it?
    EXPAND = 4  # Does this token stand for several words here?

    @property
    def bit(self) -> int:
        return 1 << self


# The answers at every byte of a token but its first.
INSIDE_TOKEN = bytes([Question.JOIN.bit | Question.KEEP_STOP.bit])


class _ListStyle(NamedTuple):
    """The probabilities that a line of a list loses its final mark, and its capitals."""

    no_final_mark: float
    lower_case: float


# The rest of these constants describe the mix of layouts that line breaks are learned from. Where a
# choice is made from a tuple, a repeated item is that much more likely.

# There is a block of lines for each sentence of the treebank, within these limits.
MIN_BLOCKS = 1500
MAX_BLOCKS = 6000
# A block is wrapped prose, or a sentence that is broken by hand, or else a list.
WRAPPED_PROBABILITY = 0.6
BROKEN_PROBABILITY = 0.08
BULLETS = ("-", "*", "•", "1.", "1)")
EXCERPT_SENTENCES = (1, 2, 3, 5, 8)

# Most text is wrapped at about the width of a terminal or an e-mail.
USUAL_WIDTH_PROBABILITY = 0.7
USUAL_WIDTHS = (58, 82)
ALL_WIDTHS = (30, 125)
# Text that was set in a proportional font has lines of uneven length: up to a sixth shorter.
RAGGEDNESS_DIVISOR = 6
WRAPPED_PARAGRAPHS = (1, 1, 1, 1, 1, 1, 2, 4)
BULLETED_PARAGRAPHS_PROBABILITY = 0.3

MAX_SHORT_SENTENCE_LENGTH = 99  # characters; only such a sentence is listed or broken
MIN_BROKEN_WORDS = 4
LIST_LINES = (2, 2, 2, 3, 3, 4, 6, 10, 16)
# Queries are often of much the same length, which looks like wrapping. So the lines of some lists
# come from only a half or a third of the range of lengths.
LENGTH_RANGE_DIVISORS = (1, 1, 2, 3)
LIST_STYLES = (
    _ListStyle(no_final_mark=0, lower_case=0),
    _ListStyle(no_final_mark=1, lower_case=0),
    _ListStyle(no_final_mark=1, lower_case=1),
    _ListStyle(no_final_mark=1, lower_case=1),
    _ListStyle(no_final_mark=0.5, lower_case=0.5),
    _ListStyle(no_final_mark=0.5, lower_case=0),
)
PARAGRAPH_LIST_PROBABILITY = 0.1
TITLE_CASE_LIST_PROBABILITY = 0.1
BULLETED_LIST_PROBABILITY = 0.1

# The lines of one paragraph or list item. Only the break before the first of them was meant.
Lines = list[str]


@dataclass
class AnsweredText:
    """A text, and for each of its bytes the bits of the questions whose answer there is yes."""

    utf8: bytearray = field(default_factory=bytearray)
    answers: bytearray = field(default_factory=bytearray)

    def add_token(self, token: str, answers: int) -> None:
        encoded = token.encode(errors="surrogatepass")
        self.utf8 += encoded
        self.answers.append(answers)
        self.answers += INSIDE_TOKEN * (len(encoded) - 1)

    def add_line(self, line: str, answers: int) -> None:
        """Add a line and its line break. `answers` are for its first byte after any indent."""
        start = len(self.utf8) + len(line) - len(line.lstrip(" "))
        self.add_unlabelled(line + "\n")
        self.answers[start] = answers

    def add_unlabelled(self, text: str) -> None:
        encoded = text.encode(errors="surrogatepass")
        self.utf8 += encoded
        self.answers += bytes(len(encoded))


def lay_out_prose(paragraphs: list[Paragraph]) -> AnsweredText:
    """Write each paragraph on one line, with the answers to all questions but `LINE_END`."""
    text = AnsweredText()
    for paragraph in paragraphs:
        for sentence in paragraph:
            for index, token in enumerate(sentence):
                answers = 0
                if index == 0:
                    answers |= Question.SENTENCE_END.bit
                if token.is_multiword:
                    answers |= Question.EXPAND.bit
                text.add_token(token.form, answers)
                if token.space_after:
                    text.add_unlabelled(" ")
        text.add_unlabelled("\n\n")
    return text


def lay_out_lines(paragraphs: list[Paragraph], random: Random) -> AnsweredText:
    """Write blocks of wrapped prose and of lists, with the answers to `LINE_END` alone."""
    texts = [[_text_of(sentence) for sentence in paragraph] for paragraph in paragraphs]
    sentences = list(chain.from_iterable(texts))
    short = [sentence for sentence in sentences if len(sentence) <= MAX_SHORT_SENTENCE_LENGTH]
    short = sorted(short, key=len) or sentences

    text = AnsweredText()
    block_count = min(max(len(sentences), MIN_BLOCKS), MAX_BLOCKS)
    for _ in range(block_count):
        kind = random.random()
        if kind < WRAPPED_PROBABILITY:
            block = _wrapped_paragraphs(texts, random)
        elif kind < WRAPPED_PROBABILITY + BROKEN_PROBABILITY:
            block = [_broken_sentence(random.choice(short), random)]
        else:
            block = [[item] for item in _list_items(short, texts, random)]
        for first_line, *wrapped_lines in block:
            text.add_line(first_line, answers=Question.LINE_END.bit)
            for line in wrapped_lines:
                text.add_line(line, answers=0)
        text.add_unlabelled("\n")
    return text


def _text_of(sentence: WrittenSentence) -> str:
    return "".join(token.text for token in sentence).strip()


def _excerpt(texts: list[list[str]], random: Random) -> str:
    """Return a few consecutive sentences of a random paragraph."""
    paragraph = random.choice(texts)
    length = random.choice(EXCERPT_SENTENCES)
    start = random.randrange(max(len(paragraph) - length, 0) + 1)
    return " ".join(paragraph[start : start + length])


def _wrapped_paragraphs(texts: list[list[str]], random: Random) -> list[Lines]:
    """Return one or more wrapped paragraphs, which will have no blank line between them."""
    widths = USUAL_WIDTHS if random.random() < USUAL_WIDTH_PROBABILITY else ALL_WIDTHS
    width = random.randint(*widths)
    raggedness = random.choice((0, 0, 0, 0, width // RAGGEDNESS_DIVISOR))
    count = random.choice(WRAPPED_PARAGRAPHS)
    bullet = ""
    if count > 1 and random.random() < BULLETED_PARAGRAPHS_PROBABILITY:
        bullet = random.choice(BULLETS) + " "
    indent = random.choice(("", " " * len(bullet)))

    paragraphs = []
    for _ in range(count):
        first_word, *words = (bullet + _excerpt(texts, random)).split()
        lines = [first_word]
        margin = width
        for word in words:
            if len(lines[-1]) + 1 + len(word) <= margin:
                lines[-1] += " " + word
            else:
                lines.append(indent + word)
                margin = width - random.randint(0, raggedness)
        paragraphs.append(lines)
    return paragraphs


def _broken_sentence(sentence: str, random: Random) -> Lines:
    """Break a sentence at a random word. Only a complete one can then be told from a list."""
    words = sentence.split()
    if len(words) < MIN_BROKEN_WORDS or sentence[0].islower() or sentence[-1].isalnum():
        return [sentence]
    position = random.randrange(2, len(words))
    return [" ".join(words[:position]), " ".join(words[position:])]


def _list_items(by_length: list[str], texts: list[list[str]], random: Random) -> list[str]:
    """Return queries, titles, posts or whole paragraphs, each of which gets a line."""
    count = random.choice(LIST_LINES)
    if random.random() < PARAGRAPH_LIST_PROBABILITY:
        return [_excerpt(texts, random) for _ in range(count)]

    range_size = max(len(by_length) // random.choice(LENGTH_RANGE_DIVISORS), 1)
    range_start = random.randint(0, len(by_length) - range_size)
    items = [by_length[range_start + random.randrange(range_size)] for _ in range(count)]

    style = random.choice(LIST_STYLES)
    for index, item in enumerate(items):
        if random.random() < style.no_final_mark:
            items[index] = item.rstrip(".?!。？！ ") or item
    for index, item in enumerate(items):
        if random.random() < style.lower_case:
            items[index] = item.lower()
    if random.random() < TITLE_CASE_LIST_PROBABILITY:
        items = [item.title() for item in items]
    if random.random() < BULLETED_LIST_PROBABILITY:
        bullet = random.choice(BULLETS)
        items = [f"{bullet} {item}" for item in items]
    return items
