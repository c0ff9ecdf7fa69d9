"""Examples of sentence ends and line breaks, for text without spaces."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from random import Random

from hinshi.training.segmentation.layouts import Page, lay_out_lines
from hinshi.training.segmentation.spelling import Paragraph, Written, WrittenToken

QUOTES = ("「」", "『』", "“”", "（）", '""')
FINAL_MARKS = "!?！？"
SHORTEST_CLAUSE = 5  # words
MOST_QUOTED = 3000  # sentences
STRAY_SPACES = 0.03
_WIDE = re.compile("[\u0800-\U0010ffff]")  # as `count_columns` has it in line_ends.cpp
_AFTER_WIDE = re.compile(rb"(?<=[\x80-\xbf]{2}) ")


def quoted(sentences: list[Written], random: Random) -> list[Paragraph]:
    """Dialogue, which treebanks have little of: sentences in quotes, and quoted clauses with stops.

    What follows a quotation that is part of a sentence then tells it from one that is whole.
    Stray spaces show that where a mark ends sentences, a space alone does not.
    """
    stop = Counter(sentence[-1].form for sentence in sentences).most_common(1)[0][0]
    if stop.isalnum() or len(stop) > 1:
        return []

    def final_mark() -> WrittenToken:
        return _mark(stop if random.random() < 0.6 else random.choice(FINAL_MARKS))

    made = []
    for sentence in random.sample(sentences, min(len(sentences), MOST_QUOTED)):
        if sentence[-1].form == stop and random.random() < 0.5:
            sentence = [*sentence[:-1], final_mark()]
            if random.random() < 0.6:
                opener, closer = tuple(random.choice(QUOTES))
                sentence = [_mark(opener), *sentence, _mark(closer)]
        made.append([t._replace(space_after=random.random() < STRAY_SPACES) for t in sentence])
    for sentence in sentences:
        opened = None
        for at, token in enumerate(sentence[:-2]):
            category = unicodedata.category(token.form[0])
            if category in ("Ps", "Pi"):
                opened = at
            elif category in ("Pe", "Pf") and opened is not None:
                if at - opened > SHORTEST_CLAUSE and sentence[at - 1].form.isalpha():
                    made.append([*sentence[:at], final_mark(), *sentence[at:]])
                opened = None
    random.shuffle(made)
    return [made[start : start + 4] for start in range(0, len(made), 4)]


def lay_out_unspaced_lines(paragraphs: list[Paragraph], random: Random) -> Page:
    """As `lay_out_lines`, but a line may break after any wide character.

    Each gets a space after it, which stands for its second column until the lines are filled.
    """
    spread = [
        [[token._replace(form=_WIDE.sub(r"\g<0> ", token.form)) for token in s] for s in paragraph]
        for paragraph in paragraphs
    ]
    page = lay_out_lines(spread, random)
    added = {match.start() for match in _AFTER_WIDE.finditer(page.text)}
    return Page(*(bytearray(b for at, b in enumerate(each) if at not in added) for each in page))


def _mark(form: str) -> WrittenToken:
    return WrittenToken(form, (form,), False, None, None)
