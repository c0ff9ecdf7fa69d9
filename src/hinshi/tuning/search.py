"""`tune`: trials, and the files that the best of them leaves."""

from __future__ import annotations

import math
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import optuna
from optuna.trial import FixedTrial

from hinshi.errors import HinshiError
from hinshi.files import FilePath
from hinshi.tagger import Tagger
from hinshi.training.arrays import Arrays
from hinshi.training.epochs import Report, report_to_stderr, say_nothing
from hinshi.training.lemmas import learn_lemmatiser
from hinshi.training.presets import preset_settings
from hinshi.training.run import train
from hinshi.training.segmentation import learn_segmenter
from hinshi.training.settings import Settings, with_changes
from hinshi.training.sources import Paths, Sources, Treebank
from hinshi.tuning.results import Results
from hinshi.tuning.space import point_of, suggest
from hinshi.tuning.study import SAMPLERS, ensure_tried, finished_count, make_sampler, open_study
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
    settings: Settings | Mapping[str, Any] | FilePath | None = None,
    sampler: str = "tpe",
    storage: FilePath | None = None,
    study: str = "hinshi",
    vectors: Paths = (),
    text: Paths = (),
    seed: int = 0,
    format: str | None = None,
    encoding: str | None = None,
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
    most_trials = trials or (math.inf if minutes else DEFAULT_TRIALS)
    base = with_changes(preset_settings(preset), settings)
    sources = Sources.read(treebank, dev, (vectors, text, ()), format, encoding)
    output, say = Path(output), report or say_nothing
    sources.check_model_output(output, settings)
    for suffix in (".json", ".png"):
        sources.check_output(f"{output}{suffix}", settings)
    if output.exists() and not output.is_file():
        raise HinshiError(f"{output} must be a file: a search writes it more than once")
    fingerprint = f"{zlib.crc32(repr((base, seed)).encode(), sources.checksum()):08x}"
    if settings is not None and suggest(FixedTrial(point_of(base)), base) != base:
        say("The search replaces the layers, dropout and rates in the settings.")

    def learn_raw_text(pairs: Sequence[tuple[str, str]]) -> Arrays:
        known_words = next(sources.embeddings(base)).words if sources.vectors else []
        lemmas = learn_lemmatiser(sources.everything, pairs, known_words)
        return learn_segmenter(sources.everything, seed) | lemmas

    files = {"dev": sources.dev, "vectors": sources.vectors, "text": sources.text}
    options = {"preset": preset, "seed": seed, "encoding": encoding, "raw_text": False}
    trainer: Callable[..., Tagger] = train
    trainer = partial(trainer, sources.sentences, report=None, **files, **options)
    results = Results(output, fingerprint, learn_raw_text)

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        record = open_study(str(storage or f"{output}.study"), study, fingerprint)
        search = Trials(record, base, trainer, [each.forms for each in sources.dev], deadline, say)
        say(f"Searching. The same command resumes; trials so far: {finished_count(record)}.")
        while finished_count(record) < most_trials and not search.is_late():
            ensure_tried(record, point_of(base))
            tagger = search.run_one(partial(make_sampler, sampler, seed))
            if tagger:
                results.write(tagger, record)
        return search.finish(results)
    finally:
        optuna.logging.set_verbosity(verbosity)
