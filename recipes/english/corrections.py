"""Labels that the treebank often has wrong, and so its teacher too, put right by rule."""

from __future__ import annotations

from dataclasses import replace

from hinshi import formats
from recipes.english.silver_words import Sentence, Word

# A teacher that reads only a word's first subword sees the same few bytes in all of these.
QUOTES = {"“": "``", "«": "``", "‘": "``", "”": "''", "»": "''"}
# "You" is left out, as it may be an object: "those who know you are".
SUBJECTS = {
    "i": {"Number": "Sing", "Person": "1"},
    "we": {"Number": "Plur", "Person": "1"},
    "they": {"Number": "Plur", "Person": "3"},
}


def corrected(sentence: Sentence) -> Sentence:
    words = list(sentence)
    for index, word in enumerate(words):
        if word.form in QUOTES:
            words[index] = word._replace(upos="PUNCT", xpos=QUOTES[word.form])
        elif word.form in ("-", "−") and _is_minus(words, index):
            words[index] = word._replace(upos="SYM", xpos="SYM")
        elif "VerbForm=Fin" in word.feats and (subject := _subject(words, index)):
            words[index] = _agreeing(word, subject)
    return words


def corrected_gold(sentence: formats.Sentence) -> formats.Sentence:
    """Only its features change: the annotators' tags stand."""
    columns = zip(sentence.forms, sentence.upos, sentence.xpos, sentence.feats, strict=True)
    words = [Word(*(cell or "" for cell in cells)) for cells in columns]
    feats = [word.feats for word in corrected(words)]
    for index, relation in enumerate(sentence.relations):
        if relation in ("obj", "iobj") and words[index].form.lower() in ("it", "you"):
            feats[index] = feats[index].replace("Case=Nom", "Case=Acc")
    return replace(sentence, feats=[each or None for each in feats])


def _is_minus(words: Sentence, index: int) -> bool:
    """Silver has no spacing, so the teacher's doubt is the evidence that this is no hyphen."""
    if index == 0 or index + 1 == len(words) or not words[index + 1].form[0].isdigit():
        return False
    may_be_symbol = "SYM" in words[index].xpos.split()
    return may_be_symbol and words[index - 1].upos_tag in ("ADP", "ADV", "AUX", "VERB")


def _subject(words: Sentence, verb: int) -> str | None:
    """The pronoun in "I was", "I never was", "was n't I" and "I called and was told"."""
    if words[verb].xpos_tag not in ("VBD", "VBP"):
        return None
    is_was = words[verb].form.lower() == "was"
    before = _neighbour(words, verb, -1)
    if before is not None and _pronoun(words[before]):
        is_coordinated = before > 0 and words[before - 1].form.lower() in ("and", "or", "&")
        # "Ann and I were", but "it rained and I was".
        if is_was:
            return "i" if _pronoun(words[before]) == "i" else None
        return None if is_coordinated else _pronoun(words[before])
    if not is_was:
        return None
    if before is not None and words[before].upos_tag == "CCONJ":
        earlier = [word.feats_tag for word in words[:before] if "Person=" in word.feats_tag]
        if earlier and "Number=Sing|Person=1|Tense" in earlier[-1]:
            return "i"
    after = _neighbour(words, verb, 1)
    is_inverted = before is None or words[before].upos_tag in ("PUNCT", "CCONJ")
    return "i" if is_inverted and after is not None and _pronoun(words[after]) == "i" else None


def _neighbour(words: Sentence, index: int, step: int) -> int | None:
    """The next word on one side that is no adverb."""
    index += step
    while 0 <= index < len(words):
        if words[index].xpos_tag not in ("RB", "WRB"):
            return index
        index += step
    return None


def _pronoun(word: Word) -> str | None:
    form = word.form.lower()
    return form if form in SUBJECTS and word.xpos_tag == "PRP" else None


def _agreeing(verb: Word, subject: str) -> Word:
    if "Person=" not in verb.feats_tag:
        return verb
    features = dict(feature.split("=") for feature in verb.feats_tag.split("|"))
    features |= SUBJECTS[subject]
    return verb._replace(feats="|".join(f"{name}={features[name]}" for name in sorted(features)))
