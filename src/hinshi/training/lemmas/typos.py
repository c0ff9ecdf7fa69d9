"""Decide which of a treebank's corrected typos to learn.

"recieve" may always have the lemma "receive". But "leaned" must not get "learn" just because one
writer meant "learned".
"""

from __future__ import annotations

from collections import Counter

from hinshi.training.lemmas.analyses import NO_TAG, PROPN
from hinshi.training.lemmas.contexts import Contexts
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.ranker import Ranker
from hinshi.training.lemmas.readings import Readings
from hinshi.training.lemmas.treebank import MIN_CONVENTION_COUNT

# A dictionary that covers these lists nearly all words but names and function words.
MAIN_PARTS_OF_SPEECH = {"NOUN", "VERB", "ADJ"}
# Only a dictionary can show that a word is not one of these. A treebank has too few of them.
CONTENT_PARTS_OF_SPEECH = {*MAIN_PARTS_OF_SPEECH, "ADV", NO_TAG}


def typo_readings(evidence: Evidence, contexts: Contexts, ranker: Ranker) -> Readings:
    """Return the readings of the typos that cannot be a real word of their part of speech."""
    dictionary = evidence.dictionary
    real_words = {word for word, _ in [*evidence.attested, *dictionary.entries]}
    without_apostrophes = set()
    for (word, upos), attestations in evidence.attested.items():
        for _, lemma in attestations:
            without_apostrophes.add((word.replace("'", ""), upos, lemma))

    readings = {}
    for (word, upos), typos in evidence.misspelt.items():
        [((usual_analysis, lemma), _)] = typos.most_common(1)
        correct_uses = evidence.attested.get((word, upos), Counter()).total()
        if usual_analysis is None or correct_uses >= typos.total():
            continue
        context = contexts.of_analysis[usual_analysis]
        may_be_real = dictionary.has_lemma(word, upos) or ranker.listed_guess(word, context)

        # "recieve" is no word at all.
        is_no_word = word not in real_words and _knows_all_words(upos, dictionary.covered)
        # "to" is a word, but where it often stands for "too", it is no adverb.
        is_usual_typo = correct_uses == 0 and typos.total() >= MIN_CONVENTION_COUNT
        knows_upos = upos in dictionary.covered or upos not in CONTENT_PARTS_OF_SPEECH
        is_only_typo = not may_be_real and (is_no_word or (is_usual_typo and knows_upos))
        if is_only_typo or (word, upos, lemma) in without_apostrophes:
            for analysis, _ in typos:
                if analysis is not None:
                    readings[word, contexts.of_analysis[analysis]] = lemma
    return readings


def _knows_all_words(upos: str, covered: set[str]) -> bool:
    """Return whether a word with this UPOS would be in the dictionary or the treebank."""
    if upos in covered:
        return True
    # The treebank has the function words that a dictionary lacks, but it does not have all names.
    return upos != PROPN and covered >= MAIN_PARTS_OF_SPEECH
