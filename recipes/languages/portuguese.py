"""Add the Portuguese verb forms that the silver text and the dictionary lack.

The main one is mesoclisis, where a pronoun stands inside a future or conditional verb. The model
splits "dar-te-ei" into three words: the infinitive "dar", the pronoun "te" and the auxiliary "ei".
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from hinshi.formats import Sentence
from recipes.languages.build import LanguageBuild
from recipes.languages.dictionary import Reading
from recipes.languages.silver import SilverSentence, SilverWord, best_label

ENDINGS = "ei|ás|á|emos|eis|ão|ia|ias|íamos|íeis|iam"
MESOCLISIS = re.compile(rf"(\w+)-(me|te|se|lhes?|nos|vos|l[oa]s?)-({ENDINGS})")
FUTURE_OR_CONDITIONAL = re.compile(rf"(\w+r)({ENDINGS})")
# These get the lemma "haver". The other endings are also words of their own, such as "ia".
ENDINGS_OF_HAVER = ("ei", "ás", "á", "emos", "ão")
PRONOUNS = ("me", "te", "se", "lhe", "lhes", "nos", "vos")
INFINITIVE = "VerbForm=Inf"
IRREGULAR_FUTURE_STEMS = {"dizer": "dir", "fazer": "far", "trazer": "trar"}
# An infinitive loses its r before "lo" and "la", as in "comprá-lo".
CLIPPED_ENDINGS = {"ar": "á", "er": "ê", "ir": "i", "or": "ô", "ôr": "ô"}

MAX_EXAMPLES = 250  # of each kind


class PortugueseBuild(LanguageBuild):
    def _read_gold(self, part: str) -> list[Sentence]:
        # The treebanks split mesoclisis in another way, into "darei" and "te".
        return [sentence for sentence in super()._read_gold(part) if not _has_mesoclisis(sentence)]

    def _extra_readings(self, readings: list[Reading]) -> list[Reading]:
        return list(_forms_before_pronouns(readings))

    def _retokenize(self, words: SilverSentence) -> SilverSentence:
        return split_mesoclisis(words)

    def _extra_sentences(self, silver: list[SilverSentence]) -> list[SilverSentence]:
        return [
            *islice(_copies_with_mesoclisis(silver), MAX_EXAMPLES),
            *islice(_copies_with_consigo(silver), MAX_EXAMPLES),
        ]


def split_mesoclisis(words: SilverSentence) -> SilverSentence:
    split = []
    for word in words:
        match = MESOCLISIS.fullmatch(word.form)
        if match:
            stem, pronoun_form, ending = match.groups()
            pronoun = SilverWord(pronoun_form, upos="PRON", xpos="_", feats="")
            split += _mesoclisis_words(word, stem, pronoun, ending)
        else:
            split.append(word)
    return split


def _mesoclisis_words(
    verb: SilverWord, stem: str, pronoun: SilverWord, ending: str
) -> list[SilverWord]:
    """Return the three words. The ending keeps the verb's features."""
    return [
        verb._replace(form=stem, feats=INFINITIVE),
        pronoun,
        verb._replace(form=ending, upos="AUX"),
    ]


def _has_mesoclisis(sentence: Sentence) -> bool:
    return any(MESOCLISIS.fullmatch(token.form) for token in sentence.multiword_tokens)


def _copies_with_mesoclisis(sentences: Iterable[SilverSentence]) -> Iterator[SilverSentence]:
    """Rewrite "te darei" as "dar te ei"."""
    for words in sentences:
        for index in range(1, len(words)):
            pronoun = words[index - 1]
            verb = words[index]
            if pronoun.form not in PRONOUNS or best_label(pronoun.upos) != "PRON":
                continue
            match = FUTURE_OR_CONDITIONAL.fullmatch(verb.form)
            if match and re.search("Fut|Cnd", best_label(verb.feats)):
                stem, ending = match.groups()
                middle = _mesoclisis_words(verb, stem, pronoun, ending)
                yield [*words[: index - 1], *middle, *words[index + 1 :]]


def _copies_with_consigo(sentences: Iterable[SilverSentence]) -> Iterator[SilverSentence]:
    """Replace "posso" with its synonym "consigo".

    The silver text lacks that verb, because its tokenizer always split the form into "com si".
    """
    replacements = {"posso": "consigo", "Posso": "Consigo"}
    for words in sentences:
        if any(word.form in replacements for word in words):
            yield [word._replace(form=replacements.get(word.form, word.form)) for word in words]


def _forms_before_pronouns(readings: Iterable[Reading]) -> Iterator[Reading]:
    """Yield the forms that occur only next to an attached pronoun."""
    for ending in ENDINGS_OF_HAVER:
        yield Reading(ending, lemma="haver", upos="AUX", feats="_")
    for reading in readings:
        is_infinitive = reading.upos == "VERB" and reading.feats == INFINITIVE
        if not is_infinitive or reading.form[-2:] not in CLIPPED_ENDINGS:
            continue
        yield reading._replace(form=_clip(reading.form))
        if stem := IRREGULAR_FUTURE_STEMS.get(reading.form):
            yield reading._replace(form=stem)
            yield reading._replace(form=_clip(stem))


def _clip(infinitive: str) -> str:
    return infinitive[:-2] + CLIPPED_ENDINGS[infinitive[-2:]]
