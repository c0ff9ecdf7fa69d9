"""The chart of accuracy against speed."""

from __future__ import annotations

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from benchmarks.data import read_gold
from benchmarks.run import Run, rate
from hinshi.io.files import replacing

PUBLISHED = {"UDPipe 2 with BERT": 97.13}  # XPOS on EWT's test set, with gold tokens.
OURS, PEER, GREY = "#c2410c", "#1e4976", "#555555"
NOTES = (
    "Points are measured in one run. The dashed line is a published score, with no speed measured.",
    "† Its own model, which learnt other conventions than EWT's and loses by that.",
    "The other peers are trained on EWT alone; hinshi's bundled model learnt from more.",
)


def draw_chart(run: Run, path: Path) -> None:
    test = {"EWT": read_gold(run.data.treebank("en_ewt", "test"), "xpos")}
    figure = Figure(figsize=(7.5, 4.6))
    axes = figure.add_axes((0.09, 0.25, 0.88, 0.72), xscale="log")
    taggers = [run.hinshi, run.fast, *run.peers.values()]
    for tagger, result in zip(taggers, run.bulk(taggers), strict=True):
        [score], ours = run.score(tagger, "xpos", test), tagger.module == "hinshi"
        colour, point = OURS if ours else PEER, (rate(result), score)
        fill = "white" if tagger.other_conventions else colour
        axes.plot(*point, "o", color=colour, markerfacecolor=fill, markersize=11 if ours else 7)
        # Ours lie close together and by the dashed line, so one label goes above and one below.
        rise = (15 if tagger is run.hinshi else -16) if ours else 0
        axes.annotate(
            f"{tagger.label}, {score:.1f}",
            point,
            xytext=(0 if ours else 8, rise),
            textcoords="offset points",
            color=colour,
            weight="bold" if ours else "normal",
            ha="center" if ours else "left",
            va="center",
        )
    for name, score in PUBLISHED.items():
        axes.axhline(score, color=GREY, linestyle="--", linewidth=0.8)
        label, place = f"{name}, {score:.1f} (published)", axes.get_yaxis_transform()
        axes.text(0.01, score + 0.15, label, color=GREY, transform=place, va="bottom")
    axes.margins(y=0.12)
    axes.set_xlim(right=4 * axes.get_xlim()[1])  # Room for the last label.
    axes.set(xlabel="Tokens a second, on one thread", ylabel="XPOS accuracy on EWT test, %")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    figure.text(0.09, 0.02, "\n".join(NOTES), color=GREY, fontsize=8.5, linespacing=1.4)
    with matplotlib.rc_context({"svg.fonttype": "none"}), replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:], dpi=150)
