"""Words whose lemma depends on their neighbours, as that of 's does in "It's been" and "It's big".

A logistic regression chooses among the lemmas of each. It learns from their other forms too: what
follows "has" and "is" shows what to expect after 's. native/lemmas/neighbours.hpp applies it.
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
from hinshi.training.lemmas.analyses import NAMES, Analyses
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.spelling import Orthography
from hinshi.training.lemmas.tables import word_key
from hinshi.training.lemmas.treebank import Attested, Occurrence, Word, lemma_counts, occurrences

MIN_OCCURRENCES = 5  # of each lemma of the word
MAX_EXAMPLES = 200_000  # for each word
MAX_WEIGHTS = 5000  # likewise
MAX_TOTAL_WEIGHTS = 12_000  # at 6 bytes each
WINDOW = 8  # the word and those after it, which is more than the features read
FOLDS = 3
TOLERATED_ERRORS = 0.1
STEPS = 60
LEARNING_RATE = 0.5
PENALTY = 3.0
OTHER_UPOS = 0.05  # the importance of an example such as the main verb "has", for the auxiliary
MIN_WEIGHT = 0.1
WEIGHT_SCALE = 256

Tagged = Sequence[Occurrence]


class Example(NamedTuple):
    features: list[int]
    label: int
    is_own: bool  # whether it is the ambiguous word itself
    analysis: int | None
    importance: float


class Choice(NamedTuple):
    lemmas: list[str]
    features: NDArray[np.int64]  # [features]; the first is 0, and stands for the bias
    weights: NDArray[np.float64]  # [features, lemmas]


def learn_choices(evidence: Evidence, silver: Iterable[Sentence], classes: Classes) -> Arrays:
    """`silver` has tags but no lemmas."""
    text = (list(occurrences(sentence, evidence.analyses)) for sentence in silver)
    ambiguous = _ambiguous_words(evidence.attested)
    collector = _Collector(evidence.attested, evidence.analyses, evidence.orthography)
    examples = collector.examples(evidence.sentences, ambiguous)
    ambiguous = {word: own for word, own in ambiguous.items() if _helps(examples[word], own)}
    more = collector.examples(text, ambiguous)
    choices = {}
    for (word, upos), lemmas in ambiguous.items():
        own = examples[word, upos] + more[word, upos]
        choices[word_key(word, classes.group[upos])] = _fit(own, lemmas)
    return pack_choices(choices)


def _ambiguous_words(attested: Attested) -> dict[Word, list[str]]:
    """Their lemmas are stored in the clear, so they must be common words and no names."""
    ambiguous = {}
    for (word, upos), seen in attested.items():
        common = [lemma for lemma, count in lemma_counts(seen).items() if count >= MIN_OCCURRENCES]
        # Where the word may be its own lemma, the tags tell, or else annotators disagree.
        if len(common) > 1 and word not in common and upos != NAMES and "".join(common).isalpha():
            ambiguous[word, upos] = common
    return ambiguous


class _Collector:
    def __init__(self, attested: Attested, analyses: Analyses, orthography: Orthography) -> None:
        self._usual = {
            word: lemma_counts(seen).most_common(1)[0][0] for word, seen in attested.items()
        }
        self._analyses = analyses
        self._fold = orthography.fold

    def examples(
        self, sentences: Iterable[Tagged], ambiguous: Mapping[Word, list[str]]
    ) -> dict[Word, list[Example]]:
        examples: dict[Word, list[Example]] = {word: [] for word in ambiguous}
        taught_by = defaultdict(list)  # for a form, the ambiguous words that may have its lemma
        for form, usual in self._usual.items():
            for word, lemmas in ambiguous.items():
                if usual in lemmas:
                    taught_by[form].append(word)
        if not taught_by:
            return examples
        for sentence in sentences:
            for index, each in enumerate(sentence):
                form = self._fold(each.form), each.upos or ""
                for word in taught_by.get(form, ()):
                    implied = "" if form in ambiguous else self._usual[form]
                    lemma = self._fold(each.lemma) if each.lemma else implied
                    if lemma in ambiguous[word] and len(examples[word]) < MAX_EXAMPLES:
                        features = self._features(sentence, index)
                        label = ambiguous[word].index(lemma)
                        importance = 1 if form[1] == word[1] else OTHER_UPOS
                        example = Example(features, label, form == word, each.analysis, importance)
                        examples[word].append(example)
        return examples

    def _features(self, sentence: Tagged, index: int) -> list[int]:
        near = sentence[max(index - 1, 0) : index + WINDOW]
        names = [
            (each.upos or "_", "_", "_")
            if each.analysis is None
            else self._analyses.names[each.analysis]
            for each in near
        ]
        return [0, *_native.neighbour_features([each.form for each in near], names, min(index, 1))]


def _helps(examples: list[Example], lemmas: list[str]) -> bool:
    """Whether, on held-out occurrences of the word, its neighbours prove to be a good guide."""
    own, others = [e for e in examples if e.is_own], [e for e in examples if not e.is_own]
    if len(own) < FOLDS:
        return False
    errors = 0
    for part in range(FOLDS):
        choice = _fit([e for at, e in enumerate(own) if at % FOLDS != part] + others, lemmas)
        for example in own[part::FOLDS]:
            scores = choice.weights[np.isin(choice.features, example.features)].sum(0)
            errors += scores.argmax() != example.label
    by_analysis: dict[int | None, Counter[int]] = defaultdict(Counter)
    for example in own:
        by_analysis[example.analysis][example.label] += 1
    errors_by_tags = len(own) - sum(max(labels.values()) for labels in by_analysis.values())
    errors_by_word = len(own) - max(Counter(example.label for example in own).values())
    # Right tags may tell the lemma better still, but tags that are guessed fail on just such words.
    return errors < errors_by_word and errors <= max(
        errors_by_tags - 1, TOLERATED_ERRORS * len(own)
    )


def _fit(examples: list[Example], lemmas: list[str]) -> Choice:
    """AdaGrad on the whole batch."""
    keys, numbers = np.unique([example.features for example in examples], return_inverse=True)
    rows = numbers.reshape(len(examples), -1)  # [examples, features]
    labels = np.array([example.label for example in examples])
    targets = np.eye(len(lemmas))[:, labels]  # [lemmas, examples]
    # How common a lemma is in its other forms says little about this one.
    counts = np.bincount(labels, [each.importance for each in examples])
    importance = np.sqrt(counts.max() / counts[labels]) * [each.importance for each in examples]
    weights, squares = np.zeros((len(lemmas), len(keys))), np.ones((len(lemmas), len(keys)))
    for _ in range(STEPS):
        scores = weights.take(rows, 1).sum(2)
        odds = np.exp(scores - scores.max(0))
        excess = ((odds / odds.sum(0) - targets) * importance).repeat(rows.shape[1], 1)
        gradient = PENALTY * weights + [np.bincount(rows.ravel(), each) for each in excess]
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return Choice(lemmas, keys, weights.T)


def pack_choices(choices: Mapping[int, Choice]) -> Arrays:
    keys = sorted(choices)
    lemmas: list[str] = []
    starts, biases, weights = [0], [], {}
    for key in keys:
        choice = choices[key]
        # Only differences count, so the first lemma needs no weights.
        bias, *rest = choice.weights - choice.weights[:, :1]
        sizes = np.abs(rest)
        count = min(MAX_WEIGHTS, MAX_TOTAL_WEIGHTS // len(keys) + 1)
        least = max(MIN_WEIGHT, np.sort(sizes, None)[-count:][0])
        for row, column in zip(*np.nonzero(sizes >= least), strict=True):
            feature = _native.numbers_key(
                len(lemmas) + int(column), [int(choice.features[row + 1])]
            )
            weights[feature] = rest[row][column]
        lemmas += choice.lemmas
        biases += list(bias)
        starts.append(len(lemmas))
    features = sorted(weights)
    return {
        "lemmas.ambiguous.keys": np.array(keys, np.uint32),
        "lemmas.ambiguous.starts": np.array(starts, np.uint32),
        "lemmas.ambiguous.lemmas": pack_strings(lemmas),
        "lemmas.ambiguous.biases": _quantised(biases),
        "lemmas.ambiguous.features": np.array(features, np.uint32),
        "lemmas.ambiguous.weights": _quantised([weights[feature] for feature in features]),
    }


def _quantised(weights: Sequence[float]) -> NDArray[np.int16]:
    return np.array([round(WEIGHT_SCALE * weight) for weight in weights], np.int16)
