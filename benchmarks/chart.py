"""The chart of accuracy against speed."""

from __future__ import annotations

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from benchmarks.contenders import OTHER_CONVENTIONS_MARK
from benchmarks.table import ResultTable
from hinshi.io.files import replacing

PUBLISHED_NAME = "UDPipe 2 with BERT"
PUBLISHED_ACCURACY = 97.13  # XPOS on the EWT test set, with gold tokens

HINSHI_COLOR = "#c2410c"
PEER_COLOR = "#1e4976"
NOTE_COLOR = "#555555"
# hinshi's two markers are close to each other and to the dashed line, so one label goes above its
# marker and one below. The offsets are in points.
HINSHI_LABEL_OFFSETS = {"hinshi": (0, 15), "hinshi, fast": (0, -16)}
PEER_LABEL_OFFSET = (8, 0)
NOTES = (
    "Points are measured in one run. The dashed line is a published score, with no speed measured.",
    "† A pretrained model that follows other conventions than EWT's, which lowers its score.",
    "The other peers are trained on EWT alone. hinshi's bundled model learned from more data.",
)


def draw_chart(accuracy: ResultTable, speed: ResultTable, path: Path) -> None:
    """Plot the tables of the sections `accuracy` and `speed`, and save the chart."""
    figure = Figure(figsize=(7.5, 4.6))
    axes = figure.add_axes((0.09, 0.25, 0.88, 0.72), xscale="log")
    rates = {row["tagger"]: row["tokens/s"] for row in speed.rows}
    for row in accuracy.rows:
        label = row["tagger"]
        name = label.removesuffix(OTHER_CONVENTIONS_MARK)
        _draw_tagger(axes, label, rates[name], row["EWT XPOS %"])
    _draw_published_score(axes)

    axes.margins(y=0.12)
    axes.set_xlim(right=4 * axes.get_xlim()[1])  # Leave room for the rightmost label.
    axes.set(xlabel="Tokens per second, on one thread", ylabel="XPOS accuracy on EWT test, %")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    figure.text(0.09, 0.02, "\n".join(NOTES), color=NOTE_COLOR, fontsize=8.5, linespacing=1.4)
    with matplotlib.rc_context({"svg.fonttype": "none"}), replacing(path) as file:
        figure.savefig(file, format=path.suffix.removeprefix("."), dpi=150)


def _draw_tagger(axes: Axes, label: str, rate: float, accuracy: float) -> None:
    if label in HINSHI_LABEL_OFFSETS:
        color = HINSHI_COLOR
        marker_size = 11
        text_style = {"xytext": HINSHI_LABEL_OFFSETS[label], "weight": "bold", "ha": "center"}
    else:
        color = PEER_COLOR
        marker_size = 7
        text_style = {"xytext": PEER_LABEL_OFFSET, "ha": "left"}
    fill = "white" if label.endswith(OTHER_CONVENTIONS_MARK) else color
    axes.plot(rate, accuracy, "o", color=color, markerfacecolor=fill, markersize=marker_size)
    axes.annotate(
        f"{label}, {accuracy:.1f}",
        (rate, accuracy),
        textcoords="offset points",
        color=color,
        va="center",
        **text_style,
    )


def _draw_published_score(axes: Axes) -> None:
    axes.axhline(PUBLISHED_ACCURACY, color=NOTE_COLOR, linestyle="--", linewidth=0.8)
    axes.text(
        x=0.01,
        y=PUBLISHED_ACCURACY + 0.15,
        s=f"{PUBLISHED_NAME}, {PUBLISHED_ACCURACY:.1f} (published)",
        color=NOTE_COLOR,
        transform=axes.get_yaxis_transform(),
        va="bottom",
    )
