"""Rewrite sentences as people type them: without capitals, accents or a stop, or with emoji."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from hinshi.formats import Sentence
from recipes.languages.dictionary import Reading
from recipes.languages.language import parse_pairs
from recipes.languages.silver import SilverSentence, SilverWord, best_label

# The probability of each change in a sentence that is retyped.
LOWER_CASE_PROBABILITY = 0.6
NO_ACCENTS_PROBABILITY = 0.4
SHORT_FORMS_PROBABILITY = 0.4
NO_FINAL_STOP_PROBABILITY = 0.6
EMOJI_PROBABILITY = 0.12

SENTENCES_PER_INTERJECTION = 24
GREETED_SENTENCE_LENGTHS = range(3, 10)
INTERJECTION_POSITION_WEIGHTS = {"alone": 2, "before": 5, "after": 1}
COMMA_PROBABILITY = 0.7  # after an interjection
NAME_ALONE_PROBABILITY = 0.5  # "Hola Ana!", as against "Hola Ana viene hoy."

MIN_TYPED_WORD_COUNT = 3  # Rarer words do not get their typed spellings in the dictionary.

EMOTICONS = [":)", ":-)", ";)", ":(", ":D", "<3"]
EMOJI = [*"😀😂🤣😊😍😘😉😅😭😢😡🤔🙄🥰😎👍🙏👏💪🎉🔥✨💕", "❤️", *EMOTICONS]


def _punctuation(form: str) -> SilverWord:
    return SilverWord(form, upos="PUNCT", xpos="_", feats="")


def _interjection(form: str) -> SilverWord:
    return SilverWord(form, upos="INTJ", xpos="_", feats="_")


class Typist:
    """Makes casual variants of labelled sentences, by a language's settings for `typed`."""

    def __init__(self, settings: dict[str, Any], random: Random) -> None:
        self._random = random
        self._interjections = settings["interjections"].split()
        self._interjection_set = set(self._interjections)
        self._short_forms = parse_pairs(settings["short_forms"])
        letters = parse_pairs(settings["plain_letters"])
        # The capital of "ß" is two letters, which a translation table cannot have as a key.
        capitals = {old.upper(): new.upper() for old, new in letters.items() if old != "ß"}
        self._plain_letters = str.maketrans(letters | capitals)

    def spellings(self, form: str) -> set[str]:
        """Return the other ways in which people type a word."""
        without_accents = form.translate(self._plain_letters)
        short_form = self._short_forms.get(form, form)
        return {without_accents, short_form} - {form}

    def mark_interjections(self, words: SilverSentence) -> SilverSentence:
        """Label a listed word as INTJ if it has only punctuation next to it."""
        marked = list(words)
        for index, word in enumerate(words):
            if word.form.lower() not in self._interjection_set:
                continue
            neighbours = words[max(index - 1, 0) : index] + words[index + 1 : index + 2]
            if all(neighbour.form in ",.!¡?¿…" for neighbour in neighbours):
                marked[index] = _interjection(word.form)
        return marked

    def make_greetings(self, sentences: list[SilverSentence]) -> list[SilverSentence]:
        """Make sentences with each interjection: alone, or before or after a short sentence."""
        short = [
            words
            for words in sentences
            if len(words) in GREETED_SENTENCE_LENGTHS and words[0].form.isalpha()
        ]
        # The first word loses its capital, but whether a noun should depends on the language.
        short = [words for words in short if best_label(words[0].upos) != "NOUN"]
        greetings = []
        for form in self._interjections:
            for words in self._random.choices(short, k=SENTENCES_PER_INTERJECTION):
                greetings.append(self._add_interjection(form, words))
        return greetings

    def retype(self, words: SilverSentence, probability: float) -> SilverSentence:
        """Return a casually typed copy with the given probability, and otherwise `words`."""
        if not self._happens(probability):
            return words

        forms = [word.form for word in words]
        if self._happens(SHORT_FORMS_PROBABILITY):
            forms = [self._short_forms.get(form.lower(), form) for form in forms]
        if self._happens(LOWER_CASE_PROBABILITY):
            forms = [form.lower() for form in forms]
        if self._happens(NO_ACCENTS_PROBABILITY):
            forms = [form.translate(self._plain_letters) for form in forms]
        typed = [word._replace(form=form) for word, form in zip(words, forms, strict=True)]

        if len(typed) > 1 and self._happens(NO_FINAL_STOP_PROBABILITY):
            if typed[-1].form in (".", "!"):
                typed.pop()
            if typed[0].form in ("¿", "¡") and len(typed) > 1:
                typed.pop(0)
        if self._happens(EMOJI_PROBABILITY):
            typed.append(SilverWord(self._random.choice(EMOJI), upos="SYM", xpos="_", feats="_"))
        return typed

    def _add_interjection(self, form: str, words: SilverSentence) -> SilverSentence:
        positions = list(INTERJECTION_POSITION_WEIGHTS)
        weights = list(INTERJECTION_POSITION_WEIGHTS.values())
        [position] = self._random.choices(positions, weights)
        opening = _interjection(form.capitalize())
        if position == "alone":
            return [opening, _punctuation(self._random.choice("!!."))]
        if position == "after":
            return [*words[:-1], _punctuation(","), _interjection(form), words[-1]]

        first = words[0]
        if best_label(first.upos) == "PROPN":
            if self._happens(1 - NAME_ALONE_PROBABILITY):
                return [opening, *words]
            return [opening, first, _punctuation("!")]
        rest = [first._replace(form=first.form.lower()), *words[1:]]
        if self._happens(COMMA_PROBABILITY):
            return [opening, _punctuation(","), *rest]
        return [opening, *rest]

    def _happens(self, probability: float) -> bool:
        return self._random.random() < probability


def typed_readings(
    listed: list[Reading], gold: Iterable[Sentence], form_counts: Counter[str], typist: Typist
) -> Iterator[Reading]:
    """Yield a reading for each typed spelling of a common word, such as "tambien" for "también".

    A spelling is left out if it is another word with the same tags, as "papa" is for "papá".
    """
    from_gold = _common_readings(gold)
    taken = {(reading.form, reading.upos, reading.feats) for reading in (*listed, *from_gold)}
    in_dictionary = {(reading.form, reading.upos) for reading in listed}
    unlisted = [
        reading for reading in from_gold if (reading.form, reading.upos) not in in_dictionary
    ]
    for reading in (*listed, *unlisted):
        if reading.upos == "PROPN" or form_counts[reading.form] < MIN_TYPED_WORD_COUNT:
            continue
        for form in sorted(typist.spellings(reading.form)):
            if (form, reading.upos, reading.feats) not in taken:
                yield reading._replace(form=form)


def _common_readings(gold: Iterable[Sentence]) -> list[Reading]:
    counts: Counter[Reading] = Counter()
    for sentence in gold:
        columns = (sentence.forms, sentence.lemmas, sentence.upos, sentence.feats)
        for form, lemma, upos, feats in zip(*columns, strict=True):
            if lemma and upos:
                counts[Reading(form, lemma, upos, feats or "_")] += 1
    return [reading for reading, count in counts.items() if count >= MIN_TYPED_WORD_COUNT]
