"""Portuguese verb forms that the silver text and the dictionary lack."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hinshi.formats import Sentence
from recipes.languages.build import Build
from recipes.languages.dictionary import Reading
from recipes.languages.silver import Word, Words, likeliest

# A pronoun can stand inside a future or conditional: "dar-te-ei" is "dar", "te" and "ei".
ENDING = "ei|ás|á|emos|eis|ão|ia|ias|íamos|íeis|iam"
MESOCLISIS = re.compile(rf"(\w+)-(me|te|se|lhes?|nos|vos|l[oa]s?)-({ENDING})")
FUTURE = re.compile(rf"(\w+r)({ENDING})")
ENDINGS_OF_HAVER = ("ei", "ás", "á", "emos", "ão")  # The others are words of their own too.
PRONOUNS = ("me", "te", "se", "lhe", "lhes", "nos", "vos")
INFINITIVE = "VerbForm=Inf"
SHORT_STEMS = {"dizer": "dir", "fazer": "far", "trazer": "trar"}
# An infinitive loses its r before "lo" and "la": "comprá-lo".
CLIPPED = {"ar": "á", "er": "ê", "ir": "i", "or": "ô", "ôr": "ô"}

MAX_EXAMPLES = 250


def _three_words(verb: Word, stem: str, pronoun: Word, ending: str) -> Words:
    """The ending is an auxiliary, and has the features."""
    return [
        verb._replace(form=stem, feats=INFINITIVE),
        pronoun,
        verb._replace(form=ending, upos="AUX"),
    ]


def _has_mesoclisis(sentence: Sentence) -> bool:
    """The treebanks make two words of it, "darei" and "te"."""
    return any(MESOCLISIS.fullmatch(token.form) for token in sentence.multiword_tokens)


def split_mesoclisis(words: Words) -> Words:
    split = []
    for word in words:
        if "-" in word.form and (match := MESOCLISIS.fullmatch(word.form)):
            split += _three_words(word, match[1], Word(match[2], "PRON", "_", ""), match[3])
        else:
            split.append(word)
    return split


def _with_mesoclisis(sentences: Iterable[Words]) -> Iterator[Words]:
    """From "te darei"."""
    for words in sentences:
        for index, verb in enumerate(words[1:], 1):
            pronoun = words[index - 1]
            if pronoun.form in PRONOUNS and likeliest(pronoun.upos) == "PRON":
                match = FUTURE.fullmatch(verb.form)
                if match and re.search("Fut|Cnd", likeliest(verb.feats)):
                    middle = _three_words(verb, match[1], pronoun, match[2])
                    yield [*words[: index - 1], *middle, *words[index + 1 :]]


def _with_consigo(sentences: Iterable[Words]) -> Iterator[Words]:
    """The silver text was cut by a tokeniser that took this verb for "com si"."""
    forms = {"posso": "consigo", "Posso": "Consigo"}
    for words in sentences:
        if any(word.form in forms for word in words):
            yield [word._replace(form=forms.get(word.form, word.form)) for word in words]


def _forms_before_pronouns(readings: Iterable[Reading]) -> Iterator[Reading]:
    """The forms that a verb has only before a pronoun."""
    yield from (Reading(ending, "haver", "AUX", "_") for ending in ENDINGS_OF_HAVER)
    for reading in readings:
        form = reading.form
        if reading.upos != "VERB":
            continue
        if reading.feats == INFINITIVE and form[-2:] in CLIPPED:
            yield reading._replace(form=form[:-2] + CLIPPED[form[-2:]])
            if form in SHORT_STEMS:
                yield reading._replace(form=SHORT_STEMS[form])
                yield reading._replace(
                    form=SHORT_STEMS[form][:-2] + CLIPPED[SHORT_STEMS[form][-2:]]
                )


class PortugueseBuild(Build):
    def _read_gold(self, part: str) -> list[Sentence]:
        return [each for each in super()._read_gold(part) if not _has_mesoclisis(each)]

    def _more_readings(self, readings: list[Reading]) -> list[Reading]:
        return list(_forms_before_pronouns(readings))

    def _recut(self, words: Words) -> Words:
        return split_mesoclisis(words)

    def _more_sentences(self, silver: list[Words]) -> list[Words]:
        examples = (_with_mesoclisis(silver), _with_consigo(silver))
        return [words for each in examples for words in islice(each, MAX_EXAMPLES)]
