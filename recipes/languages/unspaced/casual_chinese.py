"""Rewrite Chinese sentences as people type them.

Without sentences that lack a final stop, a model takes any last word for punctuation.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from random import Random

from recipes.languages.silver import SilverSentence, SilverWord, best_label
from recipes.languages.typed_text import EMOJI

SENTENCES_PER_INTERJECTION = 30
MAX_GREETED_SENTENCE_WORDS = 11
COMMA_PROBABILITY = 0.6  # after an interjection
LATIN_NAME_FRACTION = 0.04

# The probability of each change in a sentence that is retyped.
NO_FINAL_STOP_PROBABILITY = 0.8
EMOJI_PROBABILITY = 0.1
ASCII_PUNCTUATION_PROBABILITY = 0.2

ASCII_PUNCTUATION = {"，": ",", "。": ".", "？": "?", "！": "!"}


def make_greetings(
    sentences: list[SilverSentence], interjections: list[str], random: Random
) -> list[SilverSentence]:
    """Put each interjection before some short sentences. The treebank has no interjections."""
    short = [words for words in sentences if len(words) <= MAX_GREETED_SENTENCE_WORDS]
    greetings = []
    for form in interjections * SENTENCES_PER_INTERJECTION:
        words = [_word(form, "INTJ")]
        if random.random() < COMMA_PROBABILITY:
            words.append(_word("，", "PUNCT"))
        greetings.append(words + random.choice(short))
    return greetings


def copies_with_latin_names(
    sentences: list[SilverSentence], random: Random
) -> list[SilverSentence]:
    """Copy some sentences with a noun replaced by a word in Latin letters, which is tagged X."""
    latin_words = sorted({word for words in sentences for word in words if word.upos == "X"})
    copies = []
    for words in random.sample(sentences, int(LATIN_NAME_FRACTION * len(sentences))):
        nouns = [index for index, word in enumerate(words) if word.upos in ("NOUN", "PROPN")]
        if nouns and latin_words:
            index = random.choice(nouns)
            copies.append([*words[:index], random.choice(latin_words), *words[index + 1 :]])
    return copies


def retype(
    sentences: Iterable[SilverSentence], probability: float, interjections: Collection[str] = ()
) -> Iterator[SilverSentence]:
    """Yield the sentences, each typed casually with the given probability.

    Sentences in which the teacher has tagged a word as punctuation are left out.
    """
    random = Random(0)
    for words in sentences:
        if any(word.form.isalnum() and best_label(word.upos) == "PUNCT" for word in words):
            continue
        words = _mark_interjections(words, interjections)
        if random.random() < probability:
            words = _type_casually(words, random)
        yield words


def _word(form: str, upos: str) -> SilverWord:
    return SilverWord(form, upos, xpos="_", feats="_")


def _mark_interjections(words: SilverSentence, interjections: Collection[str]) -> SilverSentence:
    """Label a listed word as INTJ if it starts the sentence or has only punctuation next to it."""
    marked = list(words)
    for index, word in enumerate(words):
        if word.form not in interjections:
            continue
        neighbours = words[index - 1 : index] + words[index + 1 : index + 2]
        if index == 0 or all(neighbour.form in ASCII_PUNCTUATION for neighbour in neighbours):
            marked[index] = _word(word.form, "INTJ")
    return marked


def _type_casually(words: SilverSentence, random: Random) -> SilverSentence:
    has_final_stop = len(words) > 1 and words[-1].form in ASCII_PUNCTUATION
    if has_final_stop and random.random() < NO_FINAL_STOP_PROBABILITY:
        words = words[:-1]
    if random.random() < ASCII_PUNCTUATION_PROBABILITY:
        words = [_in_ascii_punctuation(word) for word in words]
    if random.random() < EMOJI_PROBABILITY:
        words = [*words, _word(random.choice(EMOJI), "SYM")]
    return words


def _in_ascii_punctuation(word: SilverWord) -> SilverWord:
    if word.form in ASCII_PUNCTUATION:
        return _word(ASCII_PUNCTUATION[word.form], "PUNCT")
    return word
