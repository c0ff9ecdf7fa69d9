"""`tune`: running a search, and writing the best trial's model, settings and plot."""

from __future__ import annotations

import math
import time
import zlib
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import optuna
from optuna.trial import FixedTrial

from hinshi.errors import HinshiError
from hinshi.io.files import FilePath
from hinshi.tagger import Tagger
from hinshi.training.data.inputs import Paths, read_inputs
from hinshi.training.data.treebanks import Treebank
from hinshi.training.loop import OnEpoch
from hinshi.training.output import check_model_output, check_output
from hinshi.training.reporting import Report, report_nothing, report_to_stderr
from hinshi.training.settings import Settings
from hinshi.training.settings.changes import Changes
from hinshi.training.settings.presets import preset_name
from hinshi.training.train import choose_settings, fit, prepare_new_model
from hinshi.tuning.space import parameters_of, suggest
from hinshi.tuning.study import SAMPLERS, enqueue_start, finished_count, make_sampler, open_study
from hinshi.tuning.trials import Trials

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
    """Search for the best settings; write them, their model and a plot. See docs/training.md.

    `trials` counts all those of the study, and `minutes` the time of this call.
    """
    if sampler not in SAMPLERS:
        raise HinshiError(f"sampler must be one of {', '.join(SAMPLERS)}, not {sampler!r}")
    if any(budget is not None and not budget > 0 for budget in (trials, minutes)):
        raise HinshiError("the budget in trials or minutes must be above 0")
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    max_trials = trials or (math.inf if minutes else DEFAULT_TRIALS)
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
    base = choose_settings(preset, settings, inputs)
    check_model_output(output, [*inputs.files, settings], force=force)
    for suffix in (".json", ".png"):
        check_output(f"{output}{suffix}", [*inputs.files, settings])
    if output.exists() and not output.is_file():
        raise HinshiError(f"{output} must be a file: a search writes it more than once")
    fingerprint = f"{zlib.crc32(repr((base, seed)).encode(), inputs.checksum()):08x}"
    if settings is not None and suggest(FixedTrial(parameters_of(base)), base) != base:
        say("The search replaces the layers, dropout and rates in the settings.")

    # No searched setting changes the statistics, the tokeniser or the lemmas.
    prepare = cache(lambda: prepare_new_model(inputs, base, seed=seed))

    def trainer(settings: Settings, on_epoch: OnEpoch | None = None) -> Tagger:
        description = {"preset": preset, "credits": {}, "study": fingerprint}
        start = replace(prepare(), settings=settings, description=description)
        return fit(start, on_epoch=on_epoch)

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        optuna_study = open_study(str(storage or f"{output}.study"), study, fingerprint)
        dev_forms = [sentence.forms for sentence in inputs.dev]
        search = Trials(optuna_study, base, trainer, dev_forms, output, deadline, say)
        say(f"Searching. The same command resumes; trials so far: {finished_count(optuna_study)}.")
        while finished_count(optuna_study) < max_trials and not search.is_past_deadline():
            enqueue_start(optuna_study, parameters_of(base))
            search.run_one(partial(make_sampler, sampler, seed))
        return search.finish()
    finally:
        optuna.logging.set_verbosity(verbosity)
