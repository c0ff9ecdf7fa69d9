"""Correct a teacher's labels with a dictionary, or with rules from the language's settings."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from hinshi.feats import format_feats, parse_feats
from hinshi.formats import Sentence
from hinshi.training.data.silver_file import probabilities
from recipes.languages.dictionary import Reading, ReadingsByForm
from recipes.languages.silver import SilverSentence, SilverWord, best_label, format_cell

# A feature must be compared on this many treebank words before the dictionary is trusted on it.
MIN_COMPARED_WORDS = 200


class FeatureCorrector:
    """Overrules the teacher's features where they contradict the dictionary.

    A dictionary has conventions and errors of its own. So it is trusted only on the features for
    which it agrees with the treebanks on at least `min_agreement` of the words.
    """

    def __init__(
        self, dictionary: ReadingsByForm, gold: Iterable[Sentence], min_agreement: float
    ) -> None:
        self._dictionary = dictionary
        self._cache: dict[SilverWord, SilverWord] = {}
        self.trusted_features = self._find_trusted_features(gold, min_agreement)

    def correct(self, word: SilverWord) -> SilverWord:
        if word not in self._cache:
            self._cache[word] = word._replace(feats=self._corrected_feats(word))
        return self._cache[word]

    def _readings(self, form: str, upos: str | None) -> list[Reading]:
        readings = self._dictionary.get(form.lower(), ())
        return [reading for reading in readings if reading.upos == upos]

    def _find_trusted_features(
        self, gold: Iterable[Sentence], min_agreement: float
    ) -> dict[str, list[str]]:
        """Return the names of the trusted features for each UPOS."""
        word_counts: Counter[tuple[str, str | None, str | None]] = Counter()
        for sentence in gold:
            word_counts.update(zip(sentence.forms, sentence.upos, sentence.feats, strict=True))

        compared: Counter[tuple[str, str]] = Counter()
        agreed: Counter[tuple[str, str]] = Counter()
        for (form, upos, feats), count in word_counts.items():
            listed = [parse_feats(reading.feats) for reading in self._readings(form, upos)]
            if not listed:
                continue
            for name, values in parse_feats(feats or "").items():
                if all(name in features for features in listed):
                    compared[upos, name] += count
                    if any(values & features[name] for features in listed):
                        agreed[upos, name] += count

        trusted = defaultdict(list)
        for (upos, name), count in sorted(compared.items()):
            if count >= MIN_COMPARED_WORDS and agreed[upos, name] >= min_agreement * count:
                trusted[upos].append(name)
        return dict(trusted)

    def _corrected_feats(self, word: SilverWord) -> str:
        """Drop the bundles that no reading allows. If none is left, repair the most probable."""
        upos = best_label(word.upos)
        readings = self._readings(word.form, upos)
        if upos not in self.trusted_features or not word.feats or not readings:
            return word.feats
        bundles = dict(probabilities(word.feats))
        allowed = {
            feats: probability
            for feats, probability in bundles.items()
            if any(not self._conflicts(feats, reading) for reading in readings)
        }
        if len(allowed) == len(bundles):
            return word.feats
        if allowed:
            return format_cell(allowed)
        return self._repair(best_label(word.feats), readings)

    def _conflicts(self, feats: str, reading: Reading) -> list[str]:
        """Return the trusted features on which `feats` contradicts the reading."""
        given = parse_feats(feats)
        listed = parse_feats(reading.feats)
        return [
            name
            for name in self.trusted_features[reading.upos]
            if name in given and name in listed and not given[name] & listed[name]
        ]

    def _repair(self, feats: str, readings: list[Reading]) -> str:
        """Give `feats` the values of the nearest reading, or return "" if that is ambiguous."""
        min_conflicts = min(len(self._conflicts(feats, reading)) for reading in readings)
        repairs = set()
        for reading in readings:
            conflicts = self._conflicts(feats, reading)
            if len(conflicts) > min_conflicts:
                continue
            listed = parse_feats(reading.feats)
            if any(len(listed[name]) > 1 for name in conflicts):
                return ""
            changes = {name: listed[name] for name in conflicts}
            repairs.add(format_feats(parse_feats(feats) | changes))
        return repairs.pop() if len(repairs) == 1 else ""


def correct_by_ending(word: SilverWord, endings: dict[str, str]) -> SilverWord:
    """Give a finite verb the features of the first regular expression that matches its form."""
    teacher_feats = best_label(word.feats)
    if "VerbForm=Fin" not in teacher_feats:
        return word
    for pattern, feats in endings.items():
        if re.fullmatch(pattern, word.form.lower()):
            features = parse_feats(teacher_feats) | parse_feats(feats)
            return word._replace(feats=format_feats(features))
    return word


def verbs_mistaken_for_nouns(
    sentences: Iterable[SilverSentence], dictionary: ReadingsByForm
) -> set[str]:
    """Return the forms that the teacher sometimes calls nouns, but that can only be verbs."""
    counts: Counter[tuple[str, str]] = Counter()
    for words in sentences:
        counts.update((word.form.lower(), best_label(word.upos)) for word in words)

    mistaken = set()
    for (form, upos), noun_count in counts.items():
        if upos != "NOUN":
            continue
        verb_count = counts[form, "VERB"] + counts[form, "AUX"]
        listed_tags = {reading.upos for reading in dictionary.get(form, ())}
        if verb_count > noun_count and listed_tags == {"VERB"}:
            mistaken.add(form)
    return mistaken
