"""Text that a teacher has labelled: a word, UPOS, XPOS, and perhaps features and a lemma."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from hinshi.errors import HinshiError, InputError
from hinshi.io.files import FilePath
from hinshi.tokens import TAGSETS
from hinshi.training.data.labels import EMPTY_CELL, TagCollector
from hinshi.training.data.silver_file import likeliest, probabilities, read_silver


class SilverReader:
    def __init__(self, tags: TagCollector) -> None:
        self.lemmas: Counter[tuple[str, ...]] = Counter()  # form, likeliest tags and lemma
        self._tags = tags
        self._cell = lru_cache(1 << 16)(self._new_cell)

    def read(self, path: FilePath, encoding: str | None) -> Iterator[tuple[list[str], bytes]]:
        """Each sentence's words, and their cells end to end."""
        parse = lru_cache(1 << 14)(self._parse)
        for first_line, forms, labels in read_silver(path, encoding):
            cells: list[bytes] = []
            try:
                for form, text in zip(forms, labels, strict=True):
                    packed, lemma = parse(text)
                    cells.append(packed)
                    if lemma:
                        self.lemmas[(form, *lemma)] += 1
            except HinshiError as error:
                raise InputError(path, first_line + len(cells), str(error)) from None
            yield forms, b"".join(cells)

    def _parse(self, columns: str) -> tuple[bytes, tuple[str, ...]]:
        given = columns.split("\t")
        if len(given) < 2 or "".join(given[4:]).strip():
            raise HinshiError(
                "expected a word, UPOS, XPOS, and perhaps features and a lemma, separated by tabs"
            )
        *cells, lemma = (*given, "", "")[:4]
        if (cells[0].strip().lower(), cells[1].strip().lower()) == TAGSETS[:2]:
            raise HinshiError("this is a title line, which a silver file does not have; remove it")
        packed = b"".join(map(self._cell, range(len(cells)), cells))
        if lemma.strip() in ("", "_"):
            return packed, ()
        return packed, (*map(likeliest, cells), lemma.strip())

    def _new_cell(self, column: int, cell: str) -> bytes:
        shares = probabilities(cell)
        if TAGSETS[column] == "feats":
            if any(tag != "_" and "=" not in tag for tag, _ in shares):
                raise HinshiError(
                    f"expected features such as Number=Plur in column 4, not {cell!r}"
                )
        elif cell.strip() == "_":
            return EMPTY_CELL
        return self._tags.cell(column, shares) if shares else EMPTY_CELL
