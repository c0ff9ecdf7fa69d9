"""The tagger: a thin class over the native engine."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from hinshi import _native
from hinshi.errors import HinshiError, ModelError
from hinshi.lexicon import Lexicon, constraints, tidy
from hinshi.model import BUNDLED_PATH, Model

if TYPE_CHECKING:
    from hinshi.pipeline import Pipeline
    from hinshi.tokens import Token

TAGSETS = ("upos", "xpos")


def load(path: str | os.PathLike[str] | None = None, *, lexicon: Lexicon | None = None) -> Tagger:
    """The bundled English tagger, or the one in the model file at `path`.

    `lexicon` maps words, exactly as written, to the UPOS or XPOS tags that they may get.
    """
    source = BUNDLED_PATH if path is None else path
    try:
        tagger = Tagger(Model.read(source), lexicon)
    except _native.ModelError as error:
        raise ModelError(f"{source}: the model is damaged: {error}") from None
    tagger._bundled_checksum = tagger.model.checksum if path is None else None
    return tagger


class Tagger:
    """Safe to share between threads, to fork and to pickle. Make one with `hinshi.load`."""

    def __init__(self, model: Model, lexicon: Lexicon | None = None) -> None:
        self.model = model
        self._bundled_checksum: int | None = None
        self._lexicon = tidy({} if lexicon is None else lexicon)
        pairs = _native.tag_pairs(model.tensors)
        self.engine = _native.Engine(model.tensors, _kernel(), *constraints(self._lexicon, pairs))
        self._vocabulary = _native.KeyIndex(model.tensors, "vocabulary")
        self._pipeline: Pipeline | None = None
        # For each tag set, the tag of each pair. The first is the default.
        self._names: dict[str | None, tuple[str, ...]] = {
            tagset: tuple(map(sys.intern, names))
            for tagset, names in zip(TAGSETS, zip(*pairs, strict=True), strict=True)
            if set(names) != {"_"}
        }
        self.tagsets = tuple(tagset for tagset in TAGSETS if tagset in self._names)
        if not self.tagsets:
            raise _native.ModelError("it has no tags")
        self._names[None] = self._names[self.tagsets[0]]

    def tag(self, words: Iterable[str], tagset: str | None = None) -> list[str]:
        """A tag for each word. `tagset` is "upos" (the default, if the model has it) or "xpos"."""
        return self.engine.tag(words, self._names.get(tagset) or self._names_of(tagset))

    def tag_batch(
        self, sentences: Iterable[Iterable[str]], tagset: str | None = None, threads: int = 1
    ) -> list[list[str]]:
        """A list of tags for each sentence. Other Python threads run meanwhile."""
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise TypeError(
                f"expected a list of sentences such as [['Dogs', 'bark']], not "
                f"{type(sentences).__name__}; tag_text() takes raw text"
            )
        if not hasattr(threads, "__index__") or threads < 1:
            raise HinshiError(f"threads must be a whole number from 1 up, not {threads!r}")
        return self.engine.tag_batch(sentences, self._names_of(tagset), min(threads, 1024))

    def tag_text(self, text: str, sentence_per_line: bool = False) -> list[list[Token]]:
        """Cut raw text into sentences of tokens, with tags, lemmas, confidences and offsets."""
        return self.pipeline.tag_text(text, sentence_per_line)

    def best_tags(
        self, words: Iterable[str], k: int = 3, tagset: str | None = None
    ) -> list[list[tuple[str, float]]]:
        """For each word, up to `k` tags with their probabilities, the likeliest first."""
        if not hasattr(k, "__index__") or k < 1:
            raise HinshiError(f"k must be a whole number from 1 up, not {k!r}")
        names = self._names_of(tagset)
        results = []
        for likely in self.engine.likely_pairs(words):
            shares: dict[str, float] = {}
            for pair, probability in likely:
                shares[names[pair]] = min(shares.get(names[pair], 0.0) + probability, 1.0)
            results.append(sorted(shares.items(), key=lambda share: -share[1])[:k])
        return results

    def tags(self, tagset: str | None = None) -> list[str]:
        """Every tag that the model can give."""
        return sorted(set(self._names_of(tagset)))

    def knows(self, word: str) -> bool:
        """Whether the model's treebanks hold `word`, exactly as written."""
        return _native.text_key(word) in self._vocabulary

    @property
    def pipeline(self) -> Pipeline:
        """The tokeniser and lemmatiser around the engine, loaded on first use."""
        if self._pipeline is None:
            from hinshi.pipeline import Pipeline

            self._pipeline = Pipeline(self.model, self.engine)
        return self._pipeline

    def __reduce__(self) -> tuple[Any, ...]:
        # As text, since pickle would note which of the lexicon's equal strings are one object.
        model = self.model if self._bundled_checksum is None else self._bundled_checksum
        return _unpickle, (model, json.dumps(self._lexicon))

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self.tags(name))} {name.upper()} tags" for name in self.tagsets)
        return f"<hinshi.Tagger with {sizes}>"

    def _names_of(self, tagset: str | None) -> tuple[str, ...]:
        name = tagset.lower() if isinstance(tagset, str) else tagset
        if name in self._names:
            return self._names[name]
        if name in TAGSETS:
            raise ModelError(f"the model has no {name} tags, only {self.tagsets[0]}")
        raise HinshiError(f"tagset must be 'upos' or 'xpos', not {tagset!r}")


def _unpickle(model: Model | int, lexicon: str) -> Tagger:
    """The bundled model goes as its checksum, so that a cache keyed on the pickle sees upgrades."""
    if isinstance(model, Model):
        return Tagger(model, json.loads(lexicon))
    tagger = load(lexicon=json.loads(lexicon))
    if tagger.model.checksum != model:
        warnings.warn("this tagger was pickled with another release's English model", stacklevel=2)
    return tagger


def _kernel() -> int:
    names = _native.kernel_names()
    wanted = os.environ.get("HINSHI_KERNEL") or names[0]
    if wanted not in names:
        raise HinshiError(f"HINSHI_KERNEL is {wanted!r}, but this CPU runs: {', '.join(names)}")
    return names.index(wanted)
