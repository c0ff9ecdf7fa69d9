"""MeCab, the usual tool for Japanese, through fugashi and with the dictionary unidic-lite."""

from __future__ import annotations

import fugashi

from benchmarks.taggers import TaggerWrapper

# UniDic describes a word with 26 features. The first five are its part of speech and its type of
# conjugation, which together make the treebank's XPOS.
XPOS_FEATURES = 5
LEMMA_INDEX = 10  # the base form as it is written; an unknown word lacks it

MecabToken = tuple[str, list[str]]  # a form and its features


class Tagger(TaggerWrapper):
    def __init__(self) -> None:
        self.tagger = fugashi.Tagger()

    def tag_texts(self, texts: list[str]) -> list[list[MecabToken]]:
        # Split off only the features that are needed. fugashi's `feature` would parse them all.
        needed = LEMMA_INDEX + 1
        return [
            [(word.surface, word.feature_raw.split(",", needed)) for word in self.tagger(text)]
            for text in texts
        ]

    def fields(self, token: MecabToken) -> dict[str, str]:
        form, features = token
        xpos = "-".join(feature for feature in features[:XPOS_FEATURES] if feature != "*")
        lemma = features[LEMMA_INDEX] if len(features) > LEMMA_INDEX else form
        return {"form": form, "xpos": xpos, "lemma": lemma}
