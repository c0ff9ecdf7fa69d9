"""A user's own words: the tags that each may get, and their lemmas."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from hinshi import _native
from hinshi.errors import HinshiError

WordTags = Mapping[str, "str | Iterable[str]"] | Collection[str] | str | os.PathLike[str]
WordLemmas = Mapping[str, "str | Mapping[str, str]"]
Tags = tuple[str, ...]

UNCONSTRAINED = 0


class Lexicon:
    """The entries are kept natively, where a million take little room.

    A constraint is the number of a set of tags.
    """

    def __init__(
        self,
        model: _native.Tensors,
        analyses: Sequence[Sequence[str]],
        tags: WordTags | None = None,
        lemmas: WordLemmas | None = None,
    ) -> None:
        self._pairs = [(upos, xpos) for upos, xpos, *_ in analyses]
        self._known = {tag for pair in self._pairs for tag in pair} - {"_"}
        self._tag_sets: list[Tags] = [()]
        self._constraints: dict[str | Tags, int] = {}
        self._tags, self._lemmas = _native.EntryTable(), _native.EntryTable()
        # Without spaces, an entry is useful with no tag, since it says where a word ends.
        self._takes_bare_words = "text.gap_weights" in model
        if self._takes_bare_words:
            self._constraints[()] = UNCONSTRAINED
        if isinstance(tags, str | os.PathLike):
            self._add_file(tags)
        elif self._takes_bare_words and isinstance(tags, list | tuple | set | frozenset):
            self._add_tags(dict.fromkeys(tags, ()))
        elif tags is not None:
            self._add_tags(tags)
        if lemmas is not None:
            self._add_lemmas(lemmas)
        self._has_entries = bool(len(self._tags) or len(self._lemmas))
        name_tags = self._known & {"PROPN"} or self._known & {"NNP", "NNPS"}
        names = self._constraint("", name_tags) if name_tags else UNCONSTRAINED
        allowed = [_allowed_analyses(tags, self._pairs) for tags in self._tag_sets[1:]]
        self.native = _native.Lexicon(
            len(analyses), allowed, self._tags, self._lemmas, names, model
        )

    def __bool__(self) -> bool:
        return self._has_entries

    def __contains__(self, word: str) -> bool:
        return word in self.native

    def mappings(self) -> tuple[dict[str, Tags], dict[str, dict[str, str]]]:
        """The tags and lemmas that make this lexicon again."""
        tags = {word: self._tag_sets[constraint] for word, constraint, _ in self.native.tags()}
        lemmas: dict[str, dict[str, str]] = {}
        for word, constraint, lemma in self.native.lemmas():
            lemmas.setdefault(word, {})[" ".join(self._tag_sets[constraint])] = lemma
        return tags, lemmas

    def _add_tags(self, lexicon: Any) -> None:
        add, constraints = self._tags.add, self._constraints
        try:
            for word, tags in lexicon.items():
                key = tags if isinstance(tags, str) else tuple(tags)
                add(word, constraints.get(key) or self._constraint(word, key), "")
        except (AttributeError, TypeError):
            raise TypeError(
                "a lexicon must be a file, or map each word to its tags, as in {'Rust': ['PROPN']}"
            ) from None

    def _add_lemmas(self, lemmas: WordLemmas) -> None:
        try:
            for word, given in lemmas.items():
                for tags, lemma in [("", given)] if isinstance(given, str) else given.items():
                    if not lemma.strip() or "\t" in lemma or lemma.splitlines() != [lemma]:
                        raise HinshiError(
                            f"the lemma of {word!r} must be one line without tabs, not {lemma!r}"
                        )
                    key = tuple(tags.split())
                    self._lemmas.add(
                        word, self._constraint(word, key) if key else UNCONSTRAINED, lemma
                    )
        except (AttributeError, TypeError):
            raise TypeError(
                "lemmas must map each word to its lemma, as in {'data': 'data'}, or to one for "
                "each tag, as in {'leaves': {'NOUN': 'leaf'}}"
            ) from None

    def _add_file(self, path: str | os.PathLike[str]) -> None:
        from hinshi.io.lexicons import read_lexicon

        add, add_lemma, constraints = self._tags.add, self._lemmas.add, self._constraints
        for word, tags, lemma in read_lexicon(path, self._known, self._takes_bare_words):
            constraint = UNCONSTRAINED
            if tags:
                constraint = constraints.get(tags) or self._constraint(word, tags)
                if earlier := add(word, constraint, ""):  # The lines of one word add up.
                    add(word, self._constraint(word, self._tag_sets[earlier] + tags), "")
            elif not lemma and (earlier := add(word, UNCONSTRAINED, "")):
                add(word, earlier, "")  # A bare word takes no tags away.
            if lemma:
                add_lemma(word, constraint, lemma)

    def _constraint(self, word: str, tags: str | Iterable[str]) -> int:
        key = tags if isinstance(tags, str) else tuple(tags)
        if key not in self._constraints:
            tag_set = (key,) if isinstance(key, str) else tuple(sorted(set(key)))
            if not tag_set or not self._known.issuperset(tag_set):
                fault = f"the tag {min(set(tag_set) - self._known)!r}" if tag_set else "no tag"
                known = " ".join(sorted(self._known))
                raise HinshiError(f"the lexicon gives {word!r} {fault}; the model has {known}")
            if tag_set not in self._constraints:
                self._constraints[tag_set] = len(self._tag_sets)
                self._tag_sets.append(tag_set)
            self._constraints[key] = self._constraints[tag_set]
        return self._constraints[key]


def _allowed_analyses(tags: Tags, pairs: Sequence[tuple[str, str]]) -> list[int]:
    """A tag allows every analysis that has it; one that both columns use (SYM) counts as UPOS."""
    upos_tags = {upos for upos, _ in pairs}
    matches = {
        (upos, xpos)
        for upos, xpos in pairs
        if upos in tags or (xpos in tags and xpos not in upos_tags)
    }
    # Tags of both columns that go together narrow each other: VERB with VBG is that pair alone.
    exact = {pair for pair in matches if set(pair) <= set(tags)}
    narrowed = {tag for pair in exact if len(set(pair)) > 1 for tag in pair}
    allowed = exact | {pair for pair in matches if narrowed.isdisjoint(pair)}
    return [number for number, pair in enumerate(pairs) if pair in allowed]
