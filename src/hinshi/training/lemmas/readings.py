"""Settle the readings: the lemma of each word of the sources, in each context that it may have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hinshi.training.lemmas.analyses import shares_lemmas_across_tags
from hinshi.training.lemmas.contexts import WordInContext
from hinshi.training.lemmas.ranker import Ranker
from hinshi.training.lemmas.siblings import Siblings

# A listed form without features may be in any class of its part of speech. If there are more than
# this, the form's one exception in its group must serve for all.
MAX_CLASSES_TRIED = 8

Readings = dict[WordInContext, str]


def find_readings(ranker: Ranker, contested: Iterable[WordInContext]) -> Readings:
    """Return the readings of the words of the text, the dictionary and `contested`.

    The most frequent words come first. A word whose lemma is only a guess, with nothing to confirm
    it, gets no reading, and is left to the guesser.
    """
    counts = ranker.word_counts
    by_frequency = sorted(counts, key=lambda key: -counts[key])
    words = [*by_frequency, *_attested_words(ranker), *_listed_words(ranker), *contested]

    readings = {}
    unconfirmed = []
    for word, context in dict.fromkeys(words):
        lemma = ranker.choose(word, context)
        upos = ranker.contexts.upos[context]
        if ranker.known.exists(lemma, upos) or (word, upos) in ranker.evidence.attested:
            readings[word, context] = lemma
        elif context in ranker.rates.inflecting and not _is_new_lemma(lemma, upos, ranker):
            unconfirmed.append((word, context))

    siblings = Siblings(readings, ranker.contexts.upos)
    for word, context in unconfirmed:
        if sibling_lemma := siblings.lemma_of(word, context):
            readings[word, context] = sibling_lemma
    return readings


def _is_new_lemma(lemma: str, upos: str, ranker: Ranker) -> bool:
    """Return whether the text suggests a lemma, such as "google", that a full dictionary lacks."""
    return upos in ranker.evidence.dictionary.covered and ranker.known.bonus(lemma, upos) > 0


def _attested_words(ranker: Ranker) -> Iterator[WordInContext]:
    for (word, _), attestations in ranker.evidence.attested.items():
        for analysis, _ in attestations:
            if analysis is not None:
                yield word, ranker.contexts.of_analysis[analysis]


def _listed_words(ranker: Ranker) -> Iterator[WordInContext]:
    dictionary = ranker.evidence.dictionary
    contexts_of_upos = defaultdict(set)
    for context in ranker.contexts.representative:
        contexts_of_upos[ranker.contexts.upos[context]].add(context)

    for (word, upos), entries in dictionary.entries.items():
        for entry in entries:
            contexts = ranker.contexts.of_matches(entry.matches)
            if not contexts and entry.lemma != word:  # It is an inflected form without features.
                contexts = contexts_of_upos[upos]
                if len(dictionary.lemmas_of(word, upos)) == 1:
                    contexts = contexts & ranker.rates.inflecting
                    if len(contexts) > MAX_CLASSES_TRIED and shares_lemmas_across_tags(upos):
                        continue
            for context in sorted(contexts):
                yield word, context
