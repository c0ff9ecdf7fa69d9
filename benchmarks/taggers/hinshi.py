"""hinshi's Python interface."""

from __future__ import annotations

import hinshi
from benchmarks.taggers import Base, Sentences


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        self.tagger, self.tagset = hinshi.load(model or None), tagset

    def tag(self, words: list[str]) -> list[str]:
        return self.tagger.tag(words, tagset=self.tagset)

    def tag_batch(self, batch: Sentences) -> Sentences:
        return self.tagger.tag_batch(batch, tagset=self.tagset, threads=1)

    def tag_texts(self, texts: list[str]) -> object:
        return self.tagger.tag_texts(texts)


class FastTagger(Tagger):
    def __init__(self, model: str, tagset: str) -> None:
        self.tagger, self.tagset = hinshi.load(model or None, effort="fast"), tagset
