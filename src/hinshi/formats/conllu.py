"""Reading tagged sentences from CoNLL-U, CoNLL-U Plus and CoNLL-X."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from sys import intern
from typing import cast

from hinshi.errors import InputError
from hinshi.formats.columns import CellValues, assign_tagset, cell_value, peek_sample
from hinshi.formats.conllu_layout import ConlluLayout
from hinshi.formats.layout import detect_layout
from hinshi.formats.sentence import Sentence, SurfaceToken
from hinshi.formats.words import BlockReader, ParsedBlock
from hinshi.io.files import InputFile

TEXT_COMMENT = "# text = "
CORRECT_FORM = re.compile(r"(?:^|\|)CorrectForm=([^|]+)")


def read(file: InputFile) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-U or CoNLL-U Plus file."""
    layout = cast(ConlluLayout, detect_layout(file, "conllu"))
    builder = _SentenceBuilder(layout.columns, file.name)
    for block in BlockReader("conllu", layout, file.name).parse_all(file.text()):
        yield from builder.build(block)


def read_conllx(file: InputFile) -> Iterator[Sentence]:
    """Yield the sentences of a CoNLL-X file, whose two tag columns may hold the same tag set."""
    sample, sentences = peek_sample(read(file))
    if any(map(_has_two_tagsets, sample)):
        return sentences
    return assign_tagset(map(_merge_tag_columns, sentences))


def _has_two_tagsets(sentence: Sentence) -> bool:
    return any(sentence.upos) and any(sentence.xpos) and sentence.upos != sentence.xpos


def _merge_tag_columns(sentence: Sentence) -> Sentence:
    if not any(sentence.xpos):
        sentence.xpos = sentence.upos
    sentence.upos = [None] * len(sentence.forms)
    return sentence


class _FeatureValues(dict[str, str | None]):
    """A cache of the FEATS column's values, in which an empty cell is "_"."""

    def __missing__(self, cell: str) -> str:
        features = cell_value(cell) or "_"
        self[cell] = features
        return features


class _HeadValues(dict[str, int | None]):
    """A cache of the HEAD column's values. A cell that is not a number raises `ValueError`."""

    def __missing__(self, cell: str) -> int | None:
        if cell_value(cell) is None:
            head = None
        elif re.fullmatch(r"\d{1,18}", cell):
            head = int(cell)
        else:
            raise ValueError(cell)
        self[cell] = head
        return head


class _SentenceBuilder:
    """Makes sentences of the rows that the native reader has checked.

    It converts a whole block one column at a time, which is much faster than one row at a time.
    """

    def __init__(self, columns: tuple[str, ...], source: str) -> None:
        self._columns = columns
        self._source = source
        self._values = CellValues()
        self._features = _FeatureValues()
        self._heads = _HeadValues()
        # What the comments so far say about the next sentence.
        self._document: dict[str, object] = {}
        self._starts_paragraph = True
        self._text: str | None = None

    def build(self, block: ParsedBlock) -> list[Sentence]:
        sentences = self._read_words(block) if block.forms else []
        other_lines = deque(block.other_lines)
        start = 0
        for sentence, end in zip(sentences, block.sentence_ends, strict=True):
            while other_lines:
                word_index, line_number, line = other_lines[0]
                if word_index >= end:  # The line belongs to a later sentence.
                    break
                other_lines.popleft()
                # The two most common comments take a short cut.
                if line.startswith("# sent_id"):
                    continue
                if line.startswith(TEXT_COMMENT):
                    self._text = line.removeprefix(TEXT_COMMENT).strip()
                elif self._is_comment(line):
                    self._read_comment(line)
                else:
                    self._read_multiword_token(sentence, word_index - start, line_number, line)
            sentence.text = self._text
            sentence.document = self._document
            sentence.starts_paragraph = self._starts_paragraph
            self._text = None
            self._starts_paragraph = False
            start = end
        for _, _, line in other_lines:  # These belong to the next block's first sentence.
            if self._is_comment(line):
                self._read_comment(line)
        return sentences

    def _is_comment(self, line: str) -> bool:
        # If the first column is not ID, a row may start with the word "#".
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
        elif key == "file":  # `hinshi tag` writes this when it merges files that have documents.
            document: dict[str, object] = {"file": value.strip()}
            if "document" in self._document:
                document["id"] = self._document["document"]
            self._document = document
        elif key == "fields":
            # `hinshi tag` writes a JSON object here. Anything else is another program's comment.
            with suppress(ValueError, TypeError, RecursionError):
                self._document = self._document | json.loads(value)

    def _read_multiword_token(
        self, sentence: Sentence, first_word: int, line_number: int, line: str
    ) -> None:
        """Add the token from a row with an ID such as 1-2. Ignore an empty node, such as 2.1."""
        row = dict(zip(self._columns, line.split("\t"), strict=False))
        first_id, dash, last_id = row["ID"].partition("-")
        if dash and first_id.isdecimal():
            space_after = "SpaceAfter=No" not in row.get("MISC", "")
            token = SurfaceToken(intern(row["FORM"]), first_word, int(last_id), space_after)
            sentence.multiword_tokens.append(token)
            sentence.line = min(sentence.line, line_number)

    def _read_words(self, block: ParsedBlock) -> list[Sentence]:
        """Make the block's sentences from its word rows alone."""
        cells = self._split_columns(block.rows)
        forms = list(map(intern, block.forms))
        no_tags: list[str | None] = [None] * len(forms)
        upos = self._read_column(cells, "UPOS") or no_tags
        xpos = self._read_column(cells, "XPOS") or no_tags
        lemmas = self._read_lemmas(cells, forms)
        relations = self._read_column(cells, "DEPREL")
        feats = list(map(self._features.__getitem__, cells.get("FEATS", ())))
        heads = self._read_heads(cells.get("HEAD", []), block.line_numbers)
        misc = cells.get("MISC", [])
        space_after = ["SpaceAfter=No" not in cell for cell in misc]
        has_corrections = "CorrectForm=" in "".join(misc)

        sentences = []
        for span in block.sentence_slices():
            sentence = Sentence(
                forms[span],
                upos[span],
                xpos[span],
                lemmas=lemmas[span],
                heads=heads[span],
                relations=relations[span],
                space_after=space_after[span],
                source=self._source,
                line=block.line_numbers[span.start],
                feats=feats[span],
                document=self._document,
            )
            if has_corrections and "CorrectForm=" in "".join(misc[span]):
                sentence.correct_forms = [_correct_form(cell) for cell in misc[span]]
            _check_heads(sentence)
            sentences.append(sentence)
        return sentences

    def _split_columns(self, rows: list[str]) -> dict[str, list[str]]:
        width = len(self._columns)
        cells = "\t".join(rows).split("\t")
        if len(cells) != width * len(rows):  # Some rows end in extra blank cells.
            cells = [cell for row in rows for cell in row.split("\t")[:width]]
        return {name: cells[index::width] for index, name in enumerate(self._columns)}

    def _read_column(self, cells: dict[str, list[str]], name: str) -> list[str | None]:
        """Return a column's values, or an empty list if the file lacks the column."""
        return list(map(self._values.__getitem__, cells.get(name, ())))

    def _read_lemmas(self, cells: dict[str, list[str]], forms: list[str]) -> list[str | None]:
        lemmas = self._read_column(cells, "LEMMA")
        if lemmas and "_" in forms:
            # For the word "_", the cell "_" is a real lemma rather than a missing one.
            for index, form in enumerate(forms):
                if form == "_" and cells["LEMMA"][index] == "_":
                    lemmas[index] = "_"
        return lemmas

    def _read_heads(self, cells: list[str], line_numbers: list[int]) -> list[int | None]:
        try:
            return list(map(self._heads.__getitem__, cells))
        except ValueError as error:
            cell = error.args[0]
            column = self._columns.index("HEAD") + 1
            message = f"expected a head's number or _ in column {column}, found {cell[:40]!r}"
            raise InputError(self._source, line_numbers[cells.index(cell)], message) from None


def _correct_form(misc_cell: str) -> str | None:
    match = CORRECT_FORM.search(misc_cell)
    return match[1] if match else None


def _check_heads(sentence: Sentence) -> None:
    word_count = len(sentence.forms)
    max_head = max(filter(None, sentence.heads), default=0)
    if max_head > word_count:
        message = f"a head in this sentence is {max_head}, but it has only {word_count} words"
        raise InputError(sentence.source, sentence.line, message)
