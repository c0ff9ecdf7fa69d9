"""Rewrites that make news headlines: "The bank has cut its rates" becomes "Bank cuts rates".

Ordinary text has few such lines, and without articles nearly every word in one could be a noun.
"""

from __future__ import annotations

import re
from collections import Counter
from random import Random

from hinshi import Tagger
from recipes.english.short_text import first_clause, in_sentence_case, in_title_case
from recipes.english.silver_words import EnglishSentence, EnglishWord

NOUN_TAGS = ("NN", "NNS", "NNP", "NNPS")
MODIFIER_TAGS = ("NN", "NNP", "JJ")
# This leaves room for headlines with rare verbs.
MAX_HEADLINES_PER_VERB = 120
# Two words, such as "Test results", are more likely to be a title than a clause.
MIN_HEADLINE_WORDS = 3
MAX_SUBJECT_WORDS = 3
# The complement is taken from this many words after the verb, and keeps at most this many.
COMPLEMENT_WINDOW = 10
MAX_COMPLEMENT_WORDS = 6

# These vary the length and style of the headlines.
DROPPED_MODIFIER_PROBABILITY = 0.3
END_AT_PREPOSITION_PROBABILITY = 0.5
TITLE_CASE_PROBABILITY = 0.3
# Two short clauses may be joined, as in "Shares fall as bank cuts rates".
JOIN_PROBABILITY = 0.5
MAX_FIRST_CLAUSE_WORDS = 6
MAX_SECOND_CLAUSE_WORDS = 5
CONJUNCTIONS = [
    *[EnglishWord("as", "SCONJ", "IN")] * 4,
    EnglishWord("after", "SCONJ", "IN"),
    EnglishWord("while", "SCONJ", "IN"),
    EnglishWord("but", "CCONJ", "CC"),
    EnglishWord(";", "PUNCT", ","),
    EnglishWord(",", "PUNCT", ","),
]


class Headlines:
    """A rewrite that puts a clause in the present tense. `tagger` supplies the verb's lemma."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._verb_counts: Counter[str] = Counter()
        self._previous_clause: EnglishSentence = []

    def __call__(self, sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
        verbs = [index for index, word in enumerate(sentence) if word.upos == "VERB"]
        random.shuffle(verbs)
        for verb in verbs:
            if clause := self._clause(sentence, verb, random):
                return self._headline(clause, random)
        return None

    def _clause(
        self, sentence: EnglishSentence, verb: int, random: Random
    ) -> EnglishSentence | None:
        subject = _subject(sentence, verb, random)
        if not subject:
            return None
        complement = _complement(sentence[verb + 1 :], random)
        if complement is None or not sentence[verb].form.islower():
            return None

        token = self._tagger.tag_words([word.form for word in sentence])[verb]
        if token.upos != "VERB" or not token.lemma or token.lemma in ("be", "have"):
            return None
        self._verb_counts[token.lemma] += 1
        if self._verb_counts[token.lemma] > MAX_HEADLINES_PER_VERB:
            return None

        if subject[-1].best_xpos in ("NNS", "NNPS"):
            present = EnglishWord(token.lemma, "VERB", "VBP")
        else:
            present = EnglishWord(_third_person_singular(token.lemma), "VERB", "VBZ")
        return [*subject, present, *complement]

    def _headline(self, clause: EnglishSentence, random: Random) -> EnglishSentence | None:
        """Make a headline of a clause, which may be joined with the one before."""
        previous = self._previous_clause
        self._previous_clause = clause
        words = clause
        fits = len(clause) <= MAX_FIRST_CLAUSE_WORDS and len(previous) <= MAX_SECOND_CLAUSE_WORDS
        if previous and fits and random.random() < JOIN_PROBABILITY:
            words = [*clause, random.choice(CONJUNCTIONS), *previous]
        if len(words) < MIN_HEADLINE_WORDS:
            return None
        return _in_headline_case(words, random)


def noun_title(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Make a title such as "School bus routes", so that not every -s is taken for a verb."""
    plurals = [
        index
        for index in range(1, len(sentence))
        if sentence[index].xpos == "NNS" and sentence[index - 1].xpos in ("NN", "NNP")
    ]
    if not plurals:
        return None
    plural = random.choice(plurals)
    start = plural - 1
    while start > 0 and sentence[start - 1].best_xpos in MODIFIER_TAGS:
        start -= 1
    words = sentence[start : plural + 1]
    complement = _complement(sentence[plural + 1 :], random)
    if complement and complement[0].best_upos == "ADP":
        words += complement
    return _in_headline_case(words, random)


def _in_headline_case(words: EnglishSentence, random: Random) -> EnglishSentence:
    if random.random() < TITLE_CASE_PROBABILITY:
        words = in_title_case(words, exceptions=("ADP", "CCONJ", "PART", "SCONJ"))
    return in_sentence_case(words)


def _subject(sentence: EnglishSentence, verb: int, random: Random) -> EnglishSentence:
    """Return the last words of the noun phrase before an active verb, or none if there is none."""
    end = verb
    while end > 0 and sentence[end - 1].best_upos in ("AUX", "ADV"):
        end -= 1
    auxiliaries = [word.form for word in sentence[end:verb] if word.best_upos == "AUX"]
    follows_noun = end > 0 and sentence[end - 1].xpos in NOUN_TAGS
    if not follows_noun or not _is_active(sentence[verb], auxiliaries):
        return []
    start = end - 1
    while start > max(end - MAX_SUBJECT_WORDS, 0):
        if sentence[start - 1].best_xpos not in MODIFIER_TAGS:
            break
        if random.random() < DROPPED_MODIFIER_PROBABILITY:
            break
        start -= 1
    return sentence[start:end]


def _is_active(verb: EnglishWord, auxiliaries: list[str]) -> bool:
    """Return whether a verb with these auxiliaries is the main verb of an active clause."""
    if verb.xpos in ("VBD", "VBZ", "VBP"):
        return True
    if not auxiliaries:
        return False
    if verb.xpos == "VBN":
        return auxiliaries[-1] in ("has", "have", "had")
    return verb.xpos in ("VB", "VBG")


def _complement(words: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Return what a headline keeps of the words after its verb, which may be nothing.

    None means that they do not suit a headline.
    """
    if not words:
        return None
    if words[0].best_upos in ("PRON", "SCONJ", "PART") and words[0].xpos != "PRP$":
        return None
    kept = []
    for word in first_clause(words[:COMPLEMENT_WINDOW]):
        if word.best_upos in ("CCONJ", "SCONJ"):
            break
        if word.best_xpos == "IN" and random.random() < END_AT_PREPOSITION_PROBABILITY:
            break
        if word.best_xpos not in ("DT", "PRP$"):
            kept.append(word)
    if not kept:
        is_intransitive = words[0].best_xpos in (".", ",", "IN")
        return [] if is_intransitive else None
    is_complete = kept[-1].best_xpos in (*NOUN_TAGS, "RP", "RB")
    has_pronoun = any(word.best_upos == "PRON" for word in kept)
    if not is_complete or has_pronoun or len(kept) > MAX_COMPLEMENT_WORDS:
        return None
    return kept


def _third_person_singular(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "ies"
    if re.search("([sxz]|[cs]h|[^o]o)$", lemma):
        return lemma + "es"
    return lemma + "s"
