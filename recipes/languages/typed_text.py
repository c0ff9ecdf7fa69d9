"""Text as people type it: without capitals, accents or a final stop, with emoji and greetings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from hinshi.formats import Sentence
from recipes.languages.dictionary import Reading
from recipes.languages.silver import Word, Words, likeliest

CASUAL = 0.15  # of the everyday sentences
# Of the casual ones:
LOWER_CASE = 0.6
NO_ACCENTS = 0.4
SHORTENED = 0.4
NO_FINAL_STOP = 0.6
WITH_EMOJI = 0.12

MIN_USES_OF_TYPED_WORD = 3
SENTENCES_FOR_EACH_INTERJECTION = 24
EMOJI = [
    *"😀😂🤣😊😍😘😉😅😭😢😡🤔🙄🥰😎👍🙏👏💪🎉🔥✨💕",
    "❤️",
    ":)",
    ":-)",
    ";)",
    ":(",
    ":D",
    "<3",
]


def pairs_of(text: str) -> dict[str, str]:
    """From "é:e ß:ss"."""
    return dict(pair.split(":") for pair in text.split())


def _punctuation(form: str) -> Word:
    return Word(form, "PUNCT", "_", "")


def _interjection(form: str) -> Word:
    return Word(form, "INTJ", "_", "_")


class Typist:
    def __init__(self, settings: dict[str, Any], random: Random) -> None:
        """`settings` is a language's table `typed`."""
        self._random = random
        self._interjections = settings["interjections"].split()
        self._is_interjection = set(self._interjections).__contains__
        self._short_forms = pairs_of(settings["short_forms"])
        letters = pairs_of(settings["plain_letters"])
        capitals = {old.upper(): new.upper() for old, new in letters.items() if old != "ß"}
        self._plain_letters = str.maketrans(letters | capitals)

    def without_accents(self, form: str) -> str:
        return form.translate(self._plain_letters)

    def spellings(self, form: str) -> set[str]:
        """The other ways in which a word is typed."""
        return {self.without_accents(form), self._short_forms.get(form, form)} - {form}

    def with_interjections_marked(self, words: Words) -> Words:
        """A listed word is an interjection where only punctuation or the edge is on each side."""
        marked = list(words)
        for index, word in enumerate(words):
            if self._is_interjection(word.form.lower()):
                neighbours = words[max(index - 1, 0) : index] + words[index + 1 : index + 2]
                if all(each.form in ",.!¡?¿…" for each in neighbours):
                    marked[index] = _interjection(word.form)
        return marked

    def greetings(self, sentences: list[Words]) -> list[Words]:
        """Each interjection alone, and before or after some short sentences."""
        short = [words for words in sentences if 3 <= len(words) <= 9 and words[0].form.isalpha()]
        # Whether a noun keeps its capital depends on the language.
        short = [words for words in short if likeliest(words[0].upos) != "NOUN"]
        count = SENTENCES_FOR_EACH_INTERJECTION
        return [
            self._with_interjection(form, words)
            for form in self._interjections
            for words in self._random.choices(short, k=count)
        ]

    def _with_interjection(self, form: str, words: Words) -> Words:
        opening = _interjection(form.capitalize())
        place = self._random.choices(["alone", "before", "after"], [2, 5, 1])[0]
        if place == "alone":
            return [opening, _punctuation(self._random.choice("!!."))]
        if place == "after":
            return [*words[:-1], _punctuation(","), _interjection(form), words[-1]]
        first = words[0]
        if likeliest(first.upos) == "PROPN":
            return [opening, *words] if self._happens(0.5) else [opening, first, _punctuation("!")]
        first = first._replace(form=first.form.lower())
        comma = [_punctuation(",")] if self._happens(0.7) else []
        return [opening, *comma, first, *words[1:]]

    def retype(self, words: Words, probability: float = CASUAL) -> Words:
        if not self._happens(probability):
            return words
        forms = [word.form for word in words]
        if self._happens(SHORTENED):
            forms = [self._short_forms.get(form.lower(), form) for form in forms]
        if self._happens(LOWER_CASE):
            forms = [form.lower() for form in forms]
        if self._happens(NO_ACCENTS):
            forms = [self.without_accents(form) for form in forms]
        typed = [word._replace(form=form) for word, form in zip(words, forms, strict=True)]
        if len(typed) > 1 and self._happens(NO_FINAL_STOP):
            if typed[-1].form in (".", "!"):
                typed.pop()
            if typed[0].form in ("¿", "¡") and len(typed) > 1:
                typed.pop(0)
        if self._happens(WITH_EMOJI):
            typed.append(Word(self._random.choice(EMOJI), "SYM", "_", "_"))
        return typed

    def _happens(self, probability: float) -> bool:
        return self._random.random() < probability


def typed_readings(
    listed: list[Reading], gold: Iterable[Sentence], counts: Counter[str], typist: Typist
) -> Iterator[Reading]:
    """Gives "tambien" the lemma of "también", unless it is another word with the same tags."""
    in_gold = Counter(
        Reading(form, lemma, upos, feats or "_")
        for each in gold
        for form, lemma, upos, feats in zip(
            each.forms, each.lemmas, each.upos, each.feats, strict=True
        )
        if lemma and upos
    )
    common = [reading for reading, count in in_gold.items() if count >= MIN_USES_OF_TYPED_WORD]
    taken = {(reading.form, reading.upos, reading.feats) for reading in (*listed, *common)}
    in_dictionary = {(reading.form, reading.upos) for reading in listed}
    unlisted = [each for each in common if (each.form, each.upos) not in in_dictionary]
    for reading in (*listed, *unlisted):
        if reading.upos != "PROPN" and counts[reading.form] >= MIN_USES_OF_TYPED_WORD:
            for form in sorted(typist.spellings(reading.form)):
                if (form, reading.upos, reading.feats) not in taken:
                    yield reading._replace(form=form)
