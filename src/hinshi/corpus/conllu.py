"""Tagged sentences from CoNLL-U, CoNLL-U Plus, and CoNLL-X, whose eight columns start CoNLL-U."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile
from sys import intern
from typing import NamedTuple

from hinshi.corpus.columns import Values, place_tags, share, value_of
from hinshi.corpus.lines import BLANKS, items_of, with_head
from hinshi.corpus.sentence import Sentence, SurfaceToken
from hinshi.errors import InputError

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CONLLX_COLUMNS = COLUMNS[:8]
PLUS_COMMENT = "# global.columns"
WORD_IDS = tuple(map(str, range(1, 300)))


class ConlluLayout(NamedTuple):
    columns: tuple[str, ...] = COLUMNS
    is_plus: bool = False  # Whether a comment names the columns.

    @staticmethod
    def of(head: Sequence[str], source: str) -> ConlluLayout:
        comments = list(takewhile(lambda line: not _is_row(line), head))
        for number, line in enumerate(comments, 1):
            if line.startswith(PLUS_COMMENT):
                if "FORM" not in (columns := _columns_named(line)):
                    raise InputError(source, number, "none of these columns is FORM")
                return ConlluLayout(columns, is_plus=True)
        # Blank cells count up to the last of CoNLL-U's columns.
        widths = {
            max(min(line.count("\t") + 1, len(COLUMNS)), line.rstrip(BLANKS).count("\t") + 1)
            for line in filter(_is_row, head)
        }
        if max(widths, default=0) == len(CONLLX_COLUMNS):
            return ConlluLayout(CONLLX_COLUMNS)
        if len(widths) == 1 and (width := widths.pop()) not in (1, len(COLUMNS)):
            hint = f"name them in a first line, such as {PLUS_COMMENT} = ID FORM UPOS"
            hint = hint if has_ids(head) else "is the ID column missing?"
            fault = f"expected {len(COLUMNS)} tab-separated columns, found {width} ({hint})"
            raise InputError(source, len(comments) + 1, fault)
        return ConlluLayout()


def has_ids(head: Sequence[str]) -> bool:
    """Whether a comment names the columns, or most rows start with a word's number."""
    numbered = (bool(re.match(r"\d+([-.]\d+)?\s+\S", line)) for line in head if _is_row(line))
    return share(numbered) > 0.8 or any(line.startswith(PLUS_COMMENT) for line in head)


def _is_row(line: str) -> bool:
    return bool(line.strip(BLANKS)) and line[0] != "#"


def _columns_named(comment: str) -> tuple[str, ...]:
    return tuple(items_of(comment.partition("=")[2]))


def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    head, lines = with_head(lines)
    return _Reader(ConlluLayout.of(head, source).columns, source).sentences(lines)


def read_conllx(lines: Iterable[str], source: str) -> list[Sentence]:
    """As CoNLL-U, but the two tag columns may hold one tag set."""
    sentences = list(read(lines, source))
    if any(any(s.upos) and any(s.xpos) and s.upos != s.xpos for s in sentences):
        return sentences
    for sentence in sentences:
        sentence.xpos = sentence.xpos if any(sentence.xpos) else sentence.upos
        sentence.upos = [None] * len(sentence.forms)
    return place_tags(sentences)


class _Heads(dict[str, int | None]):
    def __missing__(self, cell: str) -> int | None:
        if value_of(cell) and not re.fullmatch(r"\d{1,18}", cell):
            raise ValueError(cell)
        self[cell] = head = int(cell) if value_of(cell) else None
        return head


class _Reader:
    """Takes a sentence a column at a time, and goes row by row only for ranges and faults."""

    def __init__(self, columns: tuple[str, ...], source: str) -> None:
        self.columns, self.source = columns, source
        self.values, self.heads = Values(), _Heads()

    def sentences(self, lines: Iterable[str]) -> Iterator[Sentence]:
        sentence = Sentence([], [], [], source=self.source, starts_paragraph=True)
        rows, numbers = list[list[str]](), list[int]()
        starts_with_id = self.columns[0] == "ID"  # If not, a row may start with the word #.
        for number, line in enumerate(chain(lines, [""]), 1):
            if not line.strip(BLANKS):
                if rows and self._fill(sentence, rows, numbers):
                    yield sentence
                    sentence = Sentence([], [], [], source=self.source)
                rows, numbers = [], []
            elif line[0] == "#" and (starts_with_id or "\t" not in line):
                self._add_comment(sentence, line, number)
            else:
                rows.append(line.split("\t"))
                numbers.append(number)

    def _add_comment(self, sentence: Sentence, line: str, number: int) -> None:
        key, _, value = line[1:].partition("=")
        if (key := key.strip()) == "text":
            sentence.text = value.strip()
        elif key.startswith(("newpar", "newdoc")):
            sentence.starts_paragraph = True
        elif line.startswith(PLUS_COMMENT) and _columns_named(line) != self.columns:
            fault = "the columns change here; split the file at this line"
            raise InputError(self.source, number, fault)

    def _fill(self, sentence: Sentence, rows: list[list[str]], numbers: list[int]) -> bool:
        """False if there is no word among the rows."""
        sentence.line = numbers[0]
        cells = dict(zip(self.columns, zip(*rows, strict=False), strict=False))
        ids = WORD_IDS[: len(rows)]
        is_even = set(map(len, rows)) == {len(self.columns)}
        if not (is_even and cells.get("ID", ids) == ids and all(cells["FORM"])):
            words = list(self._word_rows(sentence, rows, numbers))
            if not words:
                return False
            numbers, rows = [numbers[at] for at in words], [rows[at] for at in words]
            cells = dict(zip(self.columns, zip(*rows, strict=False), strict=False))

        def values(column: str) -> list[str | None]:
            return list(map(self.values.__getitem__, cells.get(column, ())))

        sentence.forms = forms = list(map(intern, cells["FORM"]))
        sentence.lemmas, sentence.relations = values("LEMMA"), values("DEPREL")
        sentence.upos = values("UPOS") or [None] * len(forms)
        sentence.xpos = values("XPOS") or [None] * len(forms)
        sentence.feats = [feats or "_" for feats in values("FEATS")]
        if "_" in forms and sentence.lemmas:
            pairs = zip(forms, cells["LEMMA"], sentence.lemmas, strict=True)
            sentence.lemmas = ["_" if form == cell == "_" else lemma for form, cell, lemma in pairs]
        notes = cells.get("MISC", ())
        sentence.space_after = ["SpaceAfter=No" not in note for note in notes]
        if "CorrectForm=" in "".join(notes):
            found = (re.search(r"(?:^|\|)CorrectForm=([^|]+)", note) for note in notes)
            sentence.correct_forms = [each[1] if each else None for each in found]
        self._add_heads(sentence, cells.get("HEAD", ()), numbers)
        return True

    def _add_heads(self, sentence: Sentence, cells: Sequence[str], numbers: list[int]) -> None:
        try:
            sentence.heads = list(map(self.heads.__getitem__, cells))
        except ValueError as error:
            (cell,) = error.args
            fault = f"expected a head's number or _ {self._place('HEAD')}, found {cell[:40]!r}"
            raise InputError(self.source, numbers[cells.index(cell)], fault) from None
        if (head := max(filter(None, sentence.heads), default=0)) > len(cells):
            fault = f"a head in this sentence is {head}, but it has only {len(cells)} words"
            raise InputError(self.source, sentence.line, fault)

    def _word_rows(
        self, sentence: Sentence, rows: list[list[str]], numbers: list[int]
    ) -> Iterator[int]:
        """Checks the rows, notes the ranges, and gives the places of the words."""
        id_at = self.columns.index("ID") if "ID" in self.columns else None
        form_at, width = self.columns.index("FORM"), len(self.columns)
        count, covered = 0, 0
        for at, row in enumerate(rows):
            if len(row) < width or "".join(row[width:]).strip(BLANKS):
                hint = " (are they separated by spaces?)" if " " in row[0] else ""
                fault = f"expected {width} tab-separated columns, found {len(row)}{hint}"
                raise InputError(self.source, numbers[at], fault)
            if not row[form_at]:
                raise InputError(
                    self.source, numbers[at], f"the word {self._place('FORM')} is empty"
                )
            if id_at is None or (index := row[id_at]) == str(count + 1):
                count += 1
                yield at
                continue
            found = re.fullmatch(r"([0-9]+)-([0-9]{1,9})", index)
            if found and found[1] == str(count + 1) and covered <= count < int(found[2]) - 1:
                covered = int(found[2])
                note = dict(zip(self.columns, row, strict=False)).get("MISC", "")
                token = SurfaceToken(
                    intern(row[form_at]), count, covered, "SpaceAfter=No" not in note
                )
                sentence.multiword_tokens.append(token)
            elif not index.startswith(f"{count}."):  # An empty node has no form in the text.
                hint = " (is a blank line missing above it?)" if index == "1" else ""
                fault = f"expected ID {count + 1} {self._place('ID')}, found {index[:40]!r}{hint}"
                raise InputError(self.source, numbers[at], fault)
        if covered > count:
            fault = f"a range in this sentence runs past its last word, {count}"
            raise InputError(self.source, sentence.line, fault)

    def _place(self, column: str) -> str:
        return f"in column {self.columns.index(column) + 1}"
