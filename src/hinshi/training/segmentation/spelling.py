"""Tagged sentences as they were written: tokens with their spacing, in paragraphs."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from random import Random
from typing import NamedTuple

from hinshi.formats import Sentence

LONGEST_PARAGRAPH = 50  # sentences
APOSTROPHES = "'’"
# As the names of their letters start in Unicode.
UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


class WrittenToken(NamedTuple):
    form: str
    words: tuple[str, ...]
    space_after: bool
    upos: str | None  # of its first word
    xpos: str | None


Written = list[WrittenToken]
Paragraph = list[Written]


def sample_paragraphs(
    sentences: Sequence[Sentence], most_words: int, random: Random
) -> list[list[Sentence]]:
    # Where nearly every sentence is marked as a paragraph, the marks would hide all sentence ends.
    has_paragraphs = sum(sentence.starts_paragraph for sentence in sentences) < 0.7 * len(sentences)
    paragraphs: list[list[Sentence]] = []
    for sentence in sentences:
        if not any(map(str.strip, sentence.forms)):
            continue
        is_new = has_paragraphs and sentence.starts_paragraph
        if is_new or not paragraphs or len(paragraphs[-1]) == LONGEST_PARAGRAPH:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    share = most_words / max(sum(len(sentence.forms) for sentence in sentences), 1)
    return [paragraph for paragraph in paragraphs if random.random() < share]


def is_unspaced(sentences: list[Sentence]) -> bool:
    """Whether words mostly run together; the script tells, if the data has no spacing."""
    sample = sentences[:: 1 + len(sentences) // 500]
    pairs = [pair for sentence in sample for pair in pairwise(sentence.tokens())]
    spaces = [a.space_after for a, b in pairs if a.form[-1:].isalpha() and b.form[:1].isalpha()]
    letters = [form[0] for sentence in sample for form in sentence.forms if form[:1].isalpha()]
    scripts = [unicodedata.name(letter, "").startswith(UNSPACED_SCRIPTS) for letter in letters]
    return 2 * sum(spaces) < len(spaces) or 2 * sum(scripts) > len(scripts)


def spell(paragraphs: list[list[Sentence]], random: Random) -> list[Paragraph]:
    written = [[_tokens(sentence) for sentence in paragraph] for paragraph in paragraphs]
    spaced_sources = _sources_with_spacing(chain.from_iterable(paragraphs))
    for paragraph, sentences in zip(written, paragraphs, strict=True):
        for at, sentence in enumerate(sentences):
            if sentence.source not in spaced_sources:
                paragraph[at] = guess_spacing(paragraph[at], random)
    run_together = Counter(
        (a.form, b.form)
        for paragraph in written
        for tokens in paragraph
        for a, b in pairwise(tokens)
        if not a.space_after
    )
    return [[_merge_clitics(tokens, run_together) for tokens in each] for each in written]


def spell_unspaced(sentences: Sequence[Sentence], random: Random) -> list[Written]:
    """Most sentences run on into the next, unless no mark ends them."""
    spaced_sources = _sources_with_spacing(sentences)
    written = []
    for sentence in sentences:
        tokens = _tokens(sentence)
        if sentence.source not in spaced_sources:
            tokens = [token._replace(space_after=False) for token in tokens]
        if tokens:
            is_spaced = tokens[-1].form[-1].isalnum() or random.random() < 0.2
            written.append([*tokens[:-1], tokens[-1]._replace(space_after=is_spaced)])
    return written


def _sources_with_spacing(sentences: Iterable[Sentence]) -> set[str]:
    return {sentence.source for sentence in sentences if not all(sentence.space_after)}


def _tokens(sentence: Sentence) -> Written:
    forms, upos, xpos = sentence.forms, sentence.upos, sentence.xpos
    return [
        WrittenToken(form, tuple(forms[first:stop]), space_after, upos[first], xpos[first])
        for form, first, stop, space_after in sentence.tokens()
        if form.strip()
    ]


def guess_spacing(tokens: Written, random: Random) -> Written:
    """Ordinary typography, for data that only lists its words."""
    spaces = [True] * len(tokens)
    in_quotes = False
    for at, token in enumerate(tokens):
        form = token.form
        category = unicodedata.category(form[0]) if len(form) == 1 else ""
        opens = category in ("Ps", "Pi", "Sc") or form == "``"
        closes = category in ("Pe", "Pf") or form == "''" or not form.strip(".,;:!?%…")
        if form == '"':
            opens, closes, in_quotes = not in_quotes, in_quotes, not in_quotes
        elif form in ("-", "/"):
            opens = closes = random.random() < 0.8
        elif form[0] in APOSTROPHES + "-" and form[1:2].isalpha():  # 's, -il
            closes = random.random() < 0.8
        elif len(form) == 3 and form[1] in APOSTROPHES and form.islower():  # n't
            closes = True
        elif form[-1] in APOSTROPHES and form[:-1].isalpha():  # l'
            opens = random.random() < 0.8
        if opens:
            spaces[at] = False
        if closes and at > 0:
            spaces[at - 1] = False
    spaces[-1] = True
    return [token._replace(space_after=space) for token, space in zip(tokens, spaces, strict=True)]


def _merge_clitics(tokens: Written, run_together: Counter[tuple[str, str]]) -> Written:
    """Make one token of "do" and "n't" where the data has no range: only words part letters."""
    merged = tokens[:1]
    for token in tokens[1:]:
        last = merged[-1]
        if not last.space_after and last.form[-1].isalpha() and token.form[-1].isalpha():
            has_apostrophe = any(mark in token.form[:2] for mark in APOSTROPHES)
            is_habit = token.form.isalpha() and run_together[last.form, token.form] >= 5
            if has_apostrophe or is_habit:
                form, words = last.form + token.form, last.words + token.words
                merged[-1] = last._replace(form=form, words=words, space_after=token.space_after)
                continue
        merged.append(token)
    return merged
