"""Writing tags into a spaCy document.

The document is read and written as arrays, because making its `Token` objects would take longer
than tagging. In those arrays, every string is represented by its key in the vocabulary.
"""

from __future__ import annotations

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import compress, count, pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDS  # type: ignore[import-not-found]
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.vocab import Vocab

from hinshi.pipeline import LabeledText
from hinshi.spacy.merging import merge_tokens
from hinshi.tagger import Tagger

INPUT_ATTRIBUTES = [IDS[name] for name in ("ORTH", "SPACY", "IDX", "SENT_START")]
OUTPUT_ATTRIBUTES = [IDS[name] for name in ("TAG", "POS", "MORPH", "SENT_START", "LEMMA")]
OUTPUT_ROW = struct.Struct("3QqQ")  # Each has 64 bits, and SENT_START is signed.
KEEP = 0  # In a row, this value keeps what the token already has.
SENT_START_COLUMN = OUTPUT_ATTRIBUTES.index(IDS["SENT_START"])
LEMMA_COLUMN = OUTPUT_ATTRIBUTES.index(IDS["LEMMA"])

# The values of SENT_START.
IS_START = 1
UNSET = 0
IS_NOT_START = -1

MAX_CACHED_STRINGS = 1 << 16

# Maps a token's index to the words that the tagger sees instead: several for a multiword token,
# and none for whitespace.
Expansions = dict[int, list[str]]


class _Cache(dict[Any, Any]):
    """Caches a function's results. It is emptied when full, which is faster than `lru_cache`."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, argument: Any) -> Any:
        if len(self) >= MAX_CACHED_STRINGS:
            self.clear()
        result = self._function(argument)
        self[argument] = result
        return result


class Annotator:
    """Annotates the documents of one vocabulary."""

    def __init__(self, vocab: Vocab, tagger: Tagger) -> None:
        self.vocab = vocab
        self.tagger = tagger
        self._is_unspaced = tagger.model.is_unspaced
        self._tags = ["_SP", *labels_of(tagger)]
        self._vocab_has_tags = False
        # The output row of each analysis, which the engine copies for each word.
        self._rows = tuple(self._row(upos, xpos, feats) for upos, xpos, feats in tagger.analyses)
        self._space_row = self._row(upos="SPACE", xpos="_SP", feats="_")
        # spaCy's string store is slow, since it converts from or to UTF-8 on every call.
        self._string_of_key = _Cache(vocab.strings.__getitem__).__getitem__
        self._add_string = _Cache(vocab.strings.add).__getitem__

    def annotate(self, doc: Doc) -> None:
        """Set the tags, features, lemmas and sentence starts of the document, in place."""
        if not doc:
            return
        columns = doc.to_array(INPUT_ATTRIBUTES).T
        token_keys = columns[0]
        tokens = list(map(self._string_of_key, token_keys.tolist()))
        spaces, offsets, sent_starts = columns[1:].astype(np.int64).tolist()

        predicted_starts: list[int] = []
        expansions: Expansions = {}
        if self.tagger.pipeline.can_segment:
            text = _join(tokens, spaces)
            words = self.tagger.pipeline.label_text(text)
            if self._merge(doc, tokens, text, words):
                self.annotate(doc)  # Start again, with the new tokens.
                return
            predicted_starts = [words.starts[index] for index in words.sentence_bounds[:-1]]
            expansions = _multiword_tokens(tokens, offsets, words)
        starts = _sentence_starts(tokens, offsets, sent_starts, predicted_starts)

        for index in compress(count(), map(str.isspace, tokens)):
            expansions[index] = []  # The tagger does not see whitespace tokens.
        table = self._tag(_sentences(tokens, starts, expansions))
        if expansions:
            table = self._one_row_per_token(table, expansions, token_keys)
        table[starts, SENT_START_COLUMN] = IS_START
        is_kept = table == KEEP
        if is_kept.any():
            table = np.where(is_kept, doc.to_array(OUTPUT_ATTRIBUTES), table)
        doc.from_array(OUTPUT_ATTRIBUTES, table)

    def _merge(self, doc: Doc, tokens: list[str], text: str, words: LabeledText) -> bool:
        """Merge characters into words, or tokens into entries. Return whether `doc` changed."""
        offsets = zip(words.starts, words.ends, strict=True)
        if self._is_unspaced and all(len(token) == 1 or token.isspace() for token in tokens):
            return merge_tokens(doc, offsets, allow_partial=True)
        lexicon = self.tagger.lexicon
        if lexicon and not doc.has_annotation("DEP"):  # Merging would alter a parse.
            entries = [(start, end) for start, end in offsets if text[start:end] in lexicon]
            return merge_tokens(doc, entries, allow_partial=False)
        return False

    def _tag(self, sentences: list[list[str]]) -> Any:
        """Return an array with a row of `OUTPUT_ATTRIBUTES` for each word."""
        rows, lemmas = self.tagger.pipeline.label_words(sentences, self._rows)
        table = _as_array(rows)
        # The vocabulary forgets the strings of a memory zone when the zone ends.
        in_zone = getattr(self.vocab, "in_memory_zone", False)
        if not self._vocab_has_tags:
            for tag in self._tags:
                self.vocab.strings.add(tag)
            self._vocab_has_tags = not in_zone
        if self.tagger.pipeline.has_lemmas:
            add_string = self.vocab.strings.add if in_zone else self._add_string
            table[:, LEMMA_COLUMN] = np.fromiter(map(add_string, lemmas), np.uint64, len(lemmas))
        return table

    def _one_row_per_token(self, table: Any, expansions: Expansions, token_keys: Any) -> Any:
        """Turn the rows of words into rows of tokens. "zum" gets that of its first word, "zu"."""
        word_counts = np.ones(len(token_keys), np.intp)
        word_counts[list(expansions)] = [len(words) for words in expansions.values()]
        is_space = word_counts == 0
        row_indices = word_counts.cumsum() - word_counts
        # The row for whitespace is added at the end.
        row_indices[is_space] = len(table)
        table = np.vstack([table, _as_array([self._space_row])])
        table = table[row_indices]
        table[is_space, LEMMA_COLUMN] = token_keys[is_space]  # Whitespace is its own lemma.
        return table

    def _row(self, upos: str, xpos: str, feats: str) -> bytes:
        """Return the packed `OUTPUT_ATTRIBUTES` of one analysis."""
        tagsets = self.tagger.tagsets
        has_xpos = "xpos" in tagsets or xpos != "_"
        tag = self.vocab.strings[xpos if has_xpos else upos]
        pos = UNIVERSAL_TAGS.get(upos, KEEP)  # spaCy rejects a tag that is not universal.
        morph = self.vocab.morphology.add(feats) if "feats" in tagsets else KEEP
        lemma = KEEP  # It depends on the word, so `_tag` fills it in.
        return OUTPUT_ROW.pack(tag, pos, morph, IS_NOT_START, lemma)


def labels_of(tagger: Tagger) -> list[str]:
    """Return the possible values of `Token.tag_`."""
    return tagger.tags("xpos" if "xpos" in tagger.tagsets else None)


def _join(tokens: list[str], spaces: list[int]) -> str:
    """Return the same as `doc.text`, which would make an object for each token."""
    parts = [""] * (2 * len(tokens))
    parts[::2] = tokens
    parts[1::2] = [" " if has_space else "" for has_space in spaces]
    return "".join(parts)


def _as_array(rows: Iterable[bytes]) -> Any:
    return np.frombuffer(bytearray().join(rows), np.uint64).reshape(-1, len(OUTPUT_ATTRIBUTES))


def _sentence_starts(
    tokens: list[str], offsets: list[int], sent_starts: list[int], predicted_offsets: list[int]
) -> list[int]:
    """Return the tokens that start sentences. A prediction counts only where none is set."""
    starts = {0}
    if IS_START in sent_starts[1:]:  # Usually none is set, and this is quicker than the loop.
        starts.update(index for index, value in enumerate(sent_starts) if value == IS_START)
    for offset in predicted_offsets:
        index = bisect_left(offsets, offset)
        is_token_start = index < len(tokens) and offsets[index] == offset
        if not is_token_start or sent_starts[index] != UNSET:
            continue
        # A whitespace token must not become a sentence by itself.
        follows_leading_space = index - 1 in starts and tokens[index - 1].isspace()
        if not follows_leading_space:
            starts.add(index)
    return sorted(starts)


def _multiword_tokens(tokens: list[str], offsets: list[int], words: LabeledText) -> Expansions:
    """Find the tokens that spaCy keeps whole, such as "zum", and the model splits: "zu dem"."""
    expansions = {}
    for first, forms in words.multiwords:
        start = words.starts[first]
        end = words.ends[first + len(forms) - 1]
        index = bisect_right(offsets, start) - 1
        if offsets[index] == start and len(tokens[index]) == end - start:
            expansions[index] = forms
    return expansions


def _sentences(tokens: list[str], starts: list[int], expansions: Expansions) -> list[list[str]]:
    """Return the words of each sentence, with each expansion substituted for its token."""
    sentences = []
    pending = sorted(expansions, reverse=True)
    for start, end in pairwise([*starts, len(tokens)]):
        sentence = []
        while pending and pending[-1] < end:
            index = pending.pop()
            sentence += tokens[start:index] + expansions[index]
            start = index + 1
        sentences.append(sentence + tokens[start:end])
    return sentences
