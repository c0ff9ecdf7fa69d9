"""Reading tagged sentences, and settling what their files' columns and blanks mean."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from hinshi.errors import HinshiError
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import FilePath
from hinshi.tokens import TAGSETS
from hinshi.training.data.batching import parts_of
from hinshi.training.data.labels import foreign_tags
from hinshi.training.tags import SCORED_COLUMNS

# Files, or sentences already in memory.
Treebank = FilePath | Iterable[FilePath] | Iterable[Sentence]

# One sentence in this many is held out, up to the limit.
HELD_OUT_PARTS = 20
MOST_HELD_OUT = 2000


def read_treebank(treebank: Treebank, format: str | None, encoding: str | None) -> list[Sentence]:
    sentences: list[Sentence] = []
    for item in [treebank] if isinstance(treebank, str | os.PathLike) else treebank:
        is_path = isinstance(item, str | os.PathLike)
        sentences += read_tagged(item, format, encoding) if is_path else [_checked(item)]  # type: ignore[arg-type]
    if not any(map(is_tagged, sentences)):
        raise HinshiError("there are no sentences with UPOS or XPOS tags to learn from")
    kept: list[Sentence] = []
    for file in files_of(sentence for sentence in sentences if sentence.forms):
        has_features = any(feats not in (None, "_") for each in file for feats in each.feats)
        kept += map(_features_of_tagged_words, file) if has_features else without(file, "feats")
    return kept


def columns_of(sentence: Sentence) -> list[list[str | None]]:
    return [getattr(sentence, name) or [None] * len(sentence.forms) for name in TAGSETS]


def is_tagged(sentence: Sentence) -> bool:
    return any(sentence.upos) or any(sentence.xpos)


def tag_uses(sentences: Iterable[Sentence], column: str) -> Counter[str]:
    return Counter(tag for sentence in sentences for tag in getattr(sentence, column) if tag)


def without(sentences: list[Sentence], column: str) -> list[Sentence]:
    def cleared(sentence: Sentence) -> Sentence:
        blanks: dict[str, Any] = {column: [None] * len(sentence.forms)}
        return replace(sentence, **blanks)

    return [cleared(each) if getattr(each, column) else each for each in sentences]


def in_one_tag_set(sentences: list[Sentence], report: Callable[[str], None]) -> list[Sentence]:
    """Where a file's tags are of another set than those before it, the earlier files win."""
    kept: list[Sentence] = []
    known: dict[str, Counter[str]] = {column: Counter() for column in TAGSETS[:SCORED_COLUMNS]}
    for file in files_of(sentences):
        for column, earlier in known.items():
            uses = tag_uses(file, column)
            # Tags seen once tell how many new ones the same set would bring (Good and Turing).
            novelty = (1 + sum(count == 1 for count in earlier.values())) / (1 + earlier.total())
            is_judged = uses.total() >= 50 and novelty < 0.1
            if is_judged and (fault := foreign_tags(uses, earlier, column, 0.25 + 5 * novelty)):
                fault = f"{file[0].source} and the files before it differ in their {fault}"
                file = without(file, column)
                if not any(map(is_tagged, file)):
                    raise HinshiError(f"{fault}; train on files with one tag set")
                report(f"{fault}, so its {column.upper()} column is left out.")
            else:
                earlier += uses
        kept += file
    return kept


def with_blank_xpos(sentences: list[Sentence]) -> list[Sentence]:
    """Where a kind of word never has an XPOS, although its neighbours do, "_" is its XPOS."""
    words = [
        (form.lower(), upos, xpos)
        for each in sentences
        if any(each.xpos)
        for form, upos, xpos in zip(each.forms, each.upos, each.xpos, strict=True)
        if upos
    ]
    blanks = Counter((form, upos) for form, upos, xpos in words if not xpos)
    if not blanks:
        return sentences
    filled = {(form, upos) for form, upos, xpos in words if xpos}
    filled_upos, chance = {upos for _, upos in filled}, blanks.total() / len(words)
    always = {
        word
        for word, count in blanks.items()
        if word not in filled and (word[1] not in filled_upos or chance**count < 0.01)
    }

    def marked(each: Sentence) -> list[str | None]:
        words = zip(map(str.lower, each.forms), each.upos, strict=True)
        return ["_" if word in always else tag for word, tag in zip(words, each.xpos, strict=True)]

    return [replace(each, xpos=marked(each)) for each in sentences]


def hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Training and dev sentences, the latter from all over the data."""
    tagged = [index for index, sentence in enumerate(sentences) if is_tagged(sentence)]
    if len(tagged) < HELD_OUT_PARTS:
        return sentences, sentences
    parts = max(HELD_OUT_PARTS, len(tagged) // MOST_HELD_OUT)
    held = {i for i, part in zip(tagged, parts_of(len(tagged), parts), strict=True) if part == 7}
    return (
        [sentence for index, sentence in enumerate(sentences) if index not in held],
        [sentences[index] for index in sorted(held)],
    )


def files_of(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    return (list(file) for _, file in groupby(sentences, lambda sentence: sentence.source))


def _features_of_tagged_words(sentence: Sentence) -> Sentence:
    """The "_" of a word without any tag says nothing about its features."""
    words = zip(*columns_of(sentence), strict=True)
    return replace(sentence, feats=[feats if upos or xpos else None for upos, xpos, feats in words])


def _checked(sentence: object) -> Sentence:
    if not isinstance(sentence, Sentence):
        raise TypeError(
            f"expected files or hinshi.formats.Sentence(words, upos, xpos), not {sentence!r:.60}"
        )
    if {len(sentence.upos), len(sentence.xpos), len(sentence.feats or sentence.forms)} != {
        len(sentence.forms)
    }:
        raise HinshiError(f"each word needs a tag, or None, in each column: {sentence.forms!r:.60}")
    upos, xpos = (
        [None if t == "_" else t for t in tags] for tags in (sentence.upos, sentence.xpos)
    )
    return replace(sentence, upos=upos, xpos=xpos)
