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
    parser.add_argument(
        "--trials", type=int, help="stop when the study has this many trials (default: 30)"
    )
    parser.add_argument("--minutes", type=float, help="stop after this many minutes")
    parser.add_argument(
        "--sampler",
        choices=SAMPLERS,
        default="tpe",
        help="tpe for Bayesian search (default), or random",
    )
    parser.add_argument(
        "--storage", help="an SQLite file or a database's URL (default: MODEL.study)"
    )
    parser.add_argument("--study", default="hinshi", help="the study's name in the storage")


def run(arguments: argparse.Namespace) -> None:
    from hinshi.tuning import tune

    if not arguments.force:
        _check_outputs(arguments.output, arguments.storage, arguments.study)
    tune(
        arguments.train,
        arguments.output,
        trials=arguments.trials,
        minutes=arguments.minutes,
        sampler=arguments.sampler,
        storage=arguments.storage,
        study=arguments.study,
        **shared_options(arguments),
    )


def _check_outputs(model: str, storage: str | None, study: str) -> None:
    """Refuse to replace existing files, unless the study that is being resumed wrote them."""
    try:
        for suffix in ("", ".json", ".png"):
            check_replaceable(f"{model}{suffix}")
    except InputError:
        if not is_model_of_study(model, storage or f"{model}.study", study):
            raise
