"""hinshi on an Arrow column, with the bundled model."""

from __future__ import annotations

import pyarrow as pa

from benchmarks.taggers import Base, Sentences
from hinshi.arrow import tag_array


class Tagger(Base):
    def __init__(self, model: str, tagset: str) -> None:
        """`tag_array` is measured with its defaults."""

    def make_batch(self, sentences: Sentences) -> pa.Array:
        return pa.array(sentences, pa.list_(pa.string()))

    def tag_batch(self, batch: pa.Array) -> object:
        return tag_array(batch)


class StringTagger(Tagger):
    """The same words in a column of strings, so that they are tokenised too."""

    def make_batch(self, sentences: Sentences) -> pa.Array:
        return pa.array([" ".join(words) for words in sentences], pa.string())
