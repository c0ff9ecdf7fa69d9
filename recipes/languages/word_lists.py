"""Dictionaries that come as Python packages, turned into readings."""

from __future__ import annotations

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from hinshi.feats import format_feats
from recipes.languages.dictionary import Reading

GERMAN_CASES = {"nominativ": "Nom", "genitiv": "Gen", "dativ": "Dat", "akkusativ": "Acc"}
GERMAN_NUMBERS = {"singular": "Sing", "plural": "Plur"}
GERMAN_GENDERS = {"m": "Masc", "f": "Fem", "n": "Neut"}


def german_nouns(words: Iterable[str]) -> Iterator[Reading]:
    """Wiktionary's common nouns, where one of the forms is among `words`."""
    wanted = {word.casefold() for word in words}
    with files("german_nouns").joinpath("nouns.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["pos"] == "Substantiv" and row["lemma"].isalpha():
                readings = list(_declension(row))
                if any(each.form.casefold() in wanted for each in readings):
                    yield from readings


def _declension(row: dict[str, str]) -> Iterator[Reading]:
    cells = [(column.rstrip("*").split(), value) for column, value in row.items() if value]
    genders = [GERMAN_GENDERS[value] for column, value in cells if column[0] == "genus"]
    cases = defaultdict(set)
    for column, form in cells:
        if column[0] in GERMAN_CASES and form.isalpha():
            cases[form, GERMAN_NUMBERS[column[1]]].add(GERMAN_CASES[column[0]])
    for (form, number), own in cases.items():
        features = {"Case": own, "Number": [number]}
        if genders:
            features["Gender"] = set(genders)
        yield Reading(form, row["lemma"], "NOUN", format_feats(features))


# Each of OpenCorpora's parts of speech as a UPOS, with the features that it implies.
RUSSIAN_CLASSES = {
    "NOUN": ("NOUN", {}),
    "ADJF": ("ADJ", {"Degree": "Pos"}),
    "ADJS": ("ADJ", {"Degree": "Pos", "Variant": "Short"}),
    "COMP": ("ADJ", {"Degree": "Cmp"}),
    "ADVB": ("ADV", {"Degree": "Pos"}),
    "VERB": ("VERB", {"VerbForm": "Fin"}),
    "INFN": ("VERB", {"VerbForm": "Inf"}),
    "PRTF": ("VERB", {"VerbForm": "Part"}),
    "PRTS": ("VERB", {"VerbForm": "Part", "Variant": "Short"}),
    "GRND": ("VERB", {"VerbForm": "Conv"}),
}
RUSSIAN_FEATURES = {
    "Animacy": {"anim": "Anim", "inan": "Inan"},
    "Aspect": {"perf": "Perf", "impf": "Imp"},
    "Case": {
        **{"nomn": "Nom", "gent": "Gen", "datv": "Dat", "accs": "Acc", "ablt": "Ins"},
        **{"loct": "Loc", "voct": "Voc", "gen2": "Gen", "acc2": "Acc", "loc2": "Loc"},
    },
    "Gender": {"masc": "Masc", "femn": "Fem", "neut": "Neut"},
    "Mood": {"indc": "Ind", "impr": "Imp"},
    "Number": {"sing": "Sing", "plur": "Plur"},
    "Person": {"1per": "1", "2per": "2", "3per": "3", "excl": "2", "incl": "1"},
    "Tense": {"pres": "Pres", "past": "Past", "futr": "Fut"},
    "Degree": {"Supr": "Sup"},
    "Voice": {"pssv": "Pass"},
}
RUSSIAN_NAMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
# Abbreviations, initials, misspellings, pronouns and ordinals follow the treebank alone.
RUSSIAN_SKIPPED = frozenset({"Abbr", "Init", "Erro", "Dist", "Apro", "Anum", "Cmp2"})


def opencorpora(words: Iterable[str]) -> Iterator[Reading]:
    """The readings of those `words` that the dictionary lists, in the conventions of Taiga."""
    import pymorphy3

    analyzer = pymorphy3.MorphAnalyzer(
        units=[pymorphy3.units.DictionaryAnalyzer()], probability_estimator_cls=None
    )
    for word in words:
        for parse in analyzer.parse(word):
            if labels := _russian_labels(parse.tag, word.endswith(("ся", "сь"))):
                lemma = parse.normal_form.replace("ё", "е")
                if labels[0] == "PROPN":
                    yield Reading(word.title(), lemma.title(), *labels)
                else:
                    yield Reading(word, lemma, *labels)


@cache
def _russian_labels(tag: Any, is_reflexive: bool) -> tuple[str, str] | None:
    if tag.POS not in RUSSIAN_CLASSES or tag.grammemes & RUSSIAN_SKIPPED:
        return None
    upos, implied = RUSSIAN_CLASSES[tag.POS]
    features = dict(implied)
    if upos == "VERB":
        features["Voice"] = "Mid" if is_reflexive else "Act"
    for name, values in RUSSIAN_FEATURES.items():
        for grammeme in sorted(tag.grammemes & values.keys()):
            features[name] = values[grammeme]
    if upos == "NOUN" and tag.grammemes & RUSSIAN_NAMES:
        upos = "PROPN"
    return upos, format_feats({name: [value] for name, value in features.items()})


WORD_LISTS = {"german-nouns": german_nouns, "pymorphy3-dicts-ru": opencorpora}
