"""Text that a teacher has labelled: a word, UPOS, XPOS, and perhaps features and a lemma."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from hinshi.errors import HinshiError, InputError
from hinshi.io.files import FilePath, read_lines
from hinshi.tokens import TAGSETS
from hinshi.training.data.labels import EMPTY_CELL, TagCollector

Shares = list[tuple[str, float]]


class SilverReader:
    def __init__(self, tags: TagCollector) -> None:
        self.lemmas: Counter[tuple[str, ...]] = Counter()  # form, likeliest tags and lemma
        self._tags = tags
        self._cell = lru_cache(1 << 16)(self._new_cell)

    def read(self, path: FilePath, encoding: str | None) -> Iterator[tuple[list[str], bytes]]:
        """Each sentence's words, and their cells end to end."""
        parse = lru_cache(1 << 14)(self._parse)
        forms: list[str] = []
        labels: list[bytes] = []
        for number, line in enumerate(read_lines(path, encoding), 1):
            form, _, columns = line.partition("\t")
            if line and not line.isspace():
                try:
                    cells, lemma = parse(columns)
                except HinshiError as error:
                    raise InputError(path, number, str(error)) from None
                forms.append(form)
                labels.append(cells)
                if lemma:
                    self.lemmas[(form, *lemma)] += 1
            elif forms:
                yield forms, b"".join(labels)
                forms, labels = [], []
        if forms:
            yield forms, b"".join(labels)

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
        return packed, (*((_shares(cell) or [("_", 1)])[0][0] for cell in cells), lemma.strip())

    def _new_cell(self, column: int, cell: str) -> bytes:
        shares = _shares(cell)
        if TAGSETS[column] == "feats":
            if any(tag != "_" and "=" not in tag for tag, _ in shares):
                raise HinshiError(
                    f"expected features such as Number=Plur in column 4, not {cell!r}"
                )
        elif cell.strip() == "_":
            return EMPTY_CELL
        return self._tags.cell(column, shares) if shares else EMPTY_CELL


def _shares(cell: str) -> Shares:
    """From "NOUN" or "NOUN 0.84 ADJ 0.13"."""
    items = cell.split()
    if len(items) <= 1:
        return [(tag, 1.0) for tag in items]
    try:
        shares = list(zip(items[::2], map(float, items[1::2]), strict=True))
    except ValueError:
        shares = []
    if 0 < sum(share for _, share in shares) < 1.1 and min(share for _, share in shares) >= 0:
        return sorted((item for item in shares if item[1]), key=lambda item: -item[1])
    raise HinshiError(f"expected a tag, or tags and probabilities (NOUN 0.8 ADJ 0.2), not {cell!r}")
