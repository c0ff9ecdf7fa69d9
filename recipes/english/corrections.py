"""Correct, by rule, the labels that the treebank often has wrong, and so its teacher does too."""

from __future__ import annotations

from dataclasses import replace

from hinshi.feats import format_feats, parse_feats
from hinshi.formats import Sentence
from recipes.english.silver_words import EnglishSentence, EnglishWord

# The XPOS of each quote. A teacher easily confuses them, since most start with the same subword.
QUOTE_TAGS = {"“": "``", "«": "``", "‘": "``", "”": "''", "»": "''"}
# The features of a verb with each subject. "You" is left out, because it may be an object, as in
# "those who know you are".
SUBJECT_FEATURES = {
    "i": parse_feats("Number=Sing|Person=1"),
    "we": parse_feats("Number=Plur|Person=1"),
    "they": parse_feats("Number=Plur|Person=3"),
}
LEFT = -1
RIGHT = 1


def correct_silver(sentence: EnglishSentence) -> EnglishSentence:
    """Correct the tags of quotes and minus signs, and make verbs agree with a pronoun subject."""
    words = list(sentence)
    for index, word in enumerate(words):
        if word.form in QUOTE_TAGS:
            words[index] = word._replace(upos="PUNCT", xpos=QUOTE_TAGS[word.form])
        elif word.form in ("-", "−") and _is_minus_sign(words, index):
            words[index] = word._replace(upos="SYM", xpos="SYM")
        elif "VerbForm=Fin" in word.feats and "Person=" in word.best_feats:
            subject = _find_subject(words, index)
            if subject:
                features = parse_feats(word.best_feats) | SUBJECT_FEATURES[subject]
                words[index] = word._replace(feats=format_feats(features))
    return words


def correct_gold(sentence: Sentence) -> Sentence:
    """Correct a treebank's features: agreement, and the case of an object. Its tags all stand."""
    columns = zip(sentence.forms, sentence.upos, sentence.xpos, sentence.feats, strict=True)
    words = []
    for form, upos, xpos, feats in columns:
        words.append(EnglishWord(form, upos or "", xpos or "", feats or ""))
    corrected = [word.feats for word in correct_silver(words)]
    for index, relation in enumerate(sentence.relations):
        if relation in ("obj", "iobj") and words[index].form.lower() in ("it", "you"):
            corrected[index] = corrected[index].replace("Case=Nom", "Case=Acc")
    return replace(sentence, feats=[feats or None for feats in corrected])


def _is_minus_sign(words: EnglishSentence, index: int) -> bool:
    """Return whether a dash is the sign of a number, as in "fell to - 7".

    Silver text has no spacing to show that, so the teacher must have considered the tag SYM.
    """
    if index == 0 or index == len(words) - 1:
        return False
    precedes_number = words[index + 1].form[0].isdigit()
    may_be_symbol = "SYM" in words[index].xpos.split()
    cannot_be_range = words[index - 1].best_upos in ("ADP", "ADV", "AUX", "VERB")
    return precedes_number and may_be_symbol and cannot_be_range


def _find_subject(words: EnglishSentence, verb: int) -> str | None:
    """Return a verb's subject, if it is plainly one of the pronouns in `SUBJECT_FEATURES`."""
    if words[verb].best_xpos not in ("VBD", "VBP"):
        return None
    if words[verb].form.lower() == "was":
        return "i" if _is_first_person_was(words, verb) else None
    before = _skip_adverbs(words, verb, LEFT)
    if before is None:
        return None
    if before > 0 and words[before - 1].form.lower() in ("and", "or", "&"):
        return None  # In "Ann and I were", the pronoun is only a part of the subject.
    return _as_pronoun(words[before])


def _is_first_person_was(words: EnglishSentence, verb: int) -> bool:
    before = _skip_adverbs(words, verb, LEFT)
    if before is not None:
        if pronoun := _as_pronoun(words[before]):  # "I never was", "it rained and I was"
            return pronoun == "i"
        if words[before].best_upos not in ("PUNCT", "CCONJ"):  # "the truth was I"
            return False
        if words[before].best_upos == "CCONJ" and _ends_in_first_person(words[:before]):
            return True  # "I called and was told"
    after = _skip_adverbs(words, verb, RIGHT)
    return after is not None and _as_pronoun(words[after]) == "i"  # "Was n't I"


def _ends_in_first_person(words: EnglishSentence) -> bool:
    """Return whether the last word that has a person is a verb in the first person singular."""
    for word in reversed(words):
        if "Person=" in word.best_feats:
            return "Number=Sing|Person=1|Tense" in word.best_feats
    return False


def _skip_adverbs(words: EnglishSentence, start: int, direction: int) -> int | None:
    """Return the index of the nearest word on one side that is not an adverb."""
    index = start + direction
    while 0 <= index < len(words):
        if words[index].best_xpos not in ("RB", "WRB"):
            return index
        index += direction
    return None


def _as_pronoun(word: EnglishWord) -> str | None:
    form = word.form.lower()
    return form if form in SUBJECT_FEATURES and word.best_xpos == "PRP" else None
