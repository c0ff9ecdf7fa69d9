"""Tags into a spaCy document, a column at a time: its token objects cost more than tagging does."""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import chain, pairwise
from operator import add, itemgetter
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.vocab import Vocab

from hinshi.tagger import Tagger
from hinshi.tokens import Token

WRITTEN: list[int | str] = ["TAG", "POS", "LEMMA", "MORPH", "SENT_START"]
ROW = struct.Struct("4Qq")
STARTS, UNMARKED, CONTINUES = 1, 0, -1  # The values of SENT_START.
REMEMBERED = 1 << 15

form_of = itemgetter(Token._fields.index("form"))
labels_of = itemgetter(*map(Token._fields.index, ("upos", "xpos", "lemma", "feats")))


class Annotator:
    """Remembers the words and rows that it has looked up in one vocabulary."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self._word: Callable[[int], Any] = lru_cache(REMEMBERED)(vocab.strings.__getitem__)
        self._remembered_row = lru_cache(REMEMBERED)(self._row)

    def annotate(self, doc: Doc, tagger: Tagger) -> None:
        if not doc:
            return
        columns = doc.to_array(["ORTH", "SPACY", "IDX", "SENT_START"]).T
        words = list(map(self._word, columns[0].tolist()))
        gaps, offsets, marks = columns[1:].view(np.int64).tolist()
        found: dict[int, list[Token]] = {}  # hinshi's own sentences, by their offsets
        if UNMARKED in marks and tagger.pipeline.native.can_segment:
            text = "".join(map(add, words, map(("", " ").__getitem__, gaps)))
            found = {sentence[0].start: sentence for sentence in tagger.tag_text(text)}
            if tagger.lexicon and _merge_entries(doc, chain(*found.values()), tagger):
                return self.annotate(doc, tagger)

        starts = _sentence_starts(words, offsets, marks, found)
        tokens: list[Token] = []
        for start, end in pairwise([*starts, len(words)]):
            sentence, own = found.get(offsets[start], []), words[start:end]
            tokens += sentence if list(map(form_of, sentence)) == own else _tagged(own, tagger)
        self._write(doc, tokens, starts)

    def _write(self, doc: Doc, tokens: list[Token], starts: list[int]) -> None:
        # The vocabulary forgets the strings of a memory zone when the zone ends.
        row = self._row if getattr(self.vocab, "in_memory_zone", False) else self._remembered_row
        rows = bytearray().join(map(row, map(labels_of, tokens)))
        table: Any = np.frombuffer(rows, np.uint64).reshape(len(tokens), -1)
        table[starts, -1] = STARTS
        if not table.all():  # What the model does not give stays as it is.
            table = np.where(table, table, doc.to_array(WRITTEN))
        doc.from_array(WRITTEN, table)

    def _row(self, labels: tuple[str | None, ...]) -> bytes:
        upos, xpos, lemma, feats = labels
        return ROW.pack(
            self.vocab.strings.add(xpos or upos or ""),
            UNIVERSAL_TAGS.get(upos, 0),  # spaCy refuses any other.
            self.vocab.strings.add(lemma or ""),
            self.vocab.morphology.add(feats) if feats else 0,
            CONTINUES,
        )


def _merge_entries(doc: Doc, tokens: Iterable[Token], tagger: Tagger) -> bool:
    """Makes one token of each lexicon entry that spaCy has split. False if there is none."""
    entries = (doc.char_span(t.start, t.end) for t in tokens if t.form in tagger.lexicon)
    split = {span.start: span for span in entries if span and len(span) > 1}
    if split:
        with doc.retokenize() as retokenizer:
            for span in split.values():
                retokenizer.merge(span)
    return bool(split)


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


def _tagged(words: list[str], tagger: Tagger) -> list[Token]:
    """The tagger does not see whitespace tokens."""
    tagged = iter(tagger.pipeline.tag_words([word for word in words if not word.isspace()]))
    blank = "_" if "feats" in tagger.tagsets else None
    return [
        Token(word, "SPACE", "_SP", word, 1.0, 0, 0, blank) if word.isspace() else next(tagged)
        for word in words
    ]
