"""Train classifiers for the words whose lemma depends on their neighbours.

's is "have" in "It's been", and "be" in "It's big". A logistic regression chooses among the lemmas
of such a word. It also learns from their other forms: what follows "has" and "is" shows what to
expect after 's. native/lemmas/neighbours.hpp applies it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.data.tag_set import Analysis
from hinshi.training.lemmas.analyses import NO_TAG, PROPN
from hinshi.training.lemmas.contexts import Contexts
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.tables import word_key
from hinshi.training.lemmas.treebank import (
    Attested,
    Occurrence,
    WordKey,
    lemma_counts,
    occurrences,
)
from hinshi.training.regression import AdaGrad, quantize

# The lemmas are stored in plain text, so each must be common enough to reveal nothing.
MIN_LEMMA_COUNT = 5
MAX_EXAMPLES_PER_WORD = 200_000
# The features get the word before, and this many from the word itself on. They need no more.
WINDOW_SIZE = 8
BIAS_FEATURE = 0  # Every example has this key, which sorts before all others.
# An example with another UPOS, such as the main verb "has" for the auxiliary 's, counts this much.
OTHER_UPOS_IMPORTANCE = 0.05

STEPS = 60
LEARNING_RATE = 0.5
L2_PENALTY = 3.0
FOLDS = 3
# Up to this error rate, a classifier is kept even if the gold tags predict the lemma better.
TOLERATED_ERROR_RATE = 0.1

# Only the largest weights are stored, at 6 bytes each.
MAX_WEIGHTS_PER_WORD = 5000
MAX_WEIGHTS = 12_000
MIN_WEIGHT = 0.1
WEIGHT_SCALE = 256

AmbiguousWords = Mapping[WordKey, list[str]]  # the lemmas of each


class _NeighbourExample(NamedTuple):
    features: list[int]
    label: int  # the index of the right lemma
    is_same_word: bool  # False for another form of one of the lemmas
    analysis: int | None
    importance: float


class LemmaClassifier(NamedTuple):
    lemmas: list[str]
    features: NDArray[np.int64]  # sorted keys, of which the first is the bias
    weights: NDArray[np.float64]  # [features, lemmas]

    def predict(self, features: list[int]) -> int:
        scores = self.weights[np.isin(self.features, features)].sum(axis=0)
        return int(scores.argmax())


def learn_neighbour_classifiers(
    evidence: Evidence, silver: Iterable[Sentence], contexts: Contexts
) -> Arrays:
    """Return the tensors of the classifiers that prove useful. `silver` needs no lemmas."""
    candidates = _ambiguous_words(evidence.attested)
    collector = _ExampleCollector(evidence)
    gold_examples = collector.collect(evidence.sentences, candidates)
    ambiguous = {
        key: lemmas for key, lemmas in candidates.items() if _is_useful(gold_examples[key], lemmas)
    }
    silver_sentences = (list(occurrences(sentence, evidence.analyses)) for sentence in silver)
    silver_examples = collector.collect(silver_sentences, ambiguous)

    classifiers = {}
    for (word, upos), lemmas in ambiguous.items():
        examples = gold_examples[word, upos] + silver_examples[word, upos]
        classifiers[word_key(word, contexts.group[upos])] = _fit(examples, lemmas)
    return pack_classifiers(classifiers)


def _ambiguous_words(attested: Attested) -> AmbiguousWords:
    """Return the words with several common lemmas under one UPOS, except for names."""
    ambiguous = {}
    for (word, upos), attestations in attested.items():
        counts = lemma_counts(attestations)
        lemmas = [lemma for lemma, count in counts.items() if count >= MIN_LEMMA_COUNT]
        # Where a word may be its own lemma, either its tags decide or the annotation is uneven.
        if len(lemmas) < 2 or word in lemmas:
            continue
        if upos != PROPN and all(lemma.isalpha() for lemma in lemmas):
            ambiguous[word, upos] = lemmas
    return ambiguous


class _ExampleCollector:
    def __init__(self, evidence: Evidence) -> None:
        self._analyses = evidence.analyses
        self._orthography = evidence.orthography
        self._usual_lemmas = {}
        for key, attestations in evidence.attested.items():
            [(lemma, _)] = lemma_counts(attestations).most_common(1)
            self._usual_lemmas[key] = lemma

    def collect(
        self, sentences: Iterable[Sequence[Occurrence]], ambiguous: AmbiguousWords
    ) -> dict[WordKey, list[_NeighbourExample]]:
        """Return, for each ambiguous word, an example of each occurrence of any of its lemmas."""
        examples: dict[WordKey, list[_NeighbourExample]] = {target: [] for target in ambiguous}
        targets = self._targets_by_word(ambiguous)
        if not targets:
            return examples
        for sentence in sentences:
            for index, occurrence in enumerate(sentence):
                key = (self._orthography.fold(occurrence.form), occurrence.upos or "")
                for target in targets.get(key, ()):
                    lemma = self._lemma_of(occurrence, key, ambiguous)
                    is_full = len(examples[target]) == MAX_EXAMPLES_PER_WORD
                    if is_full or lemma not in ambiguous[target]:
                        continue
                    _, target_upos = target
                    example = _NeighbourExample(
                        features=self._features(sentence, index),
                        label=ambiguous[target].index(lemma),
                        is_same_word=key == target,
                        analysis=occurrence.analysis,
                        importance=1 if occurrence.upos == target_upos else OTHER_UPOS_IMPORTANCE,
                    )
                    examples[target].append(example)
        return examples

    def _targets_by_word(self, ambiguous: AmbiguousWords) -> dict[WordKey, list[WordKey]]:
        """Return the ambiguous words that each word can teach, as it has one of their lemmas."""
        targets = defaultdict(list)
        for key, usual_lemma in self._usual_lemmas.items():
            for target, lemmas in ambiguous.items():
                if usual_lemma in lemmas:
                    targets[key].append(target)
        return targets

    def _lemma_of(self, occurrence: Occurrence, key: WordKey, ambiguous: AmbiguousWords) -> str:
        """Return a word's lemma or, if it has none, its usual one. "" means that it is unknown."""
        if occurrence.lemma:
            return self._orthography.fold(occurrence.lemma)
        return "" if key in ambiguous else self._usual_lemmas[key]

    def _features(self, sentence: Sequence[Occurrence], index: int) -> list[int]:
        start = max(index - 1, 0)
        window = sentence[start : index + WINDOW_SIZE]
        forms = [occurrence.form for occurrence in window]
        tags = [self._tags(occurrence) for occurrence in window]
        return [BIAS_FEATURE, *_native.neighbour_features(forms, tags, index - start)]

    def _tags(self, occurrence: Occurrence) -> Analysis:
        if occurrence.analysis is None:
            return occurrence.upos or NO_TAG, NO_TAG, NO_TAG
        return self._analyses.names[occurrence.analysis]


def _is_useful(examples: list[_NeighbourExample], lemmas: list[str]) -> bool:
    """Return whether a classifier beats the alternatives, on held-out occurrences of the word."""
    of_word = [example for example in examples if example.is_same_word]
    of_other_forms = [example for example in examples if not example.is_same_word]
    if len(of_word) < FOLDS:
        return False
    errors = 0
    for fold in range(FOLDS):
        training = [example for index, example in enumerate(of_word) if index % FOLDS != fold]
        classifier = _fit(training + of_other_forms, lemmas)
        for example in of_word[fold::FOLDS]:
            if classifier.predict(example.features) != example.label:
                errors += 1

    by_analysis = defaultdict(list)
    for example in of_word:
        by_analysis[example.analysis].append(example)
    errors_of_tags = sum(map(_errors_of_commonest_lemma, by_analysis.values()))
    # The right tags may be a better guide still, but predicted tags fail on just such words.
    is_accurate = errors < errors_of_tags or errors <= TOLERATED_ERROR_RATE * len(of_word)
    return is_accurate and errors < _errors_of_commonest_lemma(of_word)


def _errors_of_commonest_lemma(examples: list[_NeighbourExample]) -> int:
    counts = Counter(example.label for example in examples)
    return len(examples) - max(counts.values())


def _fit(examples: list[_NeighbourExample], lemmas: list[str]) -> LemmaClassifier:
    """Train a softmax regression, with all examples in each step."""
    keys, inverse = np.unique([example.features for example in examples], return_inverse=True)
    features = inverse.reshape(len(examples), -1)  # indices of `keys`
    labels = np.array([example.label for example in examples])
    targets = np.eye(len(lemmas))[:, labels]  # [lemmas, examples]
    # How common a lemma is in its other forms says little about this one, so rare lemmas gain.
    importance = np.array([example.importance for example in examples])
    label_totals = np.bincount(labels, weights=importance)
    importance = np.sqrt(label_totals.max() / label_totals[labels]) * importance

    weights = np.zeros((len(lemmas), len(keys)))
    optimizer = AdaGrad(weights, LEARNING_RATE, initial_sum=1)
    for _ in range(STEPS):
        scores = weights.take(features, axis=1).sum(axis=2)  # [lemmas, examples]
        odds = np.exp(scores - scores.max(axis=0))
        errors = (odds / odds.sum(axis=0) - targets) * importance
        # Each example's error is a gradient of all its features.
        repeated = errors.repeat(features.shape[1], axis=1)
        gradients = np.array([np.bincount(features.ravel(), weights=row) for row in repeated])
        optimizer.step(gradients + L2_PENALTY * weights)
    return LemmaClassifier(lemmas, keys, weights.T)


def pack_classifiers(classifiers: Mapping[int, LemmaClassifier]) -> Arrays:
    """Return the tensors of classifiers, each of which is given under the key of its word."""
    word_keys = sorted(classifiers)
    lemmas: list[str] = []
    starts = [0]  # of each word's lemmas
    biases: list[float] = []
    weights = {}  # by a hash of the lemma's index and the feature
    for key in word_keys:
        classifier = classifiers[key]
        # Only the differences between lemmas matter, so the first needs no weights.
        relative = classifier.weights - classifier.weights[:, :1]
        biases += relative[0].tolist()
        feature_keys = classifier.features[1:]
        feature_weights = relative[1:]

        max_count = min(MAX_WEIGHTS_PER_WORD, MAX_WEIGHTS // len(word_keys) + 1)
        largest = np.sort(np.abs(feature_weights), axis=None)[-max_count:]
        is_kept = np.abs(feature_weights) >= max(MIN_WEIGHT, largest[0])
        for row, column in np.argwhere(is_kept).tolist():
            weight_key = _native.numbers_key(len(lemmas) + column, [int(feature_keys[row])])
            weights[weight_key] = feature_weights[row, column]
        lemmas += classifier.lemmas
        starts.append(len(lemmas))

    weight_keys = sorted(weights)
    sorted_weights = [weights[key] for key in weight_keys]
    return {
        "lemmas.ambiguous.keys": np.array(word_keys, np.uint32),
        "lemmas.ambiguous.starts": np.array(starts, np.uint32),
        "lemmas.ambiguous.lemmas": pack_strings(lemmas),
        "lemmas.ambiguous.biases": quantize(biases, WEIGHT_SCALE, np.int16),
        "lemmas.ambiguous.features": np.array(weight_keys, np.uint32),
        "lemmas.ambiguous.weights": quantize(sorted_weights, WEIGHT_SCALE, np.int16),
    }
