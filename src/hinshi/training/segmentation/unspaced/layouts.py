"""Make examples of sentence ends and line breaks, for text without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from random import Random

from hinshi.training.segmentation.layouts import AnsweredText, lay_out_lines
from hinshi.training.segmentation.written_text import (
    CLOSING_CATEGORIES,
    OPENING_CATEGORIES,
    Paragraph,
    WrittenSentence,
    WrittenToken,
    group_into_paragraphs,
)

QUOTES = (("「", "」"), ("『", "』"), ("“", "”"), ("（", "）"), ('"', '"'))
OTHER_FINAL_MARKS = "!?！？"
MAX_DIALOGUE_SENTENCES = 3000
DIALOGUE_PARAGRAPH_SIZE = 4
# Half of those sentences become speech. Most speech is quoted, and most keeps its full stop.
SPEECH_PROBABILITY = 0.5
QUOTED_PROBABILITY = 0.6
FULL_STOP_PROBABILITY = 0.6
# Stray spaces show that, where a mark ends sentences, a space alone does not.
STRAY_SPACE_PROBABILITY = 0.03
# A shorter quotation is probably a name or a term, which would get no final mark.
MIN_CLAUSE_WORDS = 5

# The characters that take two columns, as in native/segmenting/line_ends.cpp. In UTF-8, they are
# those that end in two continuation bytes.
WIDE_CHARACTER = re.compile("[\u0800-\U0010ffff]")
SPACE_AFTER_WIDE_CHARACTER = re.compile(rb"(?<=[\x80-\xbf]{2}) ")


def dialogue(sentences: list[WrittenSentence], random: Random) -> list[Paragraph]:
    """Return dialogue, of which treebanks have little.

    Some quotations are whole sentences. Others have a final mark too, but their sentence goes on.
    The classifier learns to tell them apart by what follows.
    """
    [(full_stop, _)] = Counter(sentence[-1].form for sentence in sentences).most_common(1)
    if full_stop.isalnum() or len(full_stop) > 1:
        return []  # The language does not end its sentences with a mark.

    made = []
    for sentence in random.sample(sentences, min(len(sentences), MAX_DIALOGUE_SENTENCES)):
        if sentence[-1].form == full_stop and random.random() < SPEECH_PROBABILITY:
            sentence = _as_speech(sentence, full_stop, random)
        made.append(_with_stray_spaces(sentence, random))
    for sentence in sentences:
        for end in _ends_of_quoted_clauses(sentence):
            made.append([*sentence[:end], _final_mark(full_stop, random), *sentence[end:]])
    random.shuffle(made)
    return group_into_paragraphs(made, DIALOGUE_PARAGRAPH_SIZE)


def _as_speech(sentence: WrittenSentence, full_stop: str, random: Random) -> WrittenSentence:
    speech = [*sentence[:-1], _final_mark(full_stop, random)]
    if random.random() < QUOTED_PROBABILITY:
        opening, closing = random.choice(QUOTES)
        return [_mark(opening), *speech, _mark(closing)]
    return speech


def _with_stray_spaces(sentence: WrittenSentence, random: Random) -> WrittenSentence:
    return [
        token._replace(space_after=random.random() < STRAY_SPACE_PROBABILITY) for token in sentence
    ]


def _ends_of_quoted_clauses(sentence: WrittenSentence) -> Iterator[int]:
    """Yield the index of each quote that closes a clause with no final mark, in mid-sentence."""
    start = None
    for index, token in enumerate(sentence[:-2]):
        category = unicodedata.category(token.form[0])
        if category in OPENING_CATEGORIES:
            start = index + 1
        elif category in CLOSING_CATEGORIES and start is not None:
            if index - start >= MIN_CLAUSE_WORDS and sentence[index - 1].form.isalpha():
                yield index
            start = None


def _final_mark(full_stop: str, random: Random) -> WrittenToken:
    if random.random() < FULL_STOP_PROBABILITY:
        return _mark(full_stop)
    return _mark(random.choice(OTHER_FINAL_MARKS))


def _mark(form: str) -> WrittenToken:
    return WrittenToken(form, words=(form,), space_after=False)


def lay_out_unspaced_lines(paragraphs: list[Paragraph], random: Random) -> AnsweredText:
    """Do as `lay_out_lines` does, but let a line break after any wide character.

    Each wide character is given a space, which fills its second column and is a place to wrap.
    Those spaces are removed once the lines are made.
    """
    spaced = [[_space_out(sentence) for sentence in paragraph] for paragraph in paragraphs]
    spaced_text = lay_out_lines(spaced, random)
    added = {match.start() for match in SPACE_AFTER_WIDE_CHARACTER.finditer(spaced_text.utf8)}
    text = AnsweredText()
    for index, byte in enumerate(spaced_text.utf8):
        if index not in added:
            text.utf8.append(byte)
            text.answers.append(spaced_text.answers[index])
    return text


def _space_out(sentence: WrittenSentence) -> WrittenSentence:
    return [token._replace(form=WIDE_CHARACTER.sub(r"\g<0> ", token.form)) for token in sentence]
