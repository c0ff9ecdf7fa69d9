"""Make more examples from a treebank's sentences, for the questions that it seldom raises."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain
from random import Random
from typing import NamedTuple

from hinshi.training.segmentation.usage import TagPair
from hinshi.training.segmentation.written_text import (
    APOSTROPHES,
    Paragraph,
    WrittenSentence,
    group_into_paragraphs,
)

# The number of sentences in each paragraph that is made here.
RUN_ON_PARAGRAPH_SIZE = 50
SHUFFLED_PARAGRAPH_SIZE = 4
LOWER_CASED_PARAGRAPH_SIZE = 3

FINAL_MARKS = (".", "!", "?")
MAX_LOWER_CASED_SENTENCES = 3000
# A paragraph in lower case may still start with a capital, which a phone's keyboard supplies.
LOWER_CASE_START_PROBABILITY = 0.75

MAX_CONTRACTION_EXAMPLES = 400  # for each homograph
# With this many missing apostrophes, a treebank shows how much commoner the ordinary word is.
MIN_TYPOS_FOR_RATIO = 10
# The ordinary word gets at most this many examples for each of the contraction's.
MAX_ORDINARY_RATIO = 8
# Those who drop an apostrophe often drop the capital too.
KEPT_CAPITAL_PROBABILITY = 0.5


class _TokenPosition(NamedTuple):
    sentence: WrittenSentence
    token_index: int

    @property
    def form(self) -> str:
        return self.sentence[self.token_index].form


def rearranged(paragraphs: list[Paragraph], random: Random) -> list[Paragraph]:
    """Return the sentences without their paragraph breaks, and again in a random order.

    Titles, greetings and signatures mostly have a paragraph to themselves. Here they show what a
    sentence without a full stop looks like.
    """
    sentences = list(chain.from_iterable(paragraphs))
    shuffled = random.sample(sentences, len(sentences))
    run_on = group_into_paragraphs(sentences, RUN_ON_PARAGRAPH_SIZE)
    return run_on + group_into_paragraphs(shuffled, SHUFFLED_PARAGRAPH_SIZE)


def lower_cased(sentences: list[WrittenSentence], random: Random) -> list[Paragraph]:
    """Return some sentences without their capitals, to show ends before a lower-case letter.

    Only sentences with a final mark are used: with neither that nor a capital, an end is a guess.
    """
    closed = [sentence for sentence in sentences if sentence[-1].form in FINAL_MARKS]
    sample = random.sample(closed, min(len(closed), MAX_LOWER_CASED_SENTENCES))
    paragraphs = []
    for first, *others in group_into_paragraphs(sample, LOWER_CASED_PARAGRAPH_SIZE):
        lower = random.choice((_lower_all_words, _lower_all_words, _lower_first_word))
        if random.random() < LOWER_CASE_START_PROBABILITY:
            first = lower(first)
        paragraphs.append([first, *map(lower, others)])
    return paragraphs


def _lower_all_words(sentence: WrittenSentence) -> WrittenSentence:
    return [token._replace(form=token.form.lower()) for token in sentence]


def _lower_first_word(sentence: WrittenSentence) -> WrittenSentence:
    return _lower_all_words(sentence[:1]) + sentence[1:]


def homographs(sentences: list[WrittenSentence], random: Random) -> list[Paragraph]:
    """Return sentences with words like "ill", which is also "I'll" without its apostrophe.

    "ill" replaces "I'll" in some sentences, where it must be split. In others it replaces another
    adjective, and must stay whole.
    """
    contractions = defaultdict(list)  # by their spelling without an apostrophe
    positions_by_tags = defaultdict(list)
    tag_counts: dict[str, Counter[TagPair]] = defaultdict(Counter)
    for sentence in sentences:
        for index, token in enumerate(sentence):
            position = _TokenPosition(sentence, index)
            if token.is_multiword:
                contractions[_without_apostrophes(token.form).lower()].append(position)
            elif token.form.isalpha():
                positions_by_tags[token.upos, token.xpos].append(position)
                tag_counts[token.form.lower()][token.upos, token.xpos] += 1

    paragraphs = []
    for word, positions in contractions.items():
        typo_count = sum(position.form.isalpha() for position in positions)
        never_has_apostrophe = typo_count == len(positions)
        if word not in tag_counts or never_has_apostrophe:
            continue
        ratio = 1
        if typo_count >= MIN_TYPOS_FOR_RATIO:
            ratio = min(tag_counts[word].total() // typo_count + 1, MAX_ORDINARY_RATIO)
        [(usual_tags, _)] = tag_counts[word].most_common(1)
        split = random.sample(positions, min(len(positions), MAX_CONTRACTION_EXAMPLES))
        whole = random.choices(positions_by_tags[usual_tags], k=ratio * len(split))
        for position in split + whole:
            paragraphs.append([_with_word(position, word, random)])
    return paragraphs


def _with_word(position: _TokenPosition, word: str, random: Random) -> WrittenSentence:
    """Return a copy of a sentence, with `word` as the form of the token at the position."""
    if position.form[0].isupper() and random.random() < KEPT_CAPITAL_PROBABILITY:
        word = word.capitalize()
    sentence = list(position.sentence)
    sentence[position.token_index] = sentence[position.token_index]._replace(form=word)
    return sentence


def _without_apostrophes(form: str) -> str:
    return "".join(character for character in form if character not in APOSTROPHES)
