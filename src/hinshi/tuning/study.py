"""The Optuna study. It is kept in a database, so that it can be resumed and shared by workers."""

from __future__ import annotations

import sqlite3
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import optuna
from optuna.pruners import MedianPruner
from optuna.samplers import BaseSampler, RandomSampler, TPESampler
from optuna.storages import RDBStorage
from optuna.trial import FrozenTrial, TrialState

from hinshi.errors import HinshiError, ModelError
from hinshi.model import Model

SAMPLERS = ("tpe", "random")
RANDOM_STARTUP_TRIALS = 5  # TPE samples this many trials at random.
UNPRUNED_TRIALS = 3  # No trial is pruned until this many have completed.
UNPRUNED_EPOCHS = 2  # No trial is pruned before the end of this epoch.
HEARTBEAT_SECONDS = 10  # A trial whose worker stops sending these is marked as failed.
SQLITE_TIMEOUT_SECONDS = 60
# Workers that start together race to create the tables, and the loser has to try again.
MAX_OPEN_ATTEMPTS = 3


def open_study(storage: str, name: str, fingerprint: str) -> optuna.Study:
    """Open or create a study. `storage` is a database's URL, or the path of an SQLite file."""
    study = optuna.create_study(
        storage=_open_database(storage),
        study_name=name,
        direction="maximize",
        pruner=MedianPruner(n_startup_trials=UNPRUNED_TRIALS, n_warmup_steps=UNPRUNED_EPOCHS),
        load_if_exists=True,
    )
    if study.user_attrs.get("fingerprint", fingerprint) != fingerprint:
        raise HinshiError(
            f"the study {name!r} was made with other data or settings; "
            "name a new one with --study, or another --storage"
        )
    study.set_user_attr("fingerprint", fingerprint)
    return study


def is_model_of_study(model_path: str, storage: str, name: str) -> bool:
    """Return whether the named study exists, and wrote the model."""
    if not _is_url(storage) and not Path(storage).exists():
        return False
    try:
        study = optuna.load_study(study_name=name, storage=_open_database(storage))
        model = Model.read(model_path)
        return bool(model.description["study"] == study.user_attrs["fingerprint"])
    except (KeyError, ModelError, OSError):
        return False


def make_sampler(name: str, seed: int, trial_number: int) -> BaseSampler:
    """Return a sampler for one trial. With one seed for all, workers would repeat each other."""
    trial_seed = (seed * 1_000_003 + trial_number) % 2**32
    if name == "random":
        return RandomSampler(trial_seed)
    return TPESampler(n_startup_trials=RANDOM_STARTUP_TRIALS, seed=trial_seed)


def completed_trials(study: optuna.Study) -> list[FrozenTrial]:
    return study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])


def count_finished(study: optuna.Study) -> int:
    """Count the trials that were completed or pruned."""
    return len(study.get_trials(deepcopy=False, states=[TrialState.COMPLETE, TrialState.PRUNED]))


def enqueue_first_trial(study: optuna.Study, parameters: dict[str, Any]) -> None:
    """Queue the trial that a search starts from, unless it is already queued, running or done."""
    for trial in study.get_trials(deepcopy=False):
        if trial.user_attrs.get("is_start") and trial.state != TrialState.FAIL:
            return
    study.enqueue_trial(parameters, {"is_start": True})


def _is_url(storage: str) -> bool:
    return "://" in storage


def _open_database(storage: str) -> RDBStorage:
    if _is_url(storage):
        url = storage
        options = {}
    else:
        # A path may have characters that a URL cannot, so the file is opened by a function.
        url = "sqlite:///unused"
        connect = partial(
            sqlite3.connect, storage, timeout=SQLITE_TIMEOUT_SECONDS, check_same_thread=False
        )
        options = {"creator": connect}

    for _ in range(MAX_OPEN_ATTEMPTS):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
                return RDBStorage(url, engine_kwargs=options, heartbeat_interval=HEARTBEAT_SECONDS)
        except Exception as error:  # Each database driver has its own error classes.
            cause = str(error).partition("\n")[0]
    raise HinshiError(f"the study's storage cannot be opened: {cause}")
