"""Make more examples of the verb forms that written text rarely has, such as the second person."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from recipes.languages.dictionary import Reading, ReadingsByForm
from recipes.languages.silver import SilverSentence, SilverWord, best_label

# Sentences are copied until each bundle of features has this many examples.
MIN_BUNDLE_COUNT = 400
MAX_COPIES = 12  # for each sentence, on average
MAX_SENTENCE_WORDS = 12


class VerbUse(NamedTuple):
    words: SilverSentence
    position: int


def copies_with_other_verbs(
    sentences: Sequence[SilverSentence], dictionary: ReadingsByForm, random: Random
) -> Iterator[SilverSentence]:
    """Copy the short sentences that have a rare verb form, each with another verb in that form.

    "Comiste ya" may become "Viviste ya". The copy need not make sense, only be grammatical.
    """
    uses_by_feats = defaultdict(list)
    lemma_counts: Counter[str] = Counter()
    for words in sentences:
        for position, word in enumerate(words):
            if reading := _verb_reading(word, dictionary):
                uses_by_feats[reading.feats].append(VerbUse(words, position))
                lemma_counts[reading.lemma] += 1

    readings_by_feats = defaultdict(list)
    for readings in dictionary.values():
        for reading in readings:
            if reading.upos == "VERB" and reading.lemma in lemma_counts:
                readings_by_feats[reading.feats].append(reading)

    for feats, uses in uses_by_feats.items():
        short_uses = [use for use in uses if len(use.words) <= MAX_SENTENCE_WORDS]
        copy_count = min(MIN_BUNDLE_COUNT - len(uses), MAX_COPIES * len(short_uses))
        if copy_count <= 0 or "VerbForm=Fin" not in feats:
            continue
        readings = readings_by_feats[feats]
        # The square root favours common verbs, without letting a few take all the copies.
        weights = [lemma_counts[reading.lemma] ** 0.5 for reading in readings]
        for reading in random.choices(readings, weights, k=copy_count):
            yield _replace_verb(random.choice(short_uses), reading)


def _verb_reading(word: SilverWord, dictionary: ReadingsByForm) -> Reading | None:
    """Return the reading that the teacher chose, if it is sure that the word is a verb."""
    if word.upos != "VERB":
        return None
    for reading in dictionary.get(word.form.lower(), ()):
        if reading.upos == "VERB" and reading.feats == best_label(word.feats):
            return reading
    return None


def _replace_verb(use: VerbUse, reading: Reading) -> SilverSentence:
    words = list(use.words)
    verb = words[use.position]
    form = reading.form.capitalize() if verb.form[0].isupper() else reading.form
    words[use.position] = verb._replace(form=form, feats=reading.feats)
    return words
