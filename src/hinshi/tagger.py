"""The tagger: a thin class over the native engine."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from hinshi import _native
from hinshi.display import TaggedText
from hinshi.errors import HinshiError, ModelError
from hinshi.lexicon import Lexicon, WordLemmas, WordTags
from hinshi.model import Model, registry
from hinshi.parallel import check_threads
from hinshi.pipeline import Pipeline
from hinshi.tokens import TAGSETS, Effort, Tagset, Token

EFFORTS: tuple[Effort, ...] = ("accurate", "fast")


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    lexicon: WordTags | None = None,
    lemmas: WordLemmas | None = None,
    effort: Effort = "accurate",
) -> Tagger:
    """The tagger in a model file, or in an installed model such as "de". The default is English.

    `lexicon` maps words to the UPOS or XPOS tags that they may get, or is a file that does.
    `lemmas` maps words to their lemmas. In raw text, each word of either is one token.
    `effort` is "accurate", or "fast" to skip the sentence stage.
    """
    return _load(registry.find(path), lexicon, lemmas, effort)


def _load(
    location: registry.Location, lexicon: WordTags | None, lemmas: WordLemmas | None, effort: Effort
) -> Tagger:
    try:
        model = Model.read(location.path, is_installed=location.name is not None)
        tagger = Tagger(model, lexicon, effort, lemmas)
    except _native.ModelError as error:
        raise ModelError(f"{location.path}: the model is damaged: {error}") from None
    tagger.name = location.name
    return tagger


class Tagger:
    """Safe to share between threads, to fork and to pickle. Make one with `hinshi.load`."""

    def __init__(
        self,
        model: Model,
        lexicon: WordTags | None = None,
        effort: Effort = "accurate",
        lemmas: WordLemmas | None = None,
    ) -> None:
        if effort not in EFFORTS:
            raise HinshiError(f"effort must be 'accurate' or 'fast', not {effort!r}")
        self.model, self.effort = model, effort
        self.name: str | None = None  # Of an installed model, if it was loaded by name.
        # The engine gives each word a number in this list, of a tag for each of `TAGSETS`.
        self.analyses = _native.analyses(model.tensors)
        self.lexicon = Lexicon(model.tensors, self.analyses, lexicon, lemmas)
        self.engine = _native.Engine(
            model.tensors, _kernel(), effort == "fast", self.lexicon.native
        )
        self._vocabulary = _native.KeyIndex(model.tensors, "vocabulary")
        self.pipeline = Pipeline(model, self.engine)
        model.check_all_tensors_read()
        # For each tag set, the tag of each analysis. The first is the default.
        self._names: dict[str | None, tuple[_native.Column, tuple[str, ...]]] = {
            tagset: (_native.Column[tagset], tuple(map(sys.intern, names)))
            for tagset, names in zip(TAGSETS, zip(*self.analyses, strict=True), strict=True)
            if set(names) != {"_"}
        }
        self.tagsets = tuple(tagset for tagset in TAGSETS if tagset in self._names)
        if not self.tagsets:
            raise _native.ModelError("it has no tags")
        self._names[None] = self._names[self.tagsets[0]]

    def tag(self, words: Iterable[str], tagset: Tagset | None = None) -> list[str]:
        """A tag for each word. `tagset` is "upos" (the default), "xpos" or "feats"."""
        column, names = self._names.get(tagset) or self._names_of(tagset)
        return self.engine.tag(words, column, names)

    def tag_batch(
        self, sentences: Iterable[Iterable[str]], tagset: Tagset | None = None, threads: int = 1
    ) -> list[list[str]]:
        """A list of tags for each sentence. Other Python threads run meanwhile."""
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise TypeError(
                f"expected a list of sentences such as [['Dogs', 'bark']], not "
                f"{type(sentences).__name__}; tag_text() takes raw text"
            )
        check_threads(threads)
        return self.engine.tag_batch(sentences, *self._names_of(tagset), min(threads, 1024))

    def tag_text(self, text: str, sentence_per_line: bool = False) -> TaggedText:
        """Cut raw text into sentences of tokens, with tags, lemmas, confidences and offsets."""
        return self.pipeline.tag_text(text, sentence_per_line)

    def tag_texts(
        self, texts: Iterable[str], threads: int = 1, sentence_per_line: bool = False
    ) -> list[TaggedText]:
        """What `tag_text` gives, for each of many texts. Other Python threads run meanwhile."""
        return self.pipeline.tag_texts(texts, threads, sentence_per_line)

    def tag_words(self, words: Iterable[str]) -> list[Token]:
        """A token, with its lemma, for each word of one sentence that is cut already."""
        return self.pipeline.tag_words(words)

    def best_tags(
        self, words: Iterable[str], k: int = 3, tagset: Tagset | None = None
    ) -> list[list[tuple[str, float]]]:
        """For each word, up to `k` tags with their probabilities, the likeliest first."""
        if not hasattr(k, "__index__") or k < 1:
            raise HinshiError(f"k must be a whole number from 1 up, not {k!r}")
        return self.engine.best_tags(words, *self._names_of(tagset), min(k, 1 << 16))

    def tags(self, tagset: Tagset | None = None) -> list[str]:
        """Every tag that the model can give."""
        return sorted(set(self._names_of(tagset)[1]))

    def knows(self, word: str) -> bool:
        """Whether the model's treebanks hold `word`, exactly as written."""
        return _native.text_key(word) in self._vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        # With the checksum, a cache that is keyed on the pickle sees a model's upgrade.
        model = (self.name, self.model.checksum) if self.name else self.model
        # As text, since pickle would note which of the lexicon's equal strings are one object.
        return _unpickle, (model, json.dumps(self.lexicon.mappings(), sort_keys=True), self.effort)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self.tags(name))} {name.upper()} tags" for name in self.tagsets)
        return f"<hinshi.Tagger with {sizes}>"

    def _names_of(self, tagset: Tagset | None) -> tuple[_native.Column, tuple[str, ...]]:
        name = tagset.lower() if isinstance(tagset, str) else tagset
        if name in self._names:
            return self._names[name]
        if name in TAGSETS:
            raise ModelError(f"the model has no {name} tags, only {' and '.join(self.tagsets)}")
        raise HinshiError(f"tagset must be 'upos', 'xpos' or 'feats', not {tagset!r}")


def _unpickle(model: Model | tuple[str, int], lexicon: str, effort: Effort) -> Tagger:
    tags, lemmas = json.loads(lexicon)
    if isinstance(model, Model):
        return Tagger(model, tags, effort, lemmas)
    name, checksum = model
    tagger = _load(registry.find_installed(name), tags, lemmas, effort)
    if tagger.model.checksum != checksum:
        warnings.warn(f"this tagger was pickled with another release of {name!r}", stacklevel=2)
    return tagger


def _kernel() -> int:
    names = _native.kernel_names()
    wanted = os.environ.get("HINSHI_KERNEL") or names[0]
    if wanted not in names:
        raise HinshiError(f"HINSHI_KERNEL is {wanted!r}, but this CPU runs: {', '.join(names)}")
    return names.index(wanted)
