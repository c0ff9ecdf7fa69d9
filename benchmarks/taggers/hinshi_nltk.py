"""hinshi's replacement for NLTK's `pos_tag_sents`."""

from __future__ import annotations

from benchmarks.taggers import Base, Sentences
from hinshi.nltk import pos_tag_sents


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        """The replacement has NLTK's signature, so it takes no model."""

    def tag_batch(self, batch: Sentences) -> object:
        return pos_tag_sents(batch)

    def tag_names(self, tagged: list[tuple[str, str]]) -> list[str]:
        return [tag for _, tag in tagged]
