"""Write a treebank out as the kinds of file that people have, with the right answers beside it."""

from __future__ import annotations

from enum import IntEnum
from random import Random
from typing import NamedTuple

from hinshi.training.segmentation.spelling import Paragraph, Written

LEAST_BLOCKS, MOST_BLOCKS = 1500, 6000
BULLETS = ("-", "*", "•", "1.", "1)")


class Question(IntEnum):
    """As in native/segmenting/classifier.hpp."""

    JOIN, LINE_END, SENTENCE_END, KEEP_STOP, EXPAND = range(5)

    @property
    def bit(self) -> int:
        return 1 << self


INSIDE = bytes([Question.JOIN.bit | Question.KEEP_STOP.bit])
STARTS_SENTENCE, STARTS_LINE = Question.SENTENCE_END.bit, Question.LINE_END.bit
EXPANDS = Question.EXPAND.bit


class Page(NamedTuple):
    """UTF-8, and for each byte the questions whose answer at that place is yes."""

    text: bytearray
    answers: bytearray

    def add(self, text: str, answers: int = 0) -> None:
        """Add a token, or white space."""
        encoded = text.encode(errors="surrogatepass")
        self.text.extend(encoded)
        self.answers.append(answers)
        self.answers.extend(INSIDE * (len(encoded) - 1))


def lay_out_prose(paragraphs: list[Paragraph]) -> Page:
    page = Page(bytearray(), bytearray())
    for paragraph in paragraphs:
        for sentence in paragraph:
            starts = STARTS_SENTENCE
            for token in sentence:
                page.add(token.form, starts | EXPANDS * (len(token.words) > 1))
                if token.space_after:
                    page.add(" ")
                starts = 0
        page.add("\n\n")
    return page


def lay_out_lines(paragraphs: list[Paragraph], random: Random) -> Page:
    """Blocks of lines. Only the line breaks have answers: was this one meant, or is it a wrap?"""
    texts = [[_text(sentence) for sentence in paragraph] for paragraph in paragraphs]
    sentences = [sentence for paragraph in texts for sentence in paragraph]
    short = (
        sorted((sentence for sentence in sentences if len(sentence) < 100), key=len) or sentences
    )
    page = Page(bytearray(), bytearray())
    for _ in range(min(max(len(sentences), LEAST_BLOCKS), MOST_BLOCKS)):
        kind = random.random()
        if kind < 0.6:
            block = _wrapped(texts, random)
        elif kind < 0.68:
            block = [_broken(random.choice(short), random)]
        else:
            block = [[line] for line in _listed(short, texts, random)]
        for lines in block:
            for at, line in enumerate(lines):
                words = line.lstrip(" ")
                encoded = f"{line}\n".encode(errors="surrogatepass")
                answers = bytearray(len(encoded))
                answers[len(line) - len(words)] = STARTS_LINE * (at == 0)
                page.text.extend(encoded)
                page.answers.extend(answers)
        page.add("\n")
    return page


def _text(sentence: Written) -> str:
    return "".join(token.form + " " * token.space_after for token in sentence).strip()


def _excerpt(texts: list[list[str]], random: Random) -> str:
    paragraph = random.choice(texts)
    length = random.choice((1, 2, 3, 5, 8))
    start = random.randrange(max(len(paragraph) - length, 0) + 1)
    return " ".join(paragraph[start : start + length])


def _wrapped(texts: list[list[str]], random: Random) -> list[list[str]]:
    """One or more wrapped paragraphs, with no blank line between them."""
    width = random.randint(58, 82) if random.random() < 0.7 else random.randint(30, 125)
    raggedness = random.choice((0, 0, 0, 0, width // 6))
    count = random.choice((1, 1, 1, 1, 1, 1, 2, 4))
    bullet = random.choice(BULLETS) + " " if count > 1 and random.random() < 0.3 else ""
    indent = " " * len(bullet) * random.randrange(2)
    block = []
    for _ in range(count):
        first, *words = (bullet + _excerpt(texts, random)).split()
        lines, margin = [first], width
        for word in words:
            if len(lines[-1]) + 1 + len(word) <= margin:
                lines[-1] += " " + word
            else:
                lines.append(indent + word)
                margin = width - random.randint(0, raggedness)
        block.append(lines)
    return block


def _broken(sentence: str, random: Random) -> list[str]:
    """A sentence that was broken by hand. Only a whole one can be told from a list."""
    words = sentence.split()
    if len(words) < 4 or sentence[0].islower() or sentence[-1].isalnum():
        return [sentence]
    at = random.randrange(2, len(words))
    return [" ".join(words[:at]), " ".join(words[at:])]


def _listed(by_length: list[str], texts: list[list[str]], random: Random) -> list[str]:
    """Queries, titles, posts or paragraphs, one a line."""
    count = random.choice((2, 2, 2, 3, 3, 4, 6, 10, 16))
    if random.random() < 0.1:
        return [_excerpt(texts, random) for _ in range(count)]
    # Queries are often of much the same length, which looks like wrapping.
    spread = max(len(by_length) // random.choice((1, 1, 2, 3)), 1)
    start = random.randint(0, len(by_length) - spread)
    lines = [by_length[start + random.randrange(spread)] for _ in range(count)]
    unstopped, lowered = random.choice(((0, 0), (1, 0), (1, 1), (1, 1), (0.5, 0.5), (0.5, 0)))
    lines = [
        line.rstrip(".?!。？！ ") or line if random.random() < unstopped else line for line in lines
    ]
    lines = [line.lower() if random.random() < lowered else line for line in lines]
    if random.random() < 0.1:
        lines = [line.title() for line in lines]
    bullet = random.choice(BULLETS) + " " if random.random() < 0.1 else ""
    return [bullet + line for line in lines]
