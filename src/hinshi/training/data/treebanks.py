"""Reading tagged sentences for training, and interpreting their columns and blanks."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from hinshi.errors import HinshiError
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import FilePath
from hinshi.tokens import TAGSETS
from hinshi.training.data.batching import assign_parts
from hinshi.training.data.labels import describe_foreign_tags
from hinshi.training.reporting import Report

# One file, several files, or sentences that are already in memory.
Treebank = FilePath | Iterable[FilePath] | Iterable[Sentence]

# The dev set is one of this many equal parts, or of more parts if it would be too large.
MIN_PARTS = 20
MAX_HELD_OUT_SENTENCES = 2000
HELD_OUT_PART = 7  # An arbitrary one, away from the start of the data.

# Tag sets are compared only if the later file has this many tagged words, and if the earlier files
# have shown most of their tags, so that the probability of a new one is below this.
MIN_WORDS_TO_COMPARE = 50
MAX_NEW_TAG_PROBABILITY = 0.1
# A file has another tag set if its fraction of new tags exceeds this base plus this multiple of
# that probability. Both are generous, because a file on another topic also brings new tags.
BASE_NEW_TAG_FRACTION = 0.25
NEW_TAG_FACTOR = 5

# A word's blanks are deliberate if chance would explain them with a probability below this.
MAX_CHANCE_OF_BLANKS = 0.01


def read_treebank(
    treebank: Treebank, format: str | None = None, encoding: str | None = None
) -> list[Sentence]:
    """Return the sentences of a treebank, with None for every label that is missing."""
    items = [treebank] if isinstance(treebank, str | os.PathLike) else treebank
    sentences: list[Sentence] = []
    for item in items:
        if isinstance(item, str | os.PathLike):
            sentences += read_tagged(item, format, encoding)
        else:
            sentences.append(_check_sentence(item))
    if not any(map(is_tagged, sentences)):
        raise HinshiError("there are no sentences with UPOS or XPOS tags to learn from")

    kept: list[Sentence] = []
    for file in group_by_file(sentence for sentence in sentences if sentence.forms):
        if has_features(file):
            kept += map(_without_features_of_untagged_words, file)
        else:
            kept += without_column(file, "feats")
    return kept


def group_by_file(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    for _, file in groupby(sentences, key=lambda sentence: sentence.source):
        yield list(file)


def tag_columns(sentence: Sentence) -> list[list[str | None]]:
    """Return a sentence's UPOS, XPOS and features. A column that it lacks is filled with None."""
    return [getattr(sentence, name) or [None] * len(sentence.forms) for name in TAGSETS]


def is_tagged(sentence: Sentence) -> bool:
    return any(sentence.upos) or any(sentence.xpos)


def has_features(sentences: Iterable[Sentence]) -> bool:
    """Return whether any word has features. If none has, "_" only means "not annotated"."""
    return any(feats not in (None, "_") for sentence in sentences for feats in sentence.feats)


def count_tags(sentences: Iterable[Sentence], column: str) -> Counter[str]:
    return Counter(tag for sentence in sentences for tag in getattr(sentence, column) if tag)


def without_column(sentences: list[Sentence], column: str) -> list[Sentence]:
    cleared = []
    for sentence in sentences:
        if getattr(sentence, column):
            blanks: dict[str, Any] = {column: [None] * len(sentence.forms)}
            sentence = replace(sentence, **blanks)
        cleared.append(sentence)
    return cleared


def in_one_tag_set(sentences: list[Sentence], report: Report) -> list[Sentence]:
    """Remove a file's UPOS or XPOS column if it uses another tag set than the files before it."""
    kept: list[Sentence] = []
    earlier_counts: dict[str, Counter[str]] = {"upos": Counter(), "xpos": Counter()}
    for file in group_by_file(sentences):
        for column in earlier_counts:
            counts = count_tags(file, column)
            difference = _describe_other_tag_set(counts, earlier_counts[column], column)
            if not difference:
                earlier_counts[column] += counts
                continue
            problem = f"{file[0].source} and the files before it differ in their {difference}"
            file = without_column(file, column)
            if not any(map(is_tagged, file)):
                raise HinshiError(f"{problem}; train on files with one tag set")
            report(f"{problem}, so its {column.upper()} column is left out.")
        kept += file
    return kept


def with_blank_xpos(sentences: list[Sentence]) -> list[Sentence]:
    """Turn a blank XPOS into the tag "_" where the treebank leaves it blank on purpose.

    Some treebanks give punctuation no XPOS, for example. The model should then predict "_" for
    punctuation. Any other blank is a missing label, from which nothing is learned.
    """
    always_blank = _words_without_xpos(sentences)
    if not always_blank:
        return sentences
    marked = []
    for sentence in sentences:
        words = zip(sentence.forms, sentence.upos, sentence.xpos, strict=True)
        tags = ["_" if (form.lower(), upos) in always_blank else xpos for form, upos, xpos in words]
        marked.append(replace(sentence, xpos=tags))
    return marked


def hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Split sentences into a training set and a dev set, which is drawn from all over the data.

    If there are too few sentences, both sets are the whole data.
    """
    tagged = [index for index, sentence in enumerate(sentences) if is_tagged(sentence)]
    if len(tagged) < MIN_PARTS:
        return sentences, sentences
    part_count = max(MIN_PARTS, len(tagged) // MAX_HELD_OUT_SENTENCES)
    parts = assign_parts(len(tagged), part_count)
    held_out = {index for index, part in zip(tagged, parts, strict=True) if part == HELD_OUT_PART}
    training = [sentence for index, sentence in enumerate(sentences) if index not in held_out]
    dev = [sentences[index] for index in sorted(held_out)]
    return training, dev


def _describe_other_tag_set(counts: Counter[str], earlier: Counter[str], column: str) -> str | None:
    """Describe how a file's tags differ from the earlier files', or return None if they match."""
    # The Good-Turing estimate: tags that were seen once tell how often a new one will appear.
    singletons = list(earlier.values()).count(1)
    new_tag_probability = (1 + singletons) / (1 + earlier.total())
    if counts.total() < MIN_WORDS_TO_COMPARE or new_tag_probability >= MAX_NEW_TAG_PROBABILITY:
        return None
    max_fraction = BASE_NEW_TAG_FRACTION + NEW_TAG_FACTOR * new_tag_probability
    return describe_foreign_tags(counts, earlier, column, max_fraction)


def _words_without_xpos(sentences: list[Sentence]) -> set[tuple[str, str]]:
    """Return the lowercase form and UPOS of the words that never have an XPOS, by design."""
    blank_counts: Counter[tuple[str, str]] = Counter()
    words_with_xpos = set()
    word_count = 0
    for sentence in sentences:
        if not any(sentence.xpos):
            continue
        for form, upos, xpos in zip(sentence.forms, sentence.upos, sentence.xpos, strict=True):
            if not upos:
                continue
            word_count += 1
            if xpos:
                words_with_xpos.add((form.lower(), upos))
            else:
                blank_counts[form.lower(), upos] += 1

    upos_with_xpos = {upos for _, upos in words_with_xpos}
    blank_probability = blank_counts.total() / max(word_count, 1)
    always_blank = set()
    for (form, upos), count in blank_counts.items():
        if (form, upos) in words_with_xpos:
            continue
        if upos not in upos_with_xpos or blank_probability**count < MAX_CHANCE_OF_BLANKS:
            always_blank.add((form, upos))
    return always_blank


def _without_features_of_untagged_words(sentence: Sentence) -> Sentence:
    """Clear the features of words with no UPOS or XPOS, where "_" only means "not annotated"."""
    words = zip(*tag_columns(sentence), strict=True)
    return replace(sentence, feats=[feats if upos or xpos else None for upos, xpos, feats in words])


def _check_sentence(sentence: object) -> Sentence:
    """Check a sentence that was passed from Python, and return it with None for blank tags."""
    if not isinstance(sentence, Sentence):
        raise TypeError(
            f"expected files or hinshi.formats.Sentence(words, upos, xpos), not {sentence!r:.60}"
        )
    columns = [sentence.upos, sentence.xpos]
    if sentence.feats:
        columns.append(sentence.feats)
    if any(len(column) != len(sentence.forms) for column in columns):
        raise HinshiError(f"each word needs a tag, or None, in each column: {sentence.forms!r:.60}")
    upos = [None if tag == "_" else tag for tag in sentence.upos]
    xpos = [None if tag == "_" else tag for tag in sentence.xpos]
    return replace(sentence, upos=upos, xpos=xpos)
