"""Tags into a spaCy document, a column at a time: its token objects cost more than tagging does."""

from __future__ import annotations

import re
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import compress, count, pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDS  # type: ignore[import-not-found]
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.vocab import Vocab

from hinshi.pipeline import Words
from hinshi.spacy.memo import Memo
from hinshi.tagger import Tagger

READ = [IDS[name] for name in ("ORTH", "SPACY", "IDX", "SENT_START")]
WRITTEN = [IDS[name] for name in ("TAG", "POS", "MORPH", "SENT_START", "LEMMA")]
ROW = struct.Struct("3QqQ")
SENT_START, LEMMA = 3, 4  # Their places in a row.
STARTS, UNMARKED, CONTINUES = 1, 0, -1  # The values of SENT_START.
HAN = re.compile("[\u3400-\u9fff]")


class Annotator:
    """For the documents of one vocabulary."""

    def __init__(self, vocab: Vocab, tagger: Tagger) -> None:
        self.vocab, self.tagger = vocab, tagger
        self._tags = ["_SP", *labels_of(tagger)]
        self._vocab_has_tags = False
        self._rows = tuple(self._row(*analysis) for analysis in tagger.analyses)
        self._space_row = self._row("SPACE", "_SP", "_")
        self._words = Memo(vocab.strings.__getitem__, object)
        self._lemma_keys = Memo(vocab.strings.add, np.uint64)

    def annotate(self, doc: Doc) -> None:
        if not doc:
            return
        columns = doc.to_array(READ).T.copy()
        word_keys, signed = columns[0], columns.view(np.int64)
        words = self._words.map(word_keys.data, signed[0]).tolist()
        gaps, offsets, marks = signed[1:].tolist()
        proposed: Iterable[int] = ()
        parts: dict[int, list[str]] = {}
        if self.tagger.pipeline.can_segment:
            text = _joined(words, gaps)
            found = self.tagger.pipeline.label_text(text)
            # Unless told otherwise, spaCy cuts Chinese into single characters.
            is_uncut = len(words) >= len(text) - sum(gaps) and bool(HAN.search(text))
            may_merge = (is_uncut or self.tagger.lexicon) and UNMARKED in marks
            if may_merge and self._merge(doc, text, found, every_word=is_uncut):
                return self.annotate(doc)
            proposed = map(found.starts.__getitem__, found.bounds[:-1])
            parts = _multiword_tokens(words, offsets, found)
        starts = _sentence_starts(words, offsets, marks, proposed)

        if any(map(str.isspace, words)):  # The tagger does not see whitespace tokens.
            parts |= {at: [] for at in compress(count(), map(str.isspace, words))}
        table = self._table(_sentences(words, starts, parts))
        if parts:
            table = self._row_for_each_token(table, parts, word_keys)
        table[starts, SENT_START] = STARTS
        if not table.all():  # What the model does not give stays as it is.
            table = np.where(table, table, doc.to_array(WRITTEN))
        doc.from_array(WRITTEN, table)

    def _table(self, sentences: list[list[str]]) -> Any:
        """A row of `WRITTEN` for each word."""
        rows, lemmas = self.tagger.pipeline.label_words(sentences, self._rows)
        table = _array(rows)
        # The vocabulary forgets the strings of a memory zone when the zone ends.
        in_zone = getattr(self.vocab, "in_memory_zone", False)
        if not self._vocab_has_tags:
            for tag in self._tags:
                self.vocab.strings.add(tag)
            self._vocab_has_tags = not in_zone
        if self.tagger.pipeline.has_lemmas and in_zone:
            table[:, LEMMA] = np.fromiter(map(self.vocab.strings.add, lemmas), np.uint64)
        elif self.tagger.pipeline.has_lemmas:
            hashes = np.fromiter(map(hash, lemmas), np.int64, len(lemmas))
            table[:, LEMMA] = self._lemma_keys.map(lemmas, hashes)
        return table

    def _row_for_each_token(self, table: Any, parts: dict[int, list[str]], word_keys: Any) -> Any:
        """A token of several words gets the row of the first: "zum" that of "zu"."""
        lengths = np.ones(len(word_keys), np.intp)
        lengths[[*parts]] = [*map(len, parts.values())]
        firsts = np.where(lengths, lengths.cumsum() - lengths, -1)
        table = np.vstack([table, _array([self._space_row])])[firsts]
        np.copyto(table[:, LEMMA], word_keys, where=lengths == 0)
        return table

    def _row(self, upos: str, xpos: str, feats: str) -> bytes:
        tagsets = self.tagger.tagsets
        return ROW.pack(
            self.vocab.strings[xpos if "xpos" in tagsets or xpos != "_" else upos],
            UNIVERSAL_TAGS.get(upos, 0),  # spaCy refuses any other.
            self.vocab.morphology.add(feats) if "feats" in tagsets else 0,
            CONTINUES,
            0,
        )

    def _merge(self, doc: Doc, text: str, found: Words, every_word: bool) -> bool:
        """Makes one token of each lexicon entry, or word, that spaCy has split. False if none."""
        places, lexicon = zip(found.starts, found.ends, strict=True), self.tagger.lexicon
        whole = (doc.char_span(a, b) for a, b in places if every_word or text[a:b] in lexicon)
        split = {span.start: span for span in whole if span and len(span) > 1}
        if split:
            with doc.retokenize() as retokenizer:
                for span in split.values():
                    retokenizer.merge(span)
        return bool(split)


def labels_of(tagger: Tagger) -> list[str]:
    """The values of `tag_`."""
    return tagger.tags("xpos" if "xpos" in tagger.tagsets else None)


def _joined(words: list[str], gaps: list[int]) -> str:
    """`doc.text`, without its token objects."""
    parts = words * 2
    parts[::2], parts[1::2] = words, map(["", " "].__getitem__, gaps)
    return "".join(parts)


def _array(rows: Iterable[bytes]) -> Any:
    return np.frombuffer(bytearray().join(rows), np.uint64).reshape(-1, len(WRITTEN))


def _sentence_starts(
    words: list[str], offsets: list[int], marks: list[int], proposed: Iterable[int]
) -> list[int]:
    """The document's own marks hold. A proposed offset counts where its token has none."""
    starts = {0}
    if STARTS in marks[1:]:
        starts.update(at for at, mark in enumerate(marks) if mark == STARTS)
    for offset in proposed:
        at = bisect_left(offsets, offset)
        if at < len(words) and offsets[at] == offset and marks[at] == UNMARKED:
            is_started = at - 1 in starts and words[at - 1].isspace()
            starts.add(at - 1 if is_started else at)
    return sorted(starts)


def _multiword_tokens(words: list[str], offsets: list[int], found: Words) -> dict[int, list[str]]:
    """The model knows "zu dem", and spaCy keeps "zum" whole. These are such tokens' words."""
    parts = {}
    for first, forms in found.multiwords:
        start, end = found.starts[first], found.ends[first + len(forms) - 1]
        at = bisect_right(offsets, start) - 1
        if offsets[at] == start and len(words[at]) == end - start:
            parts[at] = forms
    return parts


def _sentences(words: list[str], starts: list[int], parts: dict[int, list[str]]) -> list[list[str]]:
    """The words of each sentence, with `parts` in the place of their tokens."""
    sentences, waiting = [], sorted(parts, reverse=True)
    for start, end in pairwise([*starts, len(words)]):
        sentence = []
        while waiting and waiting[-1] < end:
            at = waiting.pop()
            sentence += words[start:at] + parts[at]
            start = at + 1
        sentences.append(sentence + words[start:end])
    return sentences
