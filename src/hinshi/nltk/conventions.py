"""From the English Web Treebank's tokens and tags to NLTK's, which are the Penn Treebank's."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from hinshi import _native
from hinshi.nltk.compounds import Spans, join_compounds, split_compounds
from hinshi.tagger import Tagger

TaggedSentence = list[tuple[str, str]]

BATCH_SIZE = 200
XPOS = _native.Column.xpos


def _inverted(groups: dict[str, str]) -> dict[str, str]:
    """From {"a": "x y"} to {"x": "a", "y": "a"}."""
    return {member: name for name, members in groups.items() for member in members.split()}


# How `word_tokenize` and the Penn Treebank write quotes and brackets.
UNESCAPED = _inverted({'"': "`` ''", "'": "`", "(": "-LRB- -LSB- -LCB-", ")": "-RRB- -RSB- -RCB-"})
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
PENN_TAG_OF_EWT_TAG = _inverted(
    {"(": "-LRB-", ")": "-RRB-", ":": "HYPH ,", "NN": "ADD GW", "JJ": "AFX", "SYM": "NFP"}
)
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
    if "xpos" not in tagger.tagsets:
        return False
    return {"DT", "NN", "NNS", "VBZ", "VBD"}.issubset(tagger.tags("xpos"))


class PennTagger:
    """Tags as NLTK does. For speed, an ordinary sentence runs no Python code for each token."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self._tag_of_analysis = tuple(
            PENN_TAG_OF_EWT_TAG.get(xpos, xpos) for _, xpos, *_ in tagger.analyses
        )
        self._tag_of_word = {
            word: tag for word, tag in TAG_OF_WORD.items() if word not in tagger.lexicon
        }

    def tag(self, tokens: Iterable[str], tagset: str | None) -> TaggedSentence:
        words, parts, spans = self._prepare(tokens)
        tags = self.tagger.engine.tag(parts, XPOS, self._tag_of_analysis)
        return self._finish(words, parts, spans, tags, tagset)

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], tagset: str | None
    ) -> list[TaggedSentence]:
        results = []
        prepared = map(self._prepare, sentences)
        while batch := list(islice(prepared, BATCH_SIZE)):
            model_words = [parts for _, parts, _ in batch]
            tags = self.tagger.engine.tag_batch(model_words, XPOS, self._tag_of_analysis, 1)
            results += [
                self._finish(words, parts, spans, sentence_tags, tagset)
                for (words, parts, spans), sentence_tags in zip(batch, tags, strict=True)
            ]
        return results

    def _prepare(self, tokens: Iterable[str]) -> tuple[list[str], list[str], Spans]:
        """The user's words, the model's words, and the spans of those that are one compound."""
        words = _as_list(tokens)
        try:
            text = "".join(words)
        except TypeError:
            return words, words, ()  # The engine reports which token is not a string.
        unescaped = words
        if "`" in text or "''" in text or "B-" in text:
            unescaped = list(map(UNESCAPED.get, words, words))
        if "-" in text:
            return words, *split_compounds(unescaped, self._is_whole)
        return words, unescaped, ()

    def _is_whole(self, compound: str) -> bool:
        return self.tagger.knows(compound) or compound in self.tagger.lexicon

    def _finish(
        self, words: list[str], parts: list[str], spans: Spans, tags: list[str], tagset: str | None
    ) -> TaggedSentence:
        if spans:
            join_compounds(parts, spans, tags)
        tagged = _native.with_tags(words, tags, self._tag_of_word)
        return _in_tagset(tagged, tagset, UNIVERSAL_TAG_OF_PENN_TAG)


class UposTagger:
    """The same for a language other than English."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def tag(self, tokens: Iterable[str], tagset: str | None) -> TaggedSentence:
        return self.tag_sents([tokens], tagset)[0]

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], tagset: str | None
    ) -> list[TaggedSentence]:
        batch = list(map(_as_list, sentences))
        return [
            _in_tagset(list(zip(words, tags, strict=True)), tagset, UNIVERSAL_TAG_OF_UPOS)
            for words, tags in zip(batch, self._tagger.tag_batch(batch, "upos"), strict=True)
        ]


def _as_list(tokens: Iterable[str]) -> list[str]:
    if isinstance(tokens, str):
        raise TypeError("tokens: expected a list of strings, got a string")
    return list(tokens)


def _in_tagset(
    tagged: TaggedSentence, tagset: str | None, universal: dict[str, str]
) -> TaggedSentence:
    if not tagset:
        return tagged
    if tagset == "universal":
        return [(word, universal.get(tag, "X")) for word, tag in tagged]
    # NLTK gives UNK for any tag set that it has no mapping to.
    return [(word, "UNK") for word, _ in tagged]
