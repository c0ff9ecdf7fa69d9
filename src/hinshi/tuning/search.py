"""The function `tune`, which sets up a search for training settings and runs it."""

from __future__ import annotations

import math
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

import optuna
from optuna.trial import FixedTrial

from hinshi.errors import HinshiError
from hinshi.io.files import FilePath
from hinshi.training.data.inputs import Paths, read_inputs
from hinshi.training.data.treebanks import Treebank
from hinshi.training.output import check_model_output, check_output
from hinshi.training.reporting import Report, report_nothing, report_to_stderr
from hinshi.training.settings import Settings
from hinshi.training.settings.changes import Changes
from hinshi.training.settings.presets import preset_name
from hinshi.training.starting_point import StartingPoint
from hinshi.training.train import choose_settings, prepare_new_model
from hinshi.tuning.runner import TrialRunner
from hinshi.tuning.space import nearest_parameters, suggest_settings
from hinshi.tuning.study import SAMPLERS, count_finished, enqueue_first_trial, open_study

DEFAULT_TRIALS = 30


def tune(
    treebank: Treebank,
    output: FilePath,
    *,
    dev: Treebank | None = None,
    trials: int | None = None,
    minutes: float | None = None,
    preset: str = "default",
    settings: Changes = None,
    sampler: str = "tpe",
    storage: FilePath | None = None,
    study: str = "hinshi",
    vectors: Paths = (),
    text: Paths = (),
    silver: Paths = (),
    dictionary: Paths = (),
    seed: int = 0,
    format: str | None = None,
    encoding: str | None = None,
    force: bool = False,
    report: Report | None = report_to_stderr,
) -> Settings:
    """Search for the best training settings, starting from a preset.

    Calling it again with the same arguments resumes the search. Arguments that are not listed
    here are those of `hinshi.training.train`.

    Args:
        output: The file for the best model. Its settings are written to `output` + ".json", and a
            plot of all trials to `output` + ".png".
        trials: Stop when the study has this many trials, including those of earlier calls. The
            default is 30, unless `minutes` is given.
        minutes: Stop this call after so many minutes, at the end of an epoch.
        sampler: "tpe" for Bayesian search, or "random".
        storage: An SQLite file or a database URL for the trials. By default, `output` + ".study".
        study: The study's name in the storage.

    Returns:
        The settings of the best trial.
    """
    if sampler not in SAMPLERS:
        raise HinshiError(f"sampler must be one of {', '.join(SAMPLERS)}, not {sampler!r}")
    for budget in (trials, minutes):
        if budget is not None and not budget > 0:  # This rejects NaN too.
            raise HinshiError("the budget in trials or minutes must be above 0")
    if trials is None and minutes is None:
        trials = DEFAULT_TRIALS
    max_trials = trials or math.inf
    deadline = time.monotonic() + 60 * (minutes or math.inf)

    output = Path(output)
    say = report or report_nothing
    inputs = read_inputs(
        treebank,
        dev,
        vectors=vectors,
        text=text,
        silver=silver,
        dictionaries=dictionary,
        format=format,
        encoding=encoding,
        report=say,
    )
    preset = preset_name(preset, has_silver=bool(inputs.silver))
    base_settings = choose_settings(preset, settings, inputs)
    _check_outputs(output, [*inputs.files, settings], force=force)

    first_parameters = nearest_parameters(base_settings)
    first_settings = suggest_settings(FixedTrial(first_parameters), base_settings)
    if settings is not None and first_settings != base_settings:
        say("The search replaces the layers, dropout and rates in the settings.")

    # A study can be resumed only with the same data, settings and seed.
    checksum = zlib.crc32(repr((base_settings, seed)).encode(), inputs.checksum())
    fingerprint = f"{checksum:08x}"

    @cache  # No searched setting changes the statistics, the tokenizer or the lemmatizer.
    def starting_point() -> StartingPoint:
        start = prepare_new_model(inputs, base_settings, seed=seed)
        return replace(start, description={"preset": preset, "credits": {}, "study": fingerprint})

    with _quiet_optuna():
        runner = TrialRunner(
            study=open_study(str(storage or f"{output}.study"), study, fingerprint),
            base_settings=base_settings,
            sampler_name=sampler,
            seed=seed,
            starting_point=starting_point,
            output=output,
            deadline=deadline,
            report=say,
        )
        say(f"Searching. The same command resumes; trials so far: {count_finished(runner.study)}.")
        while count_finished(runner.study) < max_trials and not runner.is_out_of_time():
            enqueue_first_trial(runner.study, first_parameters)
            runner.run_trial()
        return runner.finish()


def _check_outputs(model: Path, input_files: list[object], *, force: bool) -> None:
    check_model_output(model, input_files, force=force)
    for suffix in (".json", ".png"):
        check_output(f"{model}{suffix}", input_files)
    if model.exists() and not model.is_file():
        raise HinshiError(f"{model} must be a file: a search writes it more than once")


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
