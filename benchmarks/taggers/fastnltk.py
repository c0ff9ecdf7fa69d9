"""fastnltk: NLTK's averaged perceptron and its model, run in Rust."""

from __future__ import annotations

from pathlib import Path

import nltk
from fastnltk import pos_tag, pos_tag_sents

from benchmarks.taggers import Base, Sentences


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        nltk.data.path.insert(0, str(Path(model).parents[1]))  # The model is in taggers/.

    def tag(self, words: list[str]) -> object:
        return pos_tag(words)

    def tag_batch(self, batch: Sentences) -> object:
        return pos_tag_sents(batch)

    def tag_names(self, tagged: list[tuple[str, str]]) -> list[str]:
        return [tag for _, tag in tagged]
