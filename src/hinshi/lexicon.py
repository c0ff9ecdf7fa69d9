"""A user's own words: the tags that each may get, and their lemmas.

The entries are stored in the native module, where a million take little memory. It refers to a set
of allowed tags by a number, which is called a constraint.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.model import Model

WordTags = Mapping[str, str | Iterable[str]] | Collection[str] | str | os.PathLike[str]
WordLemmas = Mapping[str, str | Mapping[str, str]]
Tags = tuple[str, ...]

UNCONSTRAINED = 0  # The constraint that allows any tag.
NO_LEMMA = ""


class Lexicon:
    """The words that were given to `hinshi.load` as `lexicon` and `lemmas`.

    `word in lexicon` tests for an entry, and an empty lexicon is false.
    """

    def __init__(
        self,
        model: Model,
        analyses: Sequence[Sequence[str]],
        tags: WordTags | None = None,
        lemmas: WordLemmas | None = None,
    ) -> None:
        pairs = [(upos, xpos) for upos, xpos, _feats in analyses]
        self._model_tags = {tag for pair in pairs for tag in pair} - {"_"}
        self._tags_of_constraint: list[Tags] = [()]
        # The keys are tags as the user wrote them, so that each spelling is checked only once.
        # Loops over many entries look here first, which is faster than calling `_constraint`.
        self._constraint_of_tags: dict[str | Tags, int] = {}
        self._tag_table = _native.EntryTable()
        self._lemma_table = _native.EntryTable()
        # In text without spaces, even an entry with no tag is useful: it says where a word ends.
        self._allows_bare_words = model.is_unspaced
        if self._allows_bare_words:
            self._constraint_of_tags[()] = UNCONSTRAINED

        if isinstance(tags, str | os.PathLike):
            self._add_file(tags)
        elif self._allows_bare_words and isinstance(tags, list | tuple | set | frozenset):
            self._add_tags(dict.fromkeys(tags, ()))
        elif tags is not None:
            self._add_tags(tags)
        if lemmas is not None:
            self._add_lemmas(lemmas)
        self._has_entries = len(self._tag_table) > 0 or len(self._lemma_table) > 0

        proper_nouns = self._proper_noun_constraint()
        tag_sets = self._tags_of_constraint[1:]  # The first one is `UNCONSTRAINED`.
        allowed = [_allowed_analyses(tag_set, pairs) for tag_set in tag_sets]
        self.native = _native.Lexicon(
            len(analyses), allowed, self._tag_table, self._lemma_table, proper_nouns, model.tensors
        )

    def __bool__(self) -> bool:
        return self._has_entries

    def __contains__(self, word: str) -> bool:
        return word in self.native

    def mappings(self) -> tuple[dict[str, Tags], dict[str, dict[str, str]]]:
        """Return the `lexicon` and `lemmas` with which `hinshi.load` rebuilds this lexicon."""
        tags = {
            word: self._tags_of_constraint[constraint] for word, constraint, _ in self.native.tags()
        }
        lemmas: dict[str, dict[str, str]] = {}
        for word, constraint, lemma in self.native.lemmas():
            joined_tags = " ".join(self._tags_of_constraint[constraint])
            lemmas.setdefault(word, {})[joined_tags] = lemma
        return tags, lemmas

    def _add_tags(self, lexicon: Any) -> None:
        try:
            for word, tags in lexicon.items():
                key = tags if isinstance(tags, str) else tuple(tags)
                constraint = self._constraint_of_tags.get(key) or self._constraint(word, key)
                self._tag_table.add(word, constraint, NO_LEMMA)
        except (AttributeError, TypeError):
            raise TypeError(
                "a lexicon must be a file, or map each word to its tags, as in {'Rust': ['PROPN']}"
            ) from None

    def _add_lemmas(self, lemmas: WordLemmas) -> None:
        try:
            for word, value in lemmas.items():
                if isinstance(value, str):
                    self._add_lemma(word, (), value)
                    continue
                for tags, lemma in value.items():
                    self._add_lemma(word, tuple(tags.split()), lemma)
        except (AttributeError, TypeError):
            raise TypeError(
                "lemmas must map each word to its lemma, as in {'data': 'data'}, or to one for "
                "each tag, as in {'leaves': {'NOUN': 'leaf'}}"
            ) from None

    def _add_lemma(self, word: str, tags: Tags, lemma: str) -> None:
        """Give the word a lemma for these tags, or for any tag if there are none."""
        if not lemma.strip() or "\t" in lemma or lemma.splitlines() != [lemma]:
            raise HinshiError(f"the lemma of {word!r} must be one line without tabs, not {lemma!r}")
        constraint = self._constraint(word, tags) if tags else UNCONSTRAINED
        self._lemma_table.add(word, constraint, lemma)

    def _add_file(self, path: str | os.PathLike[str]) -> None:
        from hinshi.io.lexicons import read_lexicon

        for word, tags, lemma in read_lexicon(path, self._model_tags, self._allows_bare_words):
            constraint = UNCONSTRAINED
            if tags:
                constraint = self._constraint_of_tags.get(tags) or self._constraint(word, tags)
            if lemma:
                self._lemma_table.add(word, constraint, lemma)
                if not tags:
                    continue
            previous = self._tag_table.add(word, constraint, NO_LEMMA)
            if previous != UNCONSTRAINED:  # A word gets the tags of all its lines.
                all_tags = self._tags_of_constraint[previous] + tags
                self._tag_table.add(word, self._constraint(word, all_tags), NO_LEMMA)

    def _proper_noun_constraint(self) -> int:
        """Return the constraint for proper nouns, which do not take a lower-case entry's lemma."""
        tags = self._model_tags & {"PROPN"}
        if not tags:
            tags = self._model_tags & {"NNP", "NNPS"}
        return self._constraint("", tuple(tags)) if tags else UNCONSTRAINED

    def _constraint(self, word: str, tags: str | Tags) -> int:
        """Return the constraint for a tag or a tuple of tags. `word` is only for error messages."""
        if tags in self._constraint_of_tags:
            return self._constraint_of_tags[tags]
        sorted_tags = (tags,) if isinstance(tags, str) else tuple(sorted(set(tags)))
        self._check_tags(word, sorted_tags)
        if sorted_tags not in self._constraint_of_tags:
            self._constraint_of_tags[sorted_tags] = len(self._tags_of_constraint)
            self._tags_of_constraint.append(sorted_tags)
        constraint = self._constraint_of_tags[sorted_tags]
        self._constraint_of_tags[tags] = constraint
        return constraint

    def _check_tags(self, word: str, tags: Tags) -> None:
        unknown = [tag for tag in tags if tag not in self._model_tags]
        if unknown or not tags:
            given = f"the tag {unknown[0]!r}" if unknown else "no tag"
            known = " ".join(sorted(self._model_tags))
            raise HinshiError(f"the lexicon gives {word!r} {given}; the model has {known}")


def _allowed_analyses(tags: Tags, pairs: Sequence[tuple[str, str]]) -> list[int]:
    """Return the indices of the analyses that the tags allow, given each one's (UPOS, XPOS).

    A tag alone allows every analysis that has it. A UPOS and an XPOS tag that occur together allow
    only that pair: VERB with VBG allows neither VERB/VBD nor AUX/VBG.
    """
    upos_tags = {upos for upos, _ in pairs}
    # A tag that is in both tag sets, such as SYM, counts as UPOS.
    xpos_tags = set(tags) - upos_tags
    allowed = {(upos, xpos) for upos, xpos in pairs if upos in tags and xpos in tags}
    paired_tags: set[str] = set()
    for upos, xpos in allowed:
        if upos != xpos:
            paired_tags.update((upos, xpos))
    for upos, xpos in pairs:
        if (upos in tags or xpos in xpos_tags) and paired_tags.isdisjoint((upos, xpos)):
            allowed.add((upos, xpos))
    return [index for index, pair in enumerate(pairs) if pair in allowed]
