"""Format results as Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from statistics import fmean, stdev


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] * len(header)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def mean_and_deviation(scores: Sequence[float]) -> str:
    """Return "95.27 ± 0.04", or only the mean if there is one score."""
    if len(scores) == 1:
        return f"{scores[0]:.2f}"
    return f"{fmean(scores):.2f} ± {stdev(scores):.2f}"
