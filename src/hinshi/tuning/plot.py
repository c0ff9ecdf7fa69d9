"""The trials' accuracy against their speed and size."""

from __future__ import annotations

from collections.abc import Sequence

from optuna.trial import FrozenTrial

from hinshi.io.figures import drawing
from hinshi.io.files import FilePath

MEASURES = {"tokens_per_second": "million tokens a second", "bytes": "megabytes"}


def plot_trials(trials: Sequence[FrozenTrial], best: FrozenTrial, path: FilePath) -> None:
    with drawing(path, (10, 4)) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, (measure, label) in zip(panels, MEASURES.items(), strict=True):
            for depth in sorted({trial.params["depth"] for trial in trials}):
                chosen = [trial for trial in trials if trial.params["depth"] == depth]
                millions = [trial.user_attrs[measure] / 1e6 for trial in chosen]
                name = "1 hidden layer" if depth == 1 else f"{depth} hidden layers"
                axes.scatter(millions, [trial.value for trial in chosen], label=name)
            best_millions = best.user_attrs[measure] / 1e6
            axes.scatter(
                best_millions, best.value, 160, facecolors="none", edgecolors="black", label="best"
            )
            axes.set_xlabel(label)
            axes.grid(alpha=0.3)
        panels[0].set_ylabel("dev accuracy (%)")
        panels[1].legend()
