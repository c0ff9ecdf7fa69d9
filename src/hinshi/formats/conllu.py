"""Tagged sentences from CoNLL-U, CoNLL-U Plus and CoNLL-X."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from sys import intern
from typing import cast

from hinshi.errors import InputError
from hinshi.formats.columns import Values, place_tags, value_of, with_first_sentences
from hinshi.formats.conllu_layout import ConlluLayout
from hinshi.formats.layout import layout_of
from hinshi.formats.sentence import Sentence, SurfaceToken
from hinshi.formats.words import WordReader, Words, sentence_slices
from hinshi.io.files import InputFile


def read(file: InputFile) -> Iterator[Sentence]:
    layout = cast(ConlluLayout, layout_of(file, "conllu"))
    maker = _SentenceMaker(layout.columns, file.name)
    for words in WordReader("conllu", layout, file.name).words(file.text()):
        yield from maker.sentences(words)


def read_conllx(file: InputFile) -> Iterator[Sentence]:
    """As CoNLL-U, but the two tag columns may hold one tag set."""
    first, sentences = with_first_sentences(read(file))
    if any(any(s.upos) and any(s.xpos) and s.upos != s.xpos for s in first):
        return sentences
    return place_tags(map(_with_one_tag, sentences))


def _with_one_tag(sentence: Sentence) -> Sentence:
    sentence.xpos = sentence.xpos if any(sentence.xpos) else sentence.upos
    sentence.upos = [None] * len(sentence.forms)
    return sentence


class _Features(dict[str, str | None]):
    def __missing__(self, cell: str) -> str:
        self[cell] = features = value_of(cell) or "_"
        return features


class _Heads(dict[str, int | None]):
    def __missing__(self, cell: str) -> int | None:
        if value_of(cell) and not re.fullmatch(r"\d{1,18}", cell):
            raise ValueError(cell)
        self[cell] = head = int(cell) if value_of(cell) else None
        return head


class _SentenceMaker:
    """Takes apart the rows that the native reader has checked, a column at a time."""

    def __init__(self, columns: tuple[str, ...], source: str) -> None:
        self._columns = columns
        self._source = source
        self._values = Values()
        self._features = _Features()
        self._heads = _Heads()
        self._document: dict[str, object] = {}
        self._starts_paragraph = True
        self._text: str | None = None

    def sentences(self, words: Words) -> list[Sentence]:
        sentences = self._from_rows(words) if words.forms else []
        other_lines = deque(each for each in words.other_lines if each[2][:9] != "# sent_id")
        for sentence, end in zip(sentences, words.ends, strict=True):
            while other_lines and other_lines[0][0] < end:
                word, number, line = other_lines.popleft()
                if line.startswith("# text = "):  # The commonest comment.
                    self._text = line[9:].strip()
                elif self._is_comment(line):
                    self._read_comment(line)
                else:
                    self._read_range(sentence, word - end + len(sentence.forms), number, line)
            sentence.text = self._text
            sentence.document = self._document
            sentence.starts_paragraph = self._starts_paragraph
            self._text = None
            self._starts_paragraph = False
        for _, _, line in other_lines:  # These are about the next block's first sentence.
            if self._is_comment(line):
                self._read_comment(line)
        return sentences

    def _is_comment(self, line: str) -> bool:
        """With no ID in front, a row may start with the word #."""
        return line[0] == "#" and (self._columns[0] == "ID" or "\t" not in line)

    def _read_comment(self, line: str) -> None:
        key, _, value = line[1:].partition("=")
        key = key.strip()
        if key == "text":
            self._text = value.strip()
        elif key.startswith("newpar"):
            self._starts_paragraph = True
        elif key.startswith("newdoc"):
            self._starts_paragraph = True
            self._document = {"document": value.strip()} if value else {}
        elif key == "file":  # `hinshi tag` has merged files that have documents of their own.
            own_id = {"id": self._document["document"]} if "document" in self._document else {}
            self._document = {"file": value.strip(), **own_id}
        elif key == "fields":
            with suppress(ValueError, TypeError, RecursionError):  # Another program's comment.
                self._document = self._document | json.loads(value)

    def _read_range(self, sentence: Sentence, word: int, number: int, line: str) -> None:
        row = dict(zip(self._columns, line.split("\t"), strict=False))
        first, is_range, last = row["ID"].partition("-")
        if is_range and first.isdecimal():  # Otherwise it is an empty node.
            is_spaced = "SpaceAfter=No" not in row.get("MISC", "")
            token = SurfaceToken(intern(row["FORM"]), word, int(last), is_spaced)
            sentence.multiword_tokens.append(token)
            sentence.line = min(sentence.line, number)

    def _from_rows(self, words: Words) -> list[Sentence]:
        cells = self._cells(words.rows)
        forms = list(map(intern, words.forms))
        lemmas, upos, xpos, relations = (
            list(map(self._values.__getitem__, cells.get(name, ())))
            for name in ("LEMMA", "UPOS", "XPOS", "DEPREL")
        )
        upos = upos or [None] * len(forms)
        xpos = xpos or [None] * len(forms)
        if "_" in forms and lemmas:
            triples = zip(forms, cells["LEMMA"], lemmas, strict=True)
            lemmas = ["_" if form == cell == "_" else lemma for form, cell, lemma in triples]
        feats = list(map(self._features.__getitem__, cells.get("FEATS", ())))
        heads = self._head_numbers(cells.get("HEAD", []), words.lines)
        notes = cells.get("MISC", [])
        spaces = ["SpaceAfter=No" not in note for note in notes]
        has_corrections = "CorrectForm=" in "".join(notes)
        sentences = []
        for span in sentence_slices(words):
            sentence = Sentence(
                forms[span],
                upos[span],
                xpos[span],
                lemmas=lemmas[span],
                heads=heads[span],
                relations=relations[span],
                space_after=spaces[span],
                source=self._source,
                line=words.lines[span.start],
                feats=feats[span],
                document=self._document,
            )
            if has_corrections and "CorrectForm=" in "".join(notes[span]):
                found = (re.search(r"(?:^|\|)CorrectForm=([^|]+)", note) for note in notes[span])
                sentence.correct_forms = [each[1] if each else None for each in found]
            count = len(sentence.forms)
            if (head := max(filter(None, sentence.heads), default=0)) > count:
                message = f"a head in this sentence is {head}, but it has only {count} words"
                raise InputError(self._source, sentence.line, message)
            sentences.append(sentence)
        return sentences

    def _cells(self, rows: list[str]) -> dict[str, list[str]]:
        width = len(self._columns)
        cells = "\t".join(rows).split("\t")
        if len(cells) != width * len(rows):  # Some rows end in blank cells.
            cells = [cell for row in rows for cell in row.split("\t")[:width]]
        return {name: cells[index::width] for index, name in enumerate(self._columns)}

    def _head_numbers(self, cells: list[str], lines: list[int]) -> list[int | None]:
        try:
            return list(map(self._heads.__getitem__, cells))
        except ValueError as error:
            (cell,) = error.args
            column = self._columns.index("HEAD") + 1
            message = f"expected a head's number or _ in column {column}, found {cell[:40]!r}"
            raise InputError(self._source, lines[cells.index(cell)], message) from None
