"""NLTK's averaged perceptron, loaded once rather than for each call of `pos_tag`."""

from __future__ import annotations

from pathlib import Path

import nltk

from benchmarks.taggers import Base


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        nltk.data.path.insert(0, str(Path(model).parents[1]))  # The model is in taggers/.
        self.model = nltk.tag.PerceptronTagger()

    def tag(self, words: list[str]) -> object:
        return self.model.tag(words)

    def tag_names(self, tagged: list[tuple[str, str]]) -> list[str]:
        return [tag for _, tag in tagged]
