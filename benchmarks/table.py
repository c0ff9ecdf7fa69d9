"""Tables of results, and writing them as Markdown, as JSON and into the pages of the docs."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from benchmarks.timing import Measurement
from hinshi.io.files import replacing

Cell = str | int | float | None
ResultRow = dict[str, Cell]  # by column heading

# Times vary by about a tenth between runs, so a third digit would be noise.
SIGNIFICANT_DIGITS = 2
PERCENT_DECIMALS = 2
MARKED_TEXT = re.compile(
    r"(?P<start><!-- table: (?P<name>[\w-]+) -->\n)"
    r"(?:(?!<!-- table:).)*?"  # If the end marker is missing, do not run on into the next table.
    r"(?P<end><!-- end of table -->)",
    re.DOTALL,
)


@dataclass(frozen=True)
class ResultTable:
    """A table of results.

    Integers are shown in full, columns whose heading ends in "%" with two decimals, and other
    numbers with two significant digits. `decimals` overrides that for the columns that it names.
    """

    name: str  # identifies the table in a page's markers and in JSON
    title: str
    rows: list[ResultRow]
    decimals: Mapping[str, int] = field(default_factory=dict)

    def to_markdown(self) -> str:
        """Return the table without its title."""
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        lines = [columns, [self._alignment(column) for column in columns]]
        for row in self.rows:
            lines.append([self._format(row.get(column), column) for column in columns])
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def _alignment(self, column: str) -> str:
        has_text = any(isinstance(row.get(column), str) for row in self.rows)
        return "---" if has_text else "---:"

    def _format(self, cell: Cell, column: str) -> str:
        if cell is None:
            return "-"
        if isinstance(cell, str):
            return cell
        if isinstance(cell, int):
            return f"{cell:,}"
        if column in self.decimals:
            return f"{cell:,.{self.decimals[column]}f}"
        if column.endswith("%"):
            return f"{cell:.{PERCENT_DECIMALS}f}"
        return format_significant(cell)


def format_significant(number: float) -> str:
    """Round to two significant digits, without an exponent: 2165917 gives "2,200,000"."""
    if number == 0:
        return "0"
    rounded = float(f"{number:.{SIGNIFICANT_DIGITS}g}")
    magnitude = math.floor(math.log10(abs(rounded)))
    decimals = max(SIGNIFICANT_DIGITS - 1 - magnitude, 0)
    return f"{rounded:,.{decimals}f}"


def speed_ratios(
    result: Measurement, results: Mapping[str, Measurement], references: Iterable[str]
) -> ResultRow:
    """Return the cells "× NAME": how many times as fast `result` is as each reference.

    A reference that is not in `results`, such as a peer that was left out, gets no cell.
    """
    return {f"× {name}": result.rate / results[name].rate for name in references if name in results}


def speed_rows(results: Mapping[str, Measurement], references: Sequence[str]) -> list[ResultRow]:
    """Return a row for each tagger, with its tokens, its rate and its ratios to the references."""
    return [
        {
            "tagger": name,
            "tokens": result.count,
            "tokens/s": result.rate,
            **speed_ratios(result, results, references),
        }
        for name, result in results.items()
    ]


def write_json(path: Path, settings: Mapping[str, object], tables: Sequence[ResultTable]) -> None:
    """Save the settings of a run and its tables, without rounding."""
    results = {**settings, "tables": [asdict(table) for table in tables]}
    with replacing(path) as file:
        file.write(json.dumps(results, indent=1, ensure_ascii=False).encode() + b"\n")


def replace_marked_text(page: Path, texts: Mapping[str, str]) -> None:
    """Put `texts[NAME]` between `<!-- table: NAME -->` and `<!-- end of table -->` in a page."""

    def with_new_text(match: re.Match[str]) -> str:
        if match["name"] not in texts:
            return match[0]
        return f"{match['start']}{texts[match['name']]}\n{match['end']}"

    updated = MARKED_TEXT.sub(with_new_text, page.read_text("utf-8"))
    with replacing(page) as file:
        file.write(updated.encode())
