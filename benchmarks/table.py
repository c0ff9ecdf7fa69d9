"""Results, as Markdown and as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from hinshi.io.files import replacing

Cell = str | int | float | None
Row = dict[str, Cell]


def show(cell: Cell, column: str) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int) or cell == 0:
        return f"{cell:,.0f}"
    decimals = 2 if column.endswith("%") else 2 - math.floor(math.log10(abs(cell)))
    return f"{cell:,.{max(decimals, 0)}f}"


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Row]
    note: str = ""

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        texts = {column for row in self.rows for column in row if isinstance(row[column], str)}
        lines = [columns, ["---" if column in texts else "---:" for column in columns]]
        lines += [[show(row.get(column), column) for column in columns] for row in self.rows]
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join(filter(None, [f"### {self.title}", table, self.note])) + "\n"


def add_ratios(rows: Iterable[Row], column: str, base: Row, heading: str) -> None:
    for row in rows:
        value, unit = row[column], base[column]
        assert isinstance(value, float) and isinstance(unit, float)
        row[heading] = value / unit


def write_json(path: Path, settings: Mapping[str, object], tables: Sequence[Table]) -> None:
    results = {**settings, "tables": [asdict(table) for table in tables]}
    with replacing(path) as file:
        file.write(json.dumps(results, indent=1, ensure_ascii=False).encode() + b"\n")
