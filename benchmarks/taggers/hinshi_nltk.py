"""hinshi's replacement for NLTK's `pos_tag_sents`."""

from __future__ import annotations

import hinshi
import hinshi.nltk
from benchmarks.taggers import Sentences, TaggerWrapper


class Tagger(TaggerWrapper):
    def __init__(self, model: str | None) -> None:
        hinshi.nltk.use(hinshi.load(model))

    def tag_batch(self, batch: Sentences) -> list[list[tuple[str, str]]]:
        return hinshi.nltk.pos_tag_sents(batch)

    def tag_names(self, tagged_sentence: list[tuple[str, str]]) -> list[str]:
        return [tag for _, tag in tagged_sentence]
