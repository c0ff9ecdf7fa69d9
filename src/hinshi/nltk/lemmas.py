"""The lemma of a word out of context, of which only the word class is known."""

from __future__ import annotations

from functools import lru_cache

from hinshi.tagger import Tagger

# The lemmatiser needs a full tag, such as "past participle". The tagger finds one in a short
# sentence with a gap for the word. For each of WordNet's classes: its UPOS tags, and the sentences.
ADJECTIVE = {"ADJ"}, ["it is very _", "the _ one"]
WORD_CLASSES = {
    "n": ({"NOUN"}, ["the _ of it", "all these _ are here"]),
    "v": ({"VERB", "AUX"}, ["and _ it", "they _ it", "it _ it", "it is _", "it has _ it"]),
    "a": ADJECTIVE,
    "s": ADJECTIVE,
    "r": ({"ADV"}, ["they do it _"]),
}


@lru_cache(1 << 16)
def lemma_of(word: str, pos: str, tagger: Tagger) -> str:
    """As with WordNet, a word that has capitals or is not of the class comes back as it is."""
    if pos not in WORD_CLASSES:
        raise KeyError(f"pos must be one of {', '.join(WORD_CLASSES)}, not {pos!r}")
    tags, sentences = WORD_CLASSES[pos]
    is_entry = word in tagger.lexicon
    if word.islower() or is_entry:
        for sentence in sentences:
            words = sentence.split()
            gap = words.index("_")
            words[gap] = word
            token = tagger.tag_words(words)[gap]
            if token.upos in tags or is_entry:
                return token.lemma or word
    return word
