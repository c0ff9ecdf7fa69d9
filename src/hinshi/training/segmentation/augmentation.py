"""More examples from the same sentences, for the questions that a treebank seldom raises."""

from __future__ import annotations

from collections import Counter, defaultdict
from random import Random

from hinshi.training.segmentation.spelling import APOSTROPHES, Paragraph, Written

MOST_CONTEXTS = 400
ENOUGH_SLIPS = 10
MAX_HURRIED_SENTENCES = 3000
FINAL_MARKS = (".", "!", "?")


def rearranged(paragraphs: list[Paragraph], random: Random) -> list[Paragraph]:
    """The sentences without their paragraph breaks, and again in a random order.

    Titles, greetings and signatures mostly have a paragraph to themselves. Here they show what a
    sentence without a full stop looks like.
    """
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    shuffled = random.sample(sentences, len(sentences))
    return [
        order[start : start + size]
        for order, size in ((sentences, 50), (shuffled, 4))
        for start in range(0, len(order), size)
    ]


def without_capitals(paragraphs: list[Paragraph], random: Random) -> list[Paragraph]:
    """Some of the sentences as they are typed in a hurry, to show ends before a small letter.

    Only those with a final mark are taken: without one or a capital, too little marks an end.
    """
    closed = [s for paragraph in paragraphs for s in paragraph if s[-1].form in FINAL_MARKS]
    sentences = random.sample(closed, min(len(closed), MAX_HURRIED_SENTENCES))
    made = []
    for start in range(0, len(sentences), 3):
        lower = random.choice((_in_lower_case, _in_lower_case, _with_small_first_letter))
        first, *others = sentences[start : start + 3]
        if random.random() < 0.75:  # Otherwise a telephone has supplied the first capital.
            first = lower(first)
        made.append([first, *map(lower, others)])
    return made


def _in_lower_case(sentence: Written) -> Written:
    return [token._replace(form=token.form.lower()) for token in sentence]


def _with_small_first_letter(sentence: Written) -> Written:
    return _in_lower_case(sentence[:1]) + sentence[1:]


def homographs(sentences: list[Written], random: Random) -> list[Paragraph]:
    """Sentences with a word like "ill", which is also a contraction that has lost its apostrophe.

    It stands in place of "I'll", and in place of another adjective.
    """
    contractions, by_tag = defaultdict(list), defaultdict(list)
    tags: defaultdict[str, Counter[tuple[str | None, str | None]]] = defaultdict(Counter)
    for sentence in sentences:
        for at, token in enumerate(sentence):
            if len(token.words) > 1:
                contractions[_bare(token.form).lower()].append((sentence, at))
            elif token.form.isalpha():
                by_tag[token.upos, token.xpos].append((sentence, at))
                tags[token.form.lower()][token.upos, token.xpos] += 1

    made = []
    for word, places in contractions.items():
        slips = sum(sentence[at].form.isalpha() for sentence, at in places)
        if word not in tags or slips == len(places):
            continue
        # Where the treebank shows how seldom writers slip, keep to that.
        ratio = min(tags[word].total() // slips + 1, 8) if slips >= ENOUGH_SLIPS else 1
        places = random.sample(places, min(len(places), MOST_CONTEXTS))
        others = random.choices(by_tag[tags[word].most_common(1)[0][0]], k=ratio * len(places))
        for sentence, at in places + others:
            token = sentence[at]
            is_capital = token.form[0].isupper() and random.random() < 0.5
            token = token._replace(form=word.capitalize() if is_capital else word)
            made.append([[*sentence[:at], token, *sentence[at + 1 :]]])
    return made


def _bare(form: str) -> str:
    return "".join(character for character in form if character not in APOSTROPHES)
