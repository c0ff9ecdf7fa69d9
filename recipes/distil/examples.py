"""A treebank as the teacher's examples, and the noise that makes them more like real text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from hinshi.formats import read_tagged

COLUMNS = ("upos", "xpos", "feats")  # In the order of a silver file.
STARTS = "starts"  # A further column, for characters: "yes" for the first of a word.
CASINGS = (str.lower, str.lower, str.upper, str.upper, lambda form: form[:1].upper() + form[1:])
EMOTICON = re.compile(r"[:;]-?[()]")
EMOJI = [chr(code) for code in (*range(0x1F300, 0x1F3FB), *range(0x1F600, 0x1F650))]
# The shares of sentences that get each kind of noise.
RECASED, CURLY, WITH_EMOJI = 0.1, 0.3, 0.01


class Word(NamedTuple):
    form: str
    treebank: int  # 0 for the main one
    labels: dict[str, str]  # by column, for those that the treebank fills


def read_examples(path: Path, treebank: int = 0) -> list[list[Word]]:
    sentences = list(read_tagged(path))
    has_features = any(feats not in (None, "_") for each in sentences for feats in each.feats)
    columns = [name for name in COLUMNS if has_features or name != "feats"]
    examples = []
    for sentence in sentences:
        words = [Word(form, treebank, {}) for form in sentence.forms]
        for name in columns:
            for word, label in zip(words, getattr(sentence, name), strict=False):
                if label:
                    word.labels[name] = label
        examples.append(words)
    return examples


def as_characters(sentences: Sequence[list[Word]]) -> list[list[Word]]:
    """Each character stands for a word, with the labels of the word that it is in."""
    return [
        [
            word._replace(form=character, labels=word.labels | {STARTS: "no" if at else "yes"})
            for word in words
            for at, character in enumerate(word.form)
        ]
        for words in sentences
    ]


def with_noise(sentences: Sequence[list[Word]], rng: Random) -> list[list[Word]]:
    """Some sentences get another case, curly quotes, or an emoji with an emoticon's labels."""
    emoticons = [word for words in sentences for word in words if EMOTICON.fullmatch(word.form)]
    noisy = []
    for words in sentences:
        forms = [word.form for word in words]
        if rng.random() < RECASED:
            forms = list(map(rng.choice(CASINGS), forms))
        if rng.random() < CURLY:
            forms = _with_curly_quotes(forms)
        noisy.append([word._replace(form=form) for word, form in zip(words, forms, strict=True)])
        if emoticons and rng.random() < WITH_EMOJI:
            noisy[-1].append(rng.choice(emoticons)._replace(form=rng.choice(EMOJI)))
    return noisy


def _with_curly_quotes(forms: list[str]) -> list[str]:
    curly, is_open = [], False
    for form in forms:
        if form == '"':
            is_open = not is_open
            curly.append("“" if is_open else "”")
        else:
            curly.append(form.replace("'", "’"))
    return curly
