"""`tune`: trials, and the files that the best of them leaves."""

from __future__ import annotations

import math
import time
import zlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import optuna

from hinshi.errors import HinshiError
from hinshi.files import FilePath
from hinshi.training.data import Paths, Treebank, hold_out, listed, read_treebank
from hinshi.training.lemmas import learn_lemmatiser
from hinshi.training.presets import preset_settings
from hinshi.training.run import Report, check_output, report_to_stderr, train
from hinshi.training.segmentation import learn_segmenter
from hinshi.training.settings import Settings, with_changes
from hinshi.training.vectors import read_vectors
from hinshi.tuning.results import Results
from hinshi.tuning.space import point_of
from hinshi.tuning.study import SAMPLERS, finished_count, make_sampler, open_study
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
    everything = read_treebank(treebank, format, encoding)
    sentences, dev_sentences = (
        hold_out(everything) if dev is None else (everything, read_treebank(dev, format, encoding))
    )
    vectors, text, output = listed(vectors), listed(text), Path(output)
    inputs = [*{each.source for each in everything + dev_sentences}, *vectors, *text]
    for suffix in ("", ".json", ".png"):
        check_output(Path(f"{output}{suffix}"), inputs)
    if output.exists() and not output.is_file():
        raise HinshiError(f"{output} must be a file: a search writes it more than once")
    data = [(each.forms, each.upos, each.xpos) for each in sentences + dev_sentences]
    sizes = [Path(path).stat().st_size for path in vectors + text]
    fingerprint = f"{zlib.crc32(repr((data, sizes, base, seed)).encode()):08x}"
    known_words = read_vectors(vectors[0], base.most_words).words if vectors else []

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        record = open_study(str(storage or f"{output}.study"), study, fingerprint)
        trainer = partial(
            train,
            sentences,
            dev=dev_sentences,
            preset=preset,
            vectors=vectors,
            text=text,
            seed=seed,
            encoding=encoding,
            raw_text=False,
            report=None,
        )
        dev_forms = [sentence.forms for sentence in dev_sentences]
        search = Trials(
            record, base, trainer, dev_forms, deadline, report or (lambda message: None)
        )
        results = Results(
            output,
            fingerprint,
            lambda pairs: (
                learn_segmenter(everything, seed) | learn_lemmatiser(everything, pairs, known_words)
            ),
        )
        if not record.trials:
            record.enqueue_trial(point_of(base), skip_if_exists=True)
        while finished_count(record) < most_trials and not search.is_late():
            tagger = search.run_one(partial(make_sampler, sampler, seed))
            if tagger:
                results.write(tagger, record)
        return search.finish(results)
    finally:
        optuna.logging.set_verbosity(verbosity)
