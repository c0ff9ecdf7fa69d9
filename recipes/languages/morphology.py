"""What a dictionary adds to silver text: right features, and more of the rare verb forms."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from hinshi.feats import format_feats, parse_feats
from hinshi.formats import Sentence
from recipes.languages.dictionary import Dictionary, Reading
from recipes.languages.silver import Word, Words, cell_of, labels_of, likeliest

MIN_JUDGED_WORDS = 200

# A verb's bundle of features is rare below this count. Its sentences are copied with other verbs.
MIN_BUNDLE_COUNT = 400
MAX_COPIES = 12
MAX_COPIED_LENGTH = 12


class FeatureCorrector:
    """Holds a teacher's features to the dictionary, where that nearly always agrees with gold."""

    def __init__(
        self, dictionary: Dictionary, gold: Iterable[Sentence], min_agreement: float
    ) -> None:
        self._dictionary = dictionary
        self._corrected: dict[Word, Word] = {}
        self.trusted = self._trusted_features(gold, min_agreement)

    def __call__(self, word: Word) -> Word:
        if word not in self._corrected:
            self._corrected[word] = self._correct(word)
        return self._corrected[word]

    def _readings(self, form: str, upos: str | None) -> list[Reading]:
        return [each for each in self._dictionary.get(form.lower(), ()) if each.upos == upos]

    def _trusted_features(
        self, gold: Iterable[Sentence], min_agreement: float
    ) -> dict[str, list[str]]:
        words = Counter(
            word for each in gold for word in zip(each.forms, each.upos, each.feats, strict=True)
        )
        judged: Counter[tuple[str, str]] = Counter()
        agreed: Counter[tuple[str, str]] = Counter()
        for (form, upos, feats), count in words.items():
            listed = [parse_feats(each.feats) for each in self._readings(form, upos)]
            for name, values in parse_feats(feats or "").items():
                if listed and all(name in each for each in listed):
                    judged[upos, name] += count
                    if any(values & each[name] for each in listed):
                        agreed[upos, name] += count
        trusted = defaultdict(list)
        for (upos, name), count in sorted(judged.items()):
            if count >= MIN_JUDGED_WORDS and agreed[upos, name] >= min_agreement * count:
                trusted[upos].append(name)
        return dict(trusted)

    def _correct(self, word: Word) -> Word:
        upos = likeliest(word.upos)
        if upos not in self.trusted or not word.feats:
            return word
        readings = self._readings(word.form, upos)
        if not readings:
            return word
        labels = dict(labels_of(word.feats))
        allowed = {
            feats: probability
            for feats, probability in labels.items()
            if any(not self._conflicts(feats, reading) for reading in readings)
        }
        if len(allowed) == len(labels):
            return word
        if allowed:
            return word._replace(feats=cell_of(allowed))
        return word._replace(feats=self._repaired(likeliest(word.feats), readings))

    def _conflicts(self, feats: str, reading: Reading) -> list[str]:
        given = parse_feats(feats)
        listed = parse_feats(reading.feats)
        shared = [name for name in self.trusted[reading.upos] if name in given and name in listed]
        return [name for name in shared if not given[name] & listed[name]]

    def _repaired(self, feats: str, readings: list[Reading]) -> str:
        """The nearest reading's values, or no label if that leaves a choice."""
        fewest = min(len(self._conflicts(feats, reading)) for reading in readings)
        repairs = set()
        for reading in readings:
            conflicts = self._conflicts(feats, reading)
            if len(conflicts) == fewest:
                listed = parse_feats(reading.feats)
                if any(len(listed[name]) > 1 for name in conflicts):
                    return ""
                changes = {name: listed[name] for name in conflicts}
                repairs.add(format_feats(parse_feats(feats) | changes))
        return repairs.pop() if len(repairs) == 1 else ""


def with_other_verbs(
    sentences: Sequence[Words], dictionary: Dictionary, random: Random
) -> Iterator[Words]:
    """Copies of the short sentences with a rare verb form, each with another verb in that form."""
    uses = defaultdict(list)
    lemma_counts: Counter[str] = Counter()
    for words in sentences:
        for index, word in enumerate(words):
            if word.upos == "VERB":
                for reading in dictionary.get(word.form.lower(), ()):
                    if reading.upos == "VERB" and reading.feats == likeliest(word.feats):
                        uses[reading.feats].append((words, index))
                        lemma_counts[reading.lemma] += 1
                        break

    cells = defaultdict(list)
    for readings in dictionary.values():
        for reading in readings:
            if reading.upos == "VERB" and reading.lemma in lemma_counts:
                cells[reading.feats].append(reading)

    for feats, found in uses.items():
        short = [(words, index) for words, index in found if len(words) <= MAX_COPIED_LENGTH]
        copies = min(MIN_BUNDLE_COUNT - len(found), MAX_COPIES * len(short))
        if copies <= 0 or "VerbForm=Fin" not in feats:
            continue
        weights = [lemma_counts[reading.lemma] ** 0.5 for reading in cells[feats]]
        for reading in random.choices(cells[feats], weights, k=copies):
            words, index = random.choice(short)
            old = words[index]
            form = reading.form.capitalize() if old.form[0].isupper() else reading.form
            yield [*words[:index], old._replace(form=form, feats=feats), *words[index + 1 :]]


def by_verb_ending(word: Word, endings: dict[str, str]) -> Word:
    """Gives a finite verb the features of the first regular expression that it matches."""
    for pattern, feats in endings.items():
        is_finite = "VerbForm=Fin" in likeliest(word.feats)
        if is_finite and re.fullmatch(pattern, word.form.lower()):
            features = parse_feats(likeliest(word.feats)) | parse_feats(feats)
            return word._replace(feats=format_feats(features))
    return word


def mistaken_verbs(sentences: Iterable[Words], dictionary: Dictionary) -> set[str]:
    """The forms that are sometimes labelled as nouns, though the dictionary has only verbs."""
    tags = Counter((word.form.lower(), likeliest(word.upos)) for each in sentences for word in each)
    return {
        form
        for (form, upos), count in tags.items()
        if upos == "NOUN"
        and tags[form, "VERB"] + tags[form, "AUX"] > count
        and {reading.upos for reading in dictionary.get(form, ())} == {"VERB"}
    }
