"""The teacher's training examples, and the noise that makes them more like real text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from hinshi.formats import read_tagged
from hinshi.training.data.recasing import capitalize
from hinshi.training.data.treebanks import has_features

COLUMNS = ("upos", "xpos", "feats")  # In the order of a silver file.
# A teacher of characters has this column too. It is "yes" for the first character of a word.
STARTS = "starts"

# The probability that a sentence gets each kind of noise.
RECASING_PROBABILITY = 0.1
CURLY_QUOTE_PROBABILITY = 0.3
EMOJI_PROBABILITY = 0.01
CASINGS = (str.lower, str.lower, str.upper, str.upper, capitalize)  # Repeats are drawn more often.
EMOTICON = re.compile(r"[:;]-?[()]")
EMOJI = [chr(code) for code in (*range(0x1F300, 0x1F3FB), *range(0x1F600, 0x1F650))]


class LabelledWord(NamedTuple):
    form: str
    treebank: int  # The treebank's number. The main one is 0.
    labels: dict[str, str]  # The label in each column that the treebank fills.


LabelledSentence = list[LabelledWord]


def read_examples(path: Path, treebank: int = 0) -> list[LabelledSentence]:
    sentences = list(read_tagged(path))
    columns = COLUMNS if has_features(sentences) else ("upos", "xpos")
    examples = []
    for sentence in sentences:
        words = [LabelledWord(form, treebank, {}) for form in sentence.forms]
        for column in columns:
            for word, label in zip(words, getattr(sentence, column), strict=False):
                if label:
                    word.labels[column] = label
        examples.append(words)
    return examples


def as_characters(sentences: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """Turn each character into a word of its own, with the labels of the word that it was in."""
    result = []
    for words in sentences:
        characters = []
        for word in words:
            for index, character in enumerate(word.form):
                labels = word.labels | {STARTS: "yes" if index == 0 else "no"}
                characters.append(LabelledWord(character, word.treebank, labels))
        result.append(characters)
    return result


def with_noise(sentences: Sequence[LabelledSentence], random: Random) -> list[LabelledSentence]:
    """Give some sentences another case, curly quotes, or an emoji with an emoticon's labels."""
    emoticons = [word for words in sentences for word in words if EMOTICON.fullmatch(word.form)]
    result = []
    for words in sentences:
        forms = [word.form for word in words]
        if random.random() < RECASING_PROBABILITY:
            recase = random.choice(CASINGS)
            forms = [recase(form) for form in forms]
        if random.random() < CURLY_QUOTE_PROBABILITY:
            forms = _with_curly_quotes(forms)
        noisy = [word._replace(form=form) for word, form in zip(words, forms, strict=True)]
        if emoticons and random.random() < EMOJI_PROBABILITY:
            emoticon = random.choice(emoticons)
            noisy.append(emoticon._replace(form=random.choice(EMOJI)))
        result.append(noisy)
    return result


def _with_curly_quotes(forms: list[str]) -> list[str]:
    curly = []
    is_open = False
    for form in forms:
        if form == '"':
            is_open = not is_open
            curly.append("“" if is_open else "”")
        else:
            curly.append(form.replace("'", "’"))
    return curly
