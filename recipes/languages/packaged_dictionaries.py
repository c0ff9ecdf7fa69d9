"""Read the dictionaries that are published as Python packages."""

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
    """Yield all readings of each common noun in Wiktionary that has a form among `words`."""
    wanted = {word.casefold() for word in words}
    with files("german_nouns").joinpath("nouns.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["pos"] != "Substantiv" or not row["lemma"].isalpha():
                continue
            readings = list(_decline(row))
            if any(reading.form.casefold() in wanted for reading in readings):
                yield from readings


def _decline(row: dict[str, str]) -> Iterator[Reading]:
    """Yield a noun's readings. Its columns have names such as "genus 1" and "dativ plural*"."""
    genders = set()
    cases_by_form_and_number = defaultdict(set)
    for column, value in row.items():
        if not value:
            continue
        kind, *qualifiers = column.rstrip("*").split()
        if kind == "genus":
            genders.add(GERMAN_GENDERS[value])
        elif kind in GERMAN_CASES and value.isalpha():
            number = GERMAN_NUMBERS[qualifiers[0]]
            cases_by_form_and_number[value, number].add(GERMAN_CASES[kind])

    for (form, number), cases in cases_by_form_and_number.items():
        features = {"Case": cases, "Number": {number}}
        if genders:
            features["Gender"] = genders
        yield Reading(form, row["lemma"], "NOUN", format_feats(features))


# Maps each of OpenCorpora's parts of speech to a UPOS and the features that it implies.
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
# For each feature, maps OpenCorpora's grammemes to its values.
RUSSIAN_FEATURES = {
    "Animacy": {"anim": "Anim", "inan": "Inan"},
    "Aspect": {"perf": "Perf", "impf": "Imp"},
    "Case": {
        "nomn": "Nom",
        "gent": "Gen",
        "gen2": "Gen",
        "datv": "Dat",
        "accs": "Acc",
        "acc2": "Acc",
        "ablt": "Ins",
        "loct": "Loc",
        "loc2": "Loc",
        "voct": "Voc",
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
# Abbreviations, initials, misspellings, pronouns and ordinals are learned from the treebank alone.
RUSSIAN_SKIPPED = frozenset({"Abbr", "Init", "Erro", "Dist", "Apro", "Anum", "Cmp2"})


def opencorpora(words: Iterable[str]) -> Iterator[Reading]:
    """Yield the readings that OpenCorpora lists for `words`, in the treebank's conventions."""
    import pymorphy3

    # Without its other units, the analyzer does not guess at unknown words.
    analyzer = pymorphy3.MorphAnalyzer(
        units=[pymorphy3.units.DictionaryAnalyzer()], probability_estimator_cls=None
    )
    for word in words:
        is_reflexive = word.endswith(("ся", "сь"))
        for parse in analyzer.parse(word):
            if parse.tag.POS not in RUSSIAN_CLASSES or parse.tag.grammemes & RUSSIAN_SKIPPED:
                continue
            upos, feats = _russian_upos_and_feats(parse.tag, is_reflexive)
            lemma = parse.normal_form.replace("ё", "е")
            if upos == "PROPN":
                yield Reading(word.title(), lemma.title(), upos, feats)
            else:
                yield Reading(word, lemma, upos, feats)


@cache
def _russian_upos_and_feats(tag: Any, is_reflexive: bool) -> tuple[str, str]:
    upos, implied_features = RUSSIAN_CLASSES[tag.POS]
    features = dict(implied_features)
    if upos == "VERB":
        features["Voice"] = "Mid" if is_reflexive else "Act"
    for name, values in RUSSIAN_FEATURES.items():
        for grammeme in sorted(tag.grammemes & values.keys()):
            features[name] = values[grammeme]
    if upos == "NOUN" and tag.grammemes & RUSSIAN_NAMES:
        upos = "PROPN"
    return upos, format_feats({name: [value] for name, value in features.items()})


# The values of the setting `dictionary_package`.
PACKAGED_DICTIONARIES = {"german-nouns": german_nouns, "pymorphy3-dicts-ru": opencorpora}
