"""Converting between the model's conventions and NLTK's, which are the Penn Treebank's."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from hinshi import _native
from hinshi.nltk.compounds import Spans, join_compounds, split_compounds
from hinshi.tagger import Tagger

TaggedSentence = list[tuple[str, str]]

BATCH_SIZE = 200
XPOS = _native.Column.xpos


def _inverted(groups: dict[str, str]) -> dict[str, str]:
    """Turn {"a": "x y"} into {"x": "a", "y": "a"}."""
    return {member: name for name, members in groups.items() for member in members.split()}


# Maps the quotes and brackets of `word_tokenize` and the Penn Treebank to the usual characters.
UNESCAPED = _inverted({'"': "`` ''", "'": "`", "(": "-LRB- -LSB- -LCB-", ")": "-RRB- -RSB- -RCB-"})
# The words that always have the same tag in the Penn Treebank.
TAG_OF_WORD = _inverted(
    {
        "TO": "to To TO",
        "(": "( [ { -LRB- -LSB- -LCB-",
        ")": ") ] } -RRB- -RSB- -RCB-",
        "``": "`` ` “",
        "''": "'' ”",
        ",": ",",
        ":": ": ; - -- --- – — ... .. …",
        "#": "#",
        "NN": "%",
    }
)
# The English Web Treebank has some tags that the Penn Treebank lacks.
PENN_TAG_OF_EWT_TAG = _inverted(
    {"(": "-LRB-", ")": "-RRB-", ":": "HYPH ,", "NN": "ADD GW", "JJ": "AFX", "SYM": "NFP"}
)
# NLTK's "universal" tags are 12 coarse ones, and not UPOS. A tag that is not listed becomes "X".
UNIVERSAL_TAG_OF_PENN_TAG = _inverted(
    {
        ".": "# $ '' `` ( ) , . :",
        "ADJ": "JJ JJR JJS",
        "ADP": "IN",
        "ADV": "RB RBR RBS WRB",
        "CONJ": "CC",
        "DET": "DT EX PDT WDT",
        "NOUN": "NN NNS NNP NNPS",
        "NUM": "CD",
        "PRON": "PRP PRP$ WP WP$",
        "PRT": "POS RP TO",
        "VERB": "MD VB VBD VBG VBN VBP VBZ",
    }
)
UNIVERSAL_TAG_OF_UPOS = _inverted(
    {
        ".": "PUNCT",
        "ADJ": "ADJ",
        "ADP": "ADP",
        "ADV": "ADV",
        "CONJ": "CCONJ SCONJ",
        "DET": "DET",
        "NOUN": "NOUN PROPN",
        "NUM": "NUM",
        "PRON": "PRON",
        "PRT": "PART",
        "VERB": "AUX VERB",
    }
)


def has_penn_tags(tagger: Tagger) -> bool:
    """Return whether the model's XPOS is the Penn Treebank's, judging by a few of its tags."""
    if "xpos" not in tagger.tagsets:
        return False
    return {"DT", "NN", "NNS", "VBZ", "VBD"}.issubset(tagger.tags("xpos"))


class _PreparedSentence(NamedTuple):
    words: list[str]  # As the user gave them.
    model_words: list[str]
    compounds: Spans = ()  # Each span of `model_words` that is one of `words`.


class PennTagger:
    """Tags English as NLTK does.

    For speed, no Python code runs for each token of an ordinary sentence.
    """

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self._tag_of_analysis = tuple(
            PENN_TAG_OF_EWT_TAG.get(xpos, xpos) for _upos, xpos, _feats in tagger.analyses
        )
        self._tag_of_word = {
            word: tag for word, tag in TAG_OF_WORD.items() if word not in tagger.lexicon
        }

    def tag(self, tokens: Iterable[str], tagset: str | None) -> TaggedSentence:
        sentence = self._prepare(tokens)
        tags = self.tagger.engine.tag(sentence.model_words, XPOS, self._tag_of_analysis)
        return self._finish(sentence, tags, tagset)

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], tagset: str | None
    ) -> list[TaggedSentence]:
        results = []
        prepared = map(self._prepare, sentences)
        threads = 1
        while batch := list(islice(prepared, BATCH_SIZE)):
            model_words = [sentence.model_words for sentence in batch]
            tags = self.tagger.engine.tag_batch(model_words, XPOS, self._tag_of_analysis, threads)
            for sentence, sentence_tags in zip(batch, tags, strict=True):
                results.append(self._finish(sentence, sentence_tags, tagset))
        return results

    def _prepare(self, tokens: Iterable[str]) -> _PreparedSentence:
        """Rewrite NLTK's tokens as the model expects them."""
        words = _as_list(tokens)
        try:
            text = "".join(words)  # Searching one string is faster than looking at each word.
        except TypeError:
            return _PreparedSentence(words, words)  # The engine says which token is not a string.
        model_words = words
        if "`" in text or "''" in text or "B-" in text:
            model_words = [UNESCAPED.get(word, word) for word in words]
        if "-" not in text:
            return _PreparedSentence(words, model_words)
        model_words, compounds = split_compounds(model_words, self._stays_whole)
        return _PreparedSentence(words, model_words, compounds)

    def _stays_whole(self, compound: str) -> bool:
        return self.tagger.knows(compound) or compound in self.tagger.lexicon

    def _finish(
        self, sentence: _PreparedSentence, tags: list[str], tagset: str | None
    ) -> TaggedSentence:
        """Turn the tags of the model's words into a pair for each of the user's words."""
        if sentence.compounds:
            join_compounds(sentence.model_words, sentence.compounds, tags)
        tagged = _native.with_tags(sentence.words, tags, self._tag_of_word)
        return _in_tagset(tagged, tagset, UNIVERSAL_TAG_OF_PENN_TAG)


class UposTagger:
    """Tags a language other than English with UPOS. It has the same methods as `PennTagger`."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def tag(self, tokens: Iterable[str], tagset: str | None) -> TaggedSentence:
        return self.tag_sents([tokens], tagset)[0]

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], tagset: str | None
    ) -> list[TaggedSentence]:
        batch = [_as_list(sentence) for sentence in sentences]
        results = []
        for words, tags in zip(batch, self._tagger.tag_batch(batch, "upos"), strict=True):
            tagged = list(zip(words, tags, strict=True))
            results.append(_in_tagset(tagged, tagset, UNIVERSAL_TAG_OF_UPOS))
        return results


def _as_list(tokens: Iterable[str]) -> list[str]:
    if isinstance(tokens, str):
        raise TypeError("tokens: expected a list of strings, got a string")
    return list(tokens)


def _in_tagset(
    tagged: TaggedSentence, tagset: str | None, universal: dict[str, str]
) -> TaggedSentence:
    """Convert the tags as NLTK's argument `tagset` asks."""
    if not tagset:
        return tagged
    if tagset == "universal":
        return [(word, universal.get(tag, "X")) for word, tag in tagged]
    # NLTK gives UNK for any tag set that it has no mapping to.
    return [(word, "UNK") for word, _ in tagged]
