"""Remove the attested lemmas that a dictionary shows to be wrong, such as "bue" for "bueno"."""

from __future__ import annotations

from collections import Counter

from hinshi.training.lemmas.dictionary import OPEN_CLASSES, Dictionary
from hinshi.training.lemmas.edits import MIN_WORDS_FOR_REGULAR_EDIT, Edits, find_edits
from hinshi.training.lemmas.treebank import MIN_CONVENTION_COUNT, Attested, lemma_counts


def without_errors(attested: Attested, dictionary: Dictionary, has_conventions: bool) -> Attested:
    """Return the attested lemmas that the dictionary allows.

    For an open-class word that is listed, tagged text may as a rule only choose among the listed
    lemmas. `has_conventions` says whether a lemma that the text repeats may be deliberate. It is
    false for silver text, whose teacher repeats its errors.
    """
    finder = _ErrorFinder(attested, dictionary)
    kept_words = {}
    for (word, upos), attestations in attested.items():
        errors = set()
        for lemma, count in lemma_counts(attestations).items():
            is_convention = has_conventions and count >= MIN_CONVENTION_COUNT
            if finder.is_error(word, upos, lemma, is_convention):
                errors.add(lemma)
        kept = {
            (analysis, lemma): count
            for (analysis, lemma), count in attestations.items()
            if lemma not in errors
        }
        if kept:
            kept_words[word, upos] = Counter(kept)
    return kept_words


class _ErrorFinder:
    def __init__(self, attested: Attested, dictionary: Dictionary) -> None:
        self._attested = attested
        self._dictionary = dictionary
        self._edit_counts: Counter[tuple[str, Edits]] = Counter()
        for (word, upos), attestations in attested.items():
            for lemma in lemma_counts(attestations):
                self._edit_counts[upos, find_edits(word, lemma)] += 1

    def is_error(self, word: str, upos: str, lemma: str, is_convention: bool) -> bool:
        dictionary = self._dictionary
        entries = dictionary.entries_of(word, upos)
        if upos not in OPEN_CLASSES or not entries or lemma in dictionary.lemmas_of(word, upos):
            return False
        is_listed = dictionary.has_lemma(lemma, upos)
        is_regular = self._edit_counts[upos, find_edits(word, lemma)] >= MIN_WORDS_FOR_REGULAR_EDIT

        if not any(entry.is_tagged for entry in entries):
            # These rows may be meant for another part of speech, so any plausible lemma stands.
            is_plausible = is_listed or is_regular or lemma == word
            return dictionary.has_form(word, upos) and not is_plausible
        if is_convention and lemma != word and lemma.replace(".", "") == word:
            return False  # The lemma of "pm" is "p.m.".
        if not is_listed:
            # A dictionary of verbs may lack an auxiliary such as "would".
            is_auxiliary = upos == "AUX" and lemma != word and (lemma, upos) in self._attested
            return not is_auxiliary
        if not dictionary.has_form(word, upos):
            # The word is only a bare lemma, as "years" and "yr" are. Both may still be "year".
            return not (is_regular or is_convention)
        # The word is a listed form of another lemma. It may be a regular form of a bare one too.
        is_bare = (lemma, upos) not in dictionary.inflected_lemmas
        return not (is_bare and is_regular and is_convention)
