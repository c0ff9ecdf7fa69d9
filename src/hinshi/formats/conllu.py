"""Tagged sentences from CoNLL-U, CoNLL-U Plus and CoNLL-X."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from sys import intern

from hinshi.errors import InputError
from hinshi.formats.columns import Values, place_tags, value_of, with_first_sentences
from hinshi.formats.conllu_layout import PLUS_COMMENT, ConlluLayout, columns_in
from hinshi.formats.lines import BLANKS, with_head
from hinshi.formats.sentence import Sentence, SurfaceToken

WORDS_IN_BATCH = 1000


def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    head, lines = with_head(lines)
    return _Reader(ConlluLayout.of(head, source).columns, source).sentences(lines)


def read_conllx(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    """As CoNLL-U, but the two tag columns may hold one tag set."""
    first, sentences = with_first_sentences(read(lines, source))
    if any(any(s.upos) and any(s.xpos) and s.upos != s.xpos for s in first):
        return sentences
    return place_tags(map(_with_one_tag, sentences))


def _with_one_tag(sentence: Sentence) -> Sentence:
    sentence.xpos = sentence.xpos if any(sentence.xpos) else sentence.upos
    sentence.upos = [None] * len(sentence.forms)
    return sentence


class _Heads(dict[str, int | None]):
    def __missing__(self, cell: str) -> int | None:
        if value_of(cell) and not re.fullmatch(r"\d{1,18}", cell):
            raise ValueError(cell)
        self[cell] = head = int(cell) if value_of(cell) else None
        return head


class _Reader:
    """Gathers the rows of many sentences, and then takes them apart a column at a time."""

    def __init__(self, columns: tuple[str, ...], source: str) -> None:
        self.columns, self.source = columns, source
        self.values, self.heads = Values(), _Heads()
        self.rows: list[str] = []  # Those of words.
        self.numbers: list[int] = []  # Their lines.

    def sentences(self, lines: Iterable[str]) -> Iterator[Sentence]:
        sentence = Sentence([], [], [], source=self.source, starts_paragraph=True)
        batch: list[tuple[Sentence, int]] = []  # Each with its number of words.
        count, tabs, rows, numbers = 0, len(self.columns) - 1, self.rows, self.numbers
        starts_with_id = self.columns[0] == "ID"  # If not, a row may start with the word #.
        starts = [f"{id}\t" for id in range(1, 200)] if starts_with_id else []
        for number, line in enumerate(chain(lines, [""]), 1):
            if count < len(starts) and line.startswith(starts[count]) and line.count("\t") == tabs:
                pass  # The next word, as nearly every line is.
            elif not line.strip(BLANKS):
                self._end(sentence, count)
                if count:
                    batch.append((sentence, count))
                    sentence, count = Sentence([], [], [], source=self.source), 0
                if len(rows) >= WORDS_IN_BATCH:
                    yield from self._filled(batch)
                    batch = []
                continue
            elif line[0] == "#" and (starts_with_id or "\t" not in line):
                self._add_comment(sentence, line, number)
                continue
            elif not (line := self._word_row(sentence, line, number, count)):
                continue
            rows.append(line)
            numbers.append(number)
            count += 1
        yield from self._filled(batch)

    def _add_comment(self, sentence: Sentence, line: str, number: int) -> None:
        key, _, value = line[1:].partition("=")
        if (key := key.strip()) == "text":
            sentence.text = value.strip()
        elif key.startswith(("newpar", "newdoc")):
            sentence.starts_paragraph = True
        elif line.startswith(PLUS_COMMENT) and columns_in(line) != self.columns:
            fault = "the columns change here; split the file at this line"
            raise InputError(self.source, number, fault)

    def _word_row(self, sentence: Sentence, line: str, number: int, count: int) -> str:
        """The row without blank cells at its end, or "" for a range or an empty node."""
        cells, width = line.split("\t"), len(self.columns)
        if len(cells) < width or "".join(cells[width:]).strip(BLANKS):
            hint = " (are they separated by spaces?)" if " " in cells[0] else ""
            fault = f"expected {width} tab-separated columns, found {len(cells)}{hint}"
            raise InputError(self.source, number, fault)
        row = dict(zip(self.columns, cells, strict=False))
        if not row["FORM"]:
            raise self._empty_word(number)
        if (index := row.get("ID", str(count + 1))) == str(count + 1):
            return "\t".join(cells[:width])
        ranges = sentence.multiword_tokens
        is_free = not ranges or ranges[-1].stop <= count
        span = re.fullmatch(r"([0-9]+)-([0-9]{1,9})", index)
        if span and span[1] == str(count + 1) and is_free and int(span[2]) > count + 1:
            spaced = "SpaceAfter=No" not in row.get("MISC", "")
            ranges.append(SurfaceToken(intern(row["FORM"]), count, int(span[2]), spaced))
        elif not index.startswith(f"{count}."):
            hint = " (is a blank line missing above it?)" if index == "1" else ""
            fault = f"expected ID {count + 1} {self._place('ID')}, found {index[:40]!r}{hint}"
            raise InputError(self.source, number, fault)
        sentence.line = sentence.line or (0 if count else number)
        return ""

    def _end(self, sentence: Sentence, count: int) -> None:
        if count:
            sentence.line = sentence.line or self.numbers[-count]
        if sentence.multiword_tokens and sentence.multiword_tokens[-1].stop > count:
            fault = f"a range in this sentence runs past its last word, {count}"
            raise InputError(self.source, sentence.line, fault)

    def _filled(self, batch: list[tuple[Sentence, int]]) -> Iterator[Sentence]:
        every = "\t".join(self.rows).split("\t") if self.rows else []
        cells = {name: every[at :: len(self.columns)] for at, name in enumerate(self.columns)}
        forms, notes = list(map(intern, cells["FORM"])), cells.get("MISC", [])
        if "" in forms:
            raise self._empty_word(self.numbers[forms.index("")])
        lemmas, upos, xpos, relations = (
            list(map(self.values.__getitem__, cells.get(name, ())))
            for name in ("LEMMA", "UPOS", "XPOS", "DEPREL")
        )
        upos, xpos = upos or [None] * len(forms), xpos or [None] * len(forms)
        if "_" in forms and lemmas:
            pairs = zip(forms, cells["LEMMA"], lemmas, strict=True)
            lemmas = ["_" if form == cell == "_" else lemma for form, cell, lemma in pairs]
        feats: list[str | None] = [self.values[cell] or "_" for cell in cells.get("FEATS", ())]
        heads = self._heads(cells.get("HEAD", []))
        spaces = ["SpaceAfter=No" not in note for note in notes]
        self.rows.clear()
        self.numbers.clear()
        first = 0
        for sentence, count in batch:
            at, first = slice(first, first + count), first + count
            sentence.forms, sentence.upos, sentence.xpos = forms[at], upos[at], xpos[at]
            sentence.lemmas, sentence.feats, sentence.heads = lemmas[at], feats[at], heads[at]
            sentence.relations, sentence.space_after = relations[at], spaces[at]
            if "CorrectForm=" in "".join(notes[at]):
                found = (re.search(r"(?:^|\|)CorrectForm=([^|]+)", note) for note in notes[at])
                sentence.correct_forms = [each[1] if each else None for each in found]
            if (head := max(filter(None, sentence.heads), default=0)) > count:
                fault = f"a head in this sentence is {head}, but it has only {count} words"
                raise InputError(self.source, sentence.line, fault)
            yield sentence

    def _heads(self, cells: list[str]) -> list[int | None]:
        try:
            return list(map(self.heads.__getitem__, cells))
        except ValueError as error:
            (cell,) = error.args
            fault = f"expected a head's number or _ {self._place('HEAD')}, found {cell[:40]!r}"
            raise InputError(self.source, self.numbers[cells.index(cell)], fault) from None

    def _empty_word(self, number: int) -> InputError:
        return InputError(self.source, number, f"the word {self._place('FORM')} is empty")

    def _place(self, column: str) -> str:
        return f"in column {self.columns.index(column) + 1}"
