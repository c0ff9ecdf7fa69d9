"""Plot the trials' accuracy against their speed and size."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from optuna.trial import FrozenTrial

from hinshi.io.figures import drawing
from hinshi.io.files import FilePath

# Maps the trial attributes that are plotted to their axis labels. Both are shown in millions.
AXIS_LABELS = {"tokens_per_second": "million tokens a second", "bytes": "megabytes"}


def plot_trials(trials: Sequence[FrozenTrial], best: FrozenTrial, path: FilePath) -> None:
    with drawing(path, (10, 4)) as figure:
        panels = figure.subplots(1, len(AXIS_LABELS), sharey=True)
        for axes, (attribute, label) in zip(panels, AXIS_LABELS.items(), strict=True):
            for depth in sorted({trial.params["depth"] for trial in trials}):
                group = [trial for trial in trials if trial.params["depth"] == depth]
                name = "1 hidden layer" if depth == 1 else f"{depth} hidden layers"
                _scatter(axes, group, attribute, label=name)
            _scatter(
                axes, [best], attribute, label="best", s=160, facecolors="none", edgecolors="black"
            )
            axes.set_xlabel(label)
            axes.grid(alpha=0.3)
        panels[0].set_ylabel("dev accuracy (%)")
        panels[-1].legend()


def _scatter(axes: Any, trials: Sequence[FrozenTrial], attribute: str, **style: Any) -> None:
    millions = [trial.user_attrs[attribute] / 1e6 for trial in trials]
    axes.scatter(millions, [trial.value for trial in trials], **style)
