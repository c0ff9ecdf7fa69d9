"""Lemmatizing a word without context, of which only the word class is known.

The lemmatizer needs a full tag, such as "past participle". To get one, the word is put into short
sentences, until the tagger finds it to be of the given class.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from hinshi.tagger import Tagger

CACHE_SIZE = 1 << 16


class WordClass(NamedTuple):
    upos_tags: set[str]
    sentences: list[str]  # The word takes the position of "_".


ADJECTIVE = WordClass({"ADJ"}, ["it is very _", "the _ one"])
# The keys are WordNet's.
WORD_CLASSES = {
    "n": WordClass({"NOUN"}, ["the _ of it", "all these _ are here"]),
    "v": WordClass({"VERB", "AUX"}, ["and _ it", "they _ it", "it _ it", "it is _", "it has _ it"]),
    "a": ADJECTIVE,
    "s": ADJECTIVE,
    "r": WordClass({"ADV"}, ["they do it _"]),
}


@lru_cache(CACHE_SIZE)
def lemma_of(word: str, pos: str, tagger: Tagger) -> str:
    """Return the lemma. As in WordNet, a word with capitals or of another class is unchanged."""
    if pos not in WORD_CLASSES:
        raise KeyError(f"pos must be one of {', '.join(WORD_CLASSES)}, not {pos!r}")
    word_class = WORD_CLASSES[pos]
    is_in_lexicon = word in tagger.lexicon
    if not word.islower() and not is_in_lexicon:
        return word
    for sentence in word_class.sentences:
        words = sentence.split()
        index = words.index("_")
        words[index] = word
        token = tagger.tag_words(words)[index]
        if token.upos in word_class.upos_tags or is_in_lexicon:
            return token.lemma or word
    return word
