"""Rewrites that shorten a silver sentence to a command, a caption or another fragment.

In such text, little but the word itself shows whether "book" or "profits" is a noun or a verb.
"""

from __future__ import annotations

from collections.abc import Container
from random import Random

from hinshi.training.data.recasing import capitalize
from recipes.english.silver_words import EnglishSentence, EnglishWord

FINITE_VERB_TAGS = ("VBZ", "VBP", "VBD", "MD")
ARTICLES = ("a", "an", "the")
# A fragment that ends in another part of speech was probably broken off in the middle of a phrase.
PHRASE_ENDS = ("NOUN", "PROPN", "ADV", "NUM")

# How many words each kind of text may have.
COMMAND_LENGTHS = range(3, 15)
TERSE_COMMAND_LENGTHS = range(2, 7)
CAPTION_LENGTHS = range(2, 11)
STATEMENT_LENGTHS = range(3, 11)
HEADLINE_LENGTHS = range(3, 12)

# These vary the style, so that no one style becomes a cue for a tag.
LOWER_CASE_PROBABILITY = 0.25
FINAL_MARK_PROBABILITY = 0.45
PLEASE_PROBABILITY = 0.08
TERSE_CAPITAL_PROBABILITY = 0.6
TITLE_CASE_PROBABILITY = 0.75
KEPT_MODIFIER_PROBABILITY = 0.8
END_AT_PREPOSITION_PROBABILITY = 0.6


def command(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Turn "You should book a table, I think." into "Book a table."."""
    verbs = [
        index
        for index in range(1, len(sentence) - 1)
        if sentence[index].upos == "VERB" and sentence[index].xpos == "VB"
    ]
    if not verbs:
        return None
    start = random.choice(verbs)
    words = first_clause(sentence[start:])
    if len(words) not in COMMAND_LENGTHS or words[-1].best_upos not in PHRASE_ENDS:
        return None
    words[0] = words[0]._replace(feats="Mood=Imp|VerbForm=Fin")
    if random.random() < PLEASE_PROBABILITY:
        words.insert(0, EnglishWord("please", "INTJ", "UH"))
    return _in_random_style(words, random)


def terse_command(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Make a command like "Book table", as in a commit message or a list of things to do."""
    full_command = command(sentence, random)
    if full_command is None:
        return None
    dropped = ("DET", "PUNCT", "PRON", "INTJ")
    words = [word for word in full_command if word.best_upos not in dropped]
    if len(words) not in TERSE_COMMAND_LENGTHS:
        return None
    if words[0].xpos != "VB" or words[-1].best_upos != "NOUN":
        return None
    return in_sentence_case(words) if random.random() < TERSE_CAPITAL_PROBABILITY else words


def caption(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Keep only a noun phrase, so that not every first word is taken for a command."""
    articles = [index for index, word in enumerate(sentence[:-1]) if word.form.lower() in ARTICLES]
    if not articles:
        return None
    start = random.choice(articles) + 1
    words = first_clause(sentence[start:])
    if len(words) not in CAPTION_LENGTHS or words[-1].best_upos not in ("NOUN", "PROPN"):
        return None
    if any(word.best_xpos == "VB" for word in words):
        return None
    return _in_random_style(words, random)


def form_field(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Make a label with a number, such as "Items sold: 12", from a noun and its neighbours."""
    nouns = [index for index, word in enumerate(sentence) if word.xpos in ("NN", "NNS")]
    if not nouns:
        return None
    noun = random.choice(nouns)
    label = []
    for index in range(max(noun - 1, 0), min(noun + 2, len(sentence))):
        if index == noun or sentence[index].xpos in ("NN", "JJ", "VBN"):
            label.append(sentence[index])
    max_digits = random.choice([1, 1, 2, 3])
    number = EnglishWord(str(random.randrange(10**max_digits)), "NUM", "CD")
    return [*in_sentence_case(label), EnglishWord(":", "PUNCT", ":"), number]


def statement(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Turn "The firm's profits rose sharply in May, he said." into "Profits rose sharply."."""
    finite = [index for index, word in enumerate(sentence) if word.best_xpos in FINITE_VERB_TAGS]
    if not finite or finite[0] == 0:
        return None
    verb = finite[0]
    if sentence[verb].upos != "VERB" or sentence[verb - 1].best_upos != "NOUN":
        return None
    start = verb - 1
    while start > 0 and sentence[start - 1].best_xpos in ("NN", "JJ"):
        if random.random() >= KEPT_MODIFIER_PROBABILITY:
            break
        start -= 1

    rest = first_clause(sentence[verb + 1 :])
    prepositions = [index for index, word in enumerate(rest) if word.best_xpos == "IN"]
    ends = [index for index in prepositions if random.random() < END_AT_PREPOSITION_PROBABILITY]
    if ends:
        rest = rest[: ends[0]]
    words = sentence[start : verb + 1] + rest
    is_complete = words[-1].best_upos in (*PHRASE_ENDS, "VERB", "ADJ")
    if not is_complete or len(words) not in STATEMENT_LENGTHS:
        return None
    return _in_random_style(words, random)


def headline(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Turn "The bridge is closed for repairs." into "Bridge Closed for Repairs"."""
    verb_tags = {word.best_xpos for word in sentence if word.best_upos == "VERB"}
    if sentence[0].best_upos == "PRON" or verb_tags.isdisjoint(("VBZ", "VBP", "VBN")):
        return None
    words = [word for word in sentence if not _is_left_out_of_headline(word)]
    if len(words) not in HEADLINE_LENGTHS or any(word.best_upos == "PRON" for word in words):
        return None
    minor_words = ("ADP", "CCONJ", "PART")
    exceptions = random.choice([(), minor_words, minor_words])
    if random.random() < TITLE_CASE_PROBABILITY:
        words = in_title_case(words, exceptions)
    return in_sentence_case(words)


def _is_left_out_of_headline(word: EnglishWord) -> bool:
    is_copula = word.best_upos == "AUX" and word.form in ("is", "are", "was", "were")
    return is_copula or word.form == "." or word.form.lower() in ARTICLES


def first_clause(words: EnglishSentence) -> EnglishSentence:
    """Return the words before the first punctuation, or none if a finite verb is among them."""
    clause = []
    for word in words:
        if word.best_upos == "PUNCT" and word.best_xpos != "HYPH":
            break
        if word.best_xpos in FINITE_VERB_TAGS:
            return []
        clause.append(word)
    return clause


def _in_random_style(words: EnglishSentence, random: Random) -> EnglishSentence:
    """Write a fragment in lower case, or with a capital and perhaps a final mark."""
    style = random.random()
    if style < LOWER_CASE_PROBABILITY:
        return [word.with_form(word.form.lower()) for word in words]
    final_mark = EnglishWord(random.choice("....!"), "PUNCT", ".")
    if style < LOWER_CASE_PROBABILITY + FINAL_MARK_PROBABILITY:
        words = [*words, final_mark]
    return in_sentence_case(words)


def in_sentence_case(words: EnglishSentence) -> EnglishSentence:
    return [_capitalize(words[0]), *words[1:]]


def in_title_case(words: EnglishSentence, exceptions: Container[str]) -> EnglishSentence:
    """Capitalize each word, unless its UPOS is one of the exceptions."""
    return [word if word.best_upos in exceptions else _capitalize(word) for word in words]


def _capitalize(word: EnglishWord) -> EnglishWord:
    if word.form == "n't":
        return word
    return word.with_form(capitalize(word.form))
