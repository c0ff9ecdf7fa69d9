"""Search for the best training settings, with Optuna.

Writes the best model to MODEL, its settings to MODEL.json (for `hinshi train --settings`), and a
plot to MODEL.png. Run the same command again to resume, or several times at once to share the work.
"""

from __future__ import annotations

import argparse

from hinshi.cli.train import add_shared_arguments, shared_options
from hinshi.errors import InputError
from hinshi.io.files import check_replaceable
from hinshi.tuning.study import SAMPLERS, is_model_of_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument
    add("--trials", type=int, help="stop when the study has this many (default: 30)")
    add("--minutes", type=float, help="stop after this long")
    add("--sampler", choices=SAMPLERS, default="tpe", help="Bayesian (default) or random search")
    add("--storage", help="an SQLite file or a database's URL (default: MODEL.study)")
    add("--study", default="hinshi", help="the study's name in the storage")


def run(arguments: argparse.Namespace) -> None:
    from hinshi.tuning import tune

    if not arguments.force:
        _check_outputs(arguments.output, arguments.storage, arguments.study)
    own = {
        name: getattr(arguments, name)
        for name in ("trials", "minutes", "sampler", "storage", "study")
    }
    tune(arguments.train, arguments.output, **own, **shared_options(arguments))


def _check_outputs(model: str, storage: str | None, study: str) -> None:
    """A study that is resumed may replace its own model, with that model's settings and plot."""
    try:
        for suffix in ("", ".json", ".png"):
            check_replaceable(f"{model}{suffix}")
    except InputError:
        if not is_model_of_study(model, storage or f"{model}.study", study):
            raise
