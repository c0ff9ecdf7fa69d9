"""Check a finished model against the lemmas that its treebank gives consistently."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.model import Model
from hinshi.training.arrays import to_arrays
from hinshi.training.data.dictionary_file import read_dictionary
from hinshi.training.lemmas.analyses import NO_TAG, Analyses
from hinshi.training.lemmas.spelling import CachedOrthography
from hinshi.training.lemmas.treebank import Occurrence, consistent_occurrences, occurrences


class WrongLemma(NamedTuple):
    """A form and its UPOS, with the treebank's lemma (`expected`) and the model's (`found`)."""

    form: str
    upos: str
    expected: str
    found: str


def wrong_lemmas(
    model: Model, treebank: Iterable[Sentence], dictionaries: Iterable[FilePath] = ()
) -> list[WrongLemma]:
    """List the words to which a model gives another lemma than its treebank always does.

    Only forms that occur at least three times, always with the same lemma, are checked. Each is
    lemmatized with its tags from the treebank.

    Args:
        model: The model to check, such as `tagger.model`.
        treebank: The sentences that it was trained on.
        dictionaries: The files that it was trained with. A word is not listed if the model follows
            them rather than the treebank, as it is meant to.

    Returns:
        The words with a wrong lemma, sorted by form.
    """
    analyses = Analyses(_native.analyses(model.tensors))
    orthography = CachedOrthography(to_arrays(model.tensors))
    listed = _ListedLemmas(dictionaries, orthography)
    lemmatizer = _native.Lemmatizer(model.tensors)
    counts: Counter[Occurrence] = Counter()
    for sentence in treebank:
        counts.update(occurrences(sentence, analyses))

    wrong = set()
    for occurrence in consistent_occurrences(counts, orthography):
        expected = orthography.read(occurrence.lemma or "")
        if occurrence.analysis is None or not expected:
            continue
        [found] = lemmatizer.lemmas([occurrence.form], [occurrence.analysis])
        word = WrongLemma(occurrence.form, occurrence.upos or NO_TAG, expected.written, found)
        if found != expected.written and not listed.justifies(word):
            wrong.add(word)
    return sorted(wrong)


class _ListedLemmas:
    def __init__(self, dictionaries: Iterable[FilePath], orthography: CachedOrthography) -> None:
        self._fold = orthography.fold
        self._all_lemmas = set()
        self._by_word: dict[tuple[str, str], set[str]] = defaultdict(set)
        for path in dictionaries:
            for row in read_dictionary(path).rows:
                lemma = self._fold(row.lemma)
                self._all_lemmas.add(lemma)
                self._by_word[self._fold(row.form), row.tags.upos].add(lemma)

    def justifies(self, word: WrongLemma) -> bool:
        """Return whether the dictionaries favour the model's lemma over the treebank's."""
        lemmas = self._lemmas_of(self._fold(word.form), word.upos)
        expected = self._fold(word.expected)
        found = self._fold(word.found)
        if word.found.isupper() and word.found == word.form and found in lemmas:
            return True  # It is a listed acronym.
        rejects_treebank = bool(lemmas) and expected not in lemmas
        return rejects_treebank and found != expected and found in self._all_lemmas

    def _lemmas_of(self, word: str, upos: str) -> set[str]:
        lemmas = self._by_word[word, upos] | self._by_word[word, ""]  # A row may have no UPOS.
        if upos == "AUX":  # Dictionaries list auxiliaries as verbs.
            lemmas |= self._by_word[word, "VERB"]
        return lemmas
