"""News headlines made of silver clauses: "The bank has cut its rates" gives "Bank cuts rates".

Text has few such lines, and without articles nearly every word of one could be a noun.
"""

from __future__ import annotations

import re
from collections import Counter
from random import Random

from hinshi import Tagger
from recipes.english.odd_text import capitalised, first_clause
from recipes.english.silver_words import Sentence, Word

NOUNS = ("NN", "NNS", "NNP", "NNPS")
# No verb is in more headlines than this, so that the rare ones are heard.
MAX_USES_OF_VERB = 120
LINKS = [
    *[Word("as", "SCONJ", "IN")] * 4,
    Word("after", "SCONJ", "IN"),
    Word("while", "SCONJ", "IN"),
    Word("but", "CCONJ", "CC"),
    Word(";", "PUNCT", ","),
    Word(",", "PUNCT", ","),
]


class Headlines:
    """A rewrite, as those of `odd_text`. Some of its headlines end with the one before."""

    def __init__(self, lemmatiser: Tagger) -> None:
        self._lemmatiser = lemmatiser
        self._uses = Counter[str]()
        self._previous: Sentence = []

    def __call__(self, sentence: Sentence, random: Random) -> Sentence | None:
        verbs = [index for index, word in enumerate(sentence) if word.upos == "VERB"]
        random.shuffle(verbs)
        for verb in verbs:
            if clause := self._clause(sentence, verb, random):
                return self._headline(clause, random)
        return None

    def _clause(self, sentence: Sentence, verb: int, random: Random) -> Sentence | None:
        subject = _subject(sentence, verb, random)
        rest = _complement(sentence[verb + 1 :], random) if subject else None
        if not subject or rest is None or not sentence[verb].form.islower():
            return None
        tokens = self._lemmatiser.pipeline.tag_words([word.form for word in sentence])
        lemma = tokens[verb].lemma
        if tokens[verb].upos != "VERB" or not lemma or lemma in ("be", "have"):
            return None
        self._uses[lemma] += 1
        if self._uses[lemma] > MAX_USES_OF_VERB:
            return None
        if subject[-1].xpos_tag in ("NNS", "NNPS"):
            return [*subject, Word(lemma, "VERB", "VBP"), *rest]
        return [*subject, Word(_third_person(lemma), "VERB", "VBZ"), *rest]

    def _headline(self, clause: Sentence, random: Random) -> Sentence | None:
        words = clause
        if 0 < len(self._previous) <= 5 and len(clause) <= 6 and random.random() < 0.5:
            words = [*clause, random.choice(LINKS), *self._previous]
        self._previous = clause
        if len(words) < 3:  # "Test results" is more likely a title.
            return None
        return _in_headline_case(words, random)


def title(sentence: Sentence, random: Random) -> Sentence | None:
    """Nouns alone, as in "School bus routes", so that not every -s is taken for a verb."""
    ends = [
        index + 1
        for index, word in enumerate(sentence)
        if index and word.xpos == "NNS" and sentence[index - 1].xpos in ("NN", "NNP")
    ]
    if not ends:
        return None
    end = random.choice(ends)
    start = end - 2
    while start and sentence[start - 1].xpos_tag in ("NN", "NNP", "JJ"):
        start -= 1
    words = sentence[start:end]
    rest = _complement(sentence[end:], random)
    if rest and rest[0].upos_tag == "ADP":
        words += rest
    return _in_headline_case(words, random)


def _in_headline_case(words: Sentence, random: Random) -> Sentence:
    if random.random() < 0.3:
        kept_small = ("ADP", "CCONJ", "PART", "SCONJ")
        words = [word if word.upos_tag in kept_small else capitalised(word) for word in words]
    return [capitalised(words[0]), *words[1:]]


def _subject(sentence: Sentence, verb: int, random: Random) -> Sentence:
    """The end of the noun phrase before an active verb and its auxiliaries, if there is one."""
    end = verb
    while end and sentence[end - 1].upos_tag in ("AUX", "ADV"):
        end -= 1
    auxiliaries = [word.form for word in sentence[end:verb] if word.upos_tag == "AUX"]
    tag = sentence[verb].xpos
    if tag == "VBN":
        is_active = auxiliaries[-1:] in (["has"], ["have"], ["had"])
    else:
        is_active = tag in ("VBD", "VBZ", "VBP") or (tag in ("VB", "VBG") and bool(auxiliaries))
    if not is_active or not end or sentence[end - 1].xpos not in NOUNS:
        return []
    start = end - 1
    while start and end - start < 3 and sentence[start - 1].xpos_tag in ("NN", "NNP", "JJ"):
        if random.random() < 0.3:
            break
        start -= 1
    return sentence[start:end]


def _complement(words: Sentence, random: Random) -> Sentence | None:
    """What a headline keeps of the words after the verb, which may be nothing. None if unsuited."""
    if not words or (words[0].upos_tag in ("PRON", "SCONJ", "PART") and words[0].xpos != "PRP$"):
        return None
    kept: Sentence = []
    for word in first_clause(words[:10]):
        if word.upos_tag in ("CCONJ", "SCONJ") or (word.xpos_tag == "IN" and random.random() < 0.5):
            break
        if word.xpos_tag not in ("DT", "PRP$"):
            kept.append(word)
    if not kept:
        return [] if words[0].xpos_tag in (".", ",", "IN") else None
    is_whole = kept[-1].xpos_tag in (*NOUNS, "RP", "RB")
    has_pronoun = any(word.upos_tag == "PRON" for word in kept)
    return kept if is_whole and not has_pronoun and len(kept) <= 6 else None


def _third_person(lemma: str) -> str:
    if re.search("[^aeiou]y$", lemma):
        return lemma[:-1] + "ies"
    return lemma + ("es" if re.search("([sxz]|[cs]h|[^o]o)$", lemma) else "s")
