"""Loading a model, and the `Tagger` class, which is a thin layer over the native engine."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from hinshi import _native
from hinshi.display import TaggedText
from hinshi.errors import HinshiError, ModelError
from hinshi.lexicon import Lexicon, WordLemmas, WordTags
from hinshi.model import Model, registry
from hinshi.parallel import check_threads
from hinshi.pipeline import Pipeline
from hinshi.tokens import TAGSETS, Effort, Tagset, Token

EFFORTS: tuple[Effort, ...] = ("accurate", "fast")
# Larger arguments are reduced to these, so that they fit the native module's integers.
MAX_THREADS = 1024
MAX_BEST_TAGS = 1 << 16


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    lexicon: WordTags | None = None,
    lemmas: WordLemmas | None = None,
    effort: Effort = "accurate",
) -> Tagger:
    """Load a model, and return a tagger for it.

    Args:
        path: A model file, or the name of an installed model, such as "de". The default is English.
        lexicon: Maps words to the UPOS or XPOS tags that they may get, as in `{"IL-6": "PROPN"}`.
            It may also be the path of a lexicon file.
        lemmas: Maps each word to its lemma, or to a lemma for each tag. In raw text, a word that is
            in `lexicon` or `lemmas` is always one token.
        effort: "accurate", or "fast" to skip the model's last stage.

    Raises:
        ModelError: The model is not installed, is damaged, or is too new.
    """
    return _load(registry.find(path), lexicon=lexicon, lemmas=lemmas, effort=effort)


def _load(
    location: registry.Location,
    *,
    lexicon: WordTags | None,
    lemmas: WordLemmas | None,
    effort: Effort,
) -> Tagger:
    try:
        model = Model.read(location.path, is_installed=location.name is not None)
        tagger = Tagger(model, lexicon=lexicon, effort=effort, lemmas=lemmas)
    except _native.ModelError as error:
        raise ModelError(f"{location.path}: the model is damaged: {error}") from None
    tagger.name = location.name
    return tagger


class _TagColumn(NamedTuple):
    """What the engine needs to give the tags of one tag set."""

    column: _native.Column
    tag_of_analysis: tuple[str, ...]


class Tagger:
    """A part-of-speech tagger. Create one with `hinshi.load`.

    A tagger can be shared between threads, used in a forked process, and pickled.

    Attributes:
        name: The name of an installed model, such as "en", or None if it was loaded by path.
        tagsets: Those of "upos", "xpos" and "feats" that the model has. The first is the default.
        effort: "accurate" or "fast".
        lexicon: The user's own words. `word in tagger.lexicon` tests for one.
        analyses: Every combination of UPOS, XPOS and features that the model can give.
    """

    def __init__(
        self,
        model: Model,
        lexicon: WordTags | None = None,
        effort: Effort = "accurate",
        lemmas: WordLemmas | None = None,
    ) -> None:
        if effort not in EFFORTS:
            raise HinshiError(f"effort must be 'accurate' or 'fast', not {effort!r}")
        self.model = model
        self.effort = effort
        self.name: str | None = None
        self.analyses = _native.analyses(model.tensors)
        self.lexicon = Lexicon(model, self.analyses, tags=lexicon, lemmas=lemmas)
        is_fast = effort == "fast"
        self.engine = _native.Engine(model.tensors, _kernel_index(), is_fast, self.lexicon.native)
        self.pipeline = Pipeline(model, self.engine)
        self._vocabulary = _native.KeyIndex(model.tensors, "vocabulary")
        model.check_all_tensors_read()

        self._columns = _tag_columns(self.analyses)
        self.tagsets = tuple(tagset for tagset in TAGSETS if tagset in self._columns)
        if not self.tagsets:
            raise _native.ModelError("it has no tags")
        self._columns[None] = self._columns[self.tagsets[0]]

    def tag(self, words: Iterable[str], tagset: Tagset | None = None) -> list[str]:
        """Return a tag for each word of one sentence.

        Args:
            words: The sentence's words, such as `["Dogs", "bark"]`. For a string, use `tag_text`.
            tagset: "upos", "xpos" or "feats". The default is UPOS, if the model has it.
        """
        # On a short sentence a method call is a noticeable cost, so try the dictionary first.
        column, tag_of_analysis = self._columns.get(tagset) or self._column(tagset)
        return self.engine.tag(words, column, tag_of_analysis)

    def tag_batch(
        self, sentences: Iterable[Iterable[str]], tagset: Tagset | None = None, threads: int = 1
    ) -> list[list[str]]:
        """Return a list of tags for each sentence. This is faster than `tag`, and releases the GIL.

        Args:
            sentences: A list of words for each sentence.
            tagset: As for `tag`.
            threads: The number of threads to use. It does not affect the result.
        """
        if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
            raise TypeError(
                f"expected a list of sentences such as [['Dogs', 'bark']], not "
                f"{type(sentences).__name__}; tag_text() takes raw text"
            )
        check_threads(threads)
        column, tag_of_analysis = self._column(tagset)
        return self.engine.tag_batch(sentences, column, tag_of_analysis, min(threads, MAX_THREADS))

    def tag_text(self, text: str, sentence_per_line: bool = False) -> TaggedText:
        """Split raw text into sentences and words, and tag them.

        Args:
            text: The text, of any length.
            sentence_per_line: Treat each line as exactly one sentence.

        Returns:
            A list of sentences. Each is a list of `Token`, with tags, lemmas and offsets.
        """
        return self.pipeline.tag_text(text, sentence_per_line)

    def tag_texts(
        self, texts: Iterable[str], threads: int = 1, sentence_per_line: bool = False
    ) -> list[TaggedText]:
        """Return the result of `tag_text` for each of many texts. This releases the GIL.

        Args:
            texts: The texts.
            threads: The number of threads to use. It does not affect the result.
            sentence_per_line: As for `tag_text`.
        """
        return self.pipeline.tag_texts(texts, threads, sentence_per_line)

    def tag_words(self, words: Iterable[str]) -> list[Token]:
        """Return a `Token`, with tags and a lemma, for each word of one tokenized sentence.

        The tokens' offsets refer to `" ".join(words)`.
        """
        return self.pipeline.tag_words(words)

    def best_tags(
        self, words: Iterable[str], k: int = 3, tagset: Tagset | None = None
    ) -> list[list[tuple[str, float]]]:
        """Return the most probable tags for each word of one sentence.

        Args:
            words: The sentence's words.
            k: The maximum number of tags for a word. Very improbable tags are left out.
            tagset: As for `tag`.

        Returns:
            For each word, a list of `(tag, probability)`, the most probable first.
        """
        if not hasattr(k, "__index__") or k < 1:
            raise HinshiError(f"k must be a whole number from 1 up, not {k!r}")
        column, tag_of_analysis = self._column(tagset)
        return self.engine.best_tags(words, column, tag_of_analysis, min(k, MAX_BEST_TAGS))

    def tags(self, tagset: Tagset | None = None) -> list[str]:
        """Return a sorted list of every tag that the model can give in a tag set."""
        return sorted(set(self._column(tagset).tag_of_analysis))

    def knows(self, word: str) -> bool:
        """Return whether the word occurs, exactly as written, in the model's training treebanks."""
        return _native.text_key(word) in self._vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        # An installed model is pickled by name. Its checksum is added so that a cache that is keyed
        # on the pickle notices an upgrade.
        model = (self.name, self.model.checksum) if self.name else self.model
        # As JSON, equal lexicons give equal bytes. Pickle would record which strings are shared.
        lexicon = json.dumps(self.lexicon.mappings(), sort_keys=True)
        return _unpickle, (model, lexicon, self.effort)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self.tags(name))} {name.upper()} tags" for name in self.tagsets)
        return f"<hinshi.Tagger with {sizes}>"

    def _column(self, tagset: Tagset | None) -> _TagColumn:
        name = tagset.lower() if isinstance(tagset, str) else tagset
        if name in self._columns:
            return self._columns[name]
        if name in TAGSETS:
            raise ModelError(f"the model has no {name} tags, only {' and '.join(self.tagsets)}")
        raise HinshiError(f"tagset must be 'upos', 'xpos' or 'feats', not {tagset!r}")


def _tag_columns(analyses: list[tuple[str, ...]]) -> dict[str | None, _TagColumn]:
    """Return a column for each tag set in which some analysis has a tag."""
    columns: dict[str | None, _TagColumn] = {}
    for index, tagset in enumerate(TAGSETS):
        tags = tuple(sys.intern(analysis[index]) for analysis in analyses)
        if any(tag != "_" for tag in tags):
            columns[tagset] = _TagColumn(_native.Column[tagset], tags)
    return columns


def _kernel_index() -> int:
    """Return the kernel that `HINSHI_KERNEL` names, or else the fastest that this CPU runs."""
    names = _native.kernel_names()
    wanted = os.environ.get("HINSHI_KERNEL") or names[0]
    if wanted not in names:
        raise HinshiError(f"HINSHI_KERNEL is {wanted!r}, but this CPU runs: {', '.join(names)}")
    return names.index(wanted)


def _unpickle(model: Model | tuple[str, int], lexicon: str, effort: Effort) -> Tagger:
    """Rebuild a pickled tagger. Saved pickles name this function, so it must not move."""
    tags, lemmas = json.loads(lexicon)
    if isinstance(model, Model):
        return Tagger(model, lexicon=tags, effort=effort, lemmas=lemmas)
    name, checksum = model
    tagger = _load(registry.find_installed(name), lexicon=tags, lemmas=lemmas, effort=effort)
    if tagger.model.checksum != checksum:
        warnings.warn(f"this tagger was pickled with another release of {name!r}", stacklevel=2)
    return tagger
