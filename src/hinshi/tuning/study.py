"""The Optuna study, whose storage outlives a process and may be shared by several."""

from __future__ import annotations

import sqlite3
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import optuna
from optuna.samplers import BaseSampler, RandomSampler, TPESampler
from optuna.trial import FrozenTrial, TrialState

from hinshi.errors import HinshiError, ModelError
from hinshi.model import Model

SAMPLERS = ("tpe", "random")
# Trials before the sampler and the pruner trust what they have seen.
STARTUP_TRIALS = 5
HEARTBEAT_SECONDS = 10


def is_model_of_study(model_path: str, storage: str, name: str) -> bool:
    if "://" not in storage and not Path(storage).exists():
        return False
    try:
        study = optuna.load_study(study_name=name, storage=_open_storage(storage))
        return bool(Model.read(model_path).description["study"] == study.user_attrs["fingerprint"])
    except (KeyError, ModelError, OSError):
        return False


def _open_storage(storage: str) -> optuna.storages.RDBStorage:
    """`storage` is a database's URL, or the path of an SQLite file."""
    url = storage
    options = {}
    if "://" not in storage:  # Opened directly, as a path may hold what a URL cannot.
        connect = partial(sqlite3.connect, storage, timeout=60, check_same_thread=False)
        url = "sqlite:///unused"
        options = {"creator": connect}
    # Workers that start together race to make the tables, and the loser has to look again.
    for attempts_left in (2, 1, 0):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
                # The heartbeat lets a killed worker's trial be marked as failed.
                database = optuna.storages.RDBStorage(
                    url, engine_kwargs=options, heartbeat_interval=HEARTBEAT_SECONDS
                )
            break
        except Exception as error:  # Each database driver has error classes of its own.
            if not attempts_left:
                cause = str(error).partition("\n")[0]
                raise HinshiError(f"the study's storage cannot be opened: {cause}") from None
    return database


def open_study(storage: str, name: str, fingerprint: str) -> optuna.Study:
    database = _open_storage(storage)
    pruner = optuna.pruners.MedianPruner(n_startup_trials=STARTUP_TRIALS - 2, n_warmup_steps=2)
    study = optuna.create_study(
        storage=database, study_name=name, direction="maximize", pruner=pruner, load_if_exists=True
    )
    if study.user_attrs.get("fingerprint", fingerprint) != fingerprint:
        raise HinshiError(
            f"the study {name!r} was made with other data or settings; "
            "name a new one with --study, or another --storage"
        )
    study.set_user_attr("fingerprint", fingerprint)
    return study


def make_sampler(kind: str, seed: int, trial_number: int) -> BaseSampler:
    """Seeded for each trial, so that neither workers nor a resumed search repeat one."""
    trial_seed = (seed * 1_000_003 + trial_number) % 2**32
    if kind == "random":
        return RandomSampler(trial_seed)
    return TPESampler(n_startup_trials=STARTUP_TRIALS, seed=trial_seed)


def completed(study: optuna.Study) -> list[FrozenTrial]:
    return study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])


def finished_count(study: optuna.Study) -> int:
    return len(study.get_trials(deepcopy=False, states=[TrialState.COMPLETE, TrialState.PRUNED]))


def enqueue_start(study: optuna.Study, parameters: dict[str, Any]) -> None:
    """Queues the search's first trial, unless it is queued or has run without being killed."""
    for trial in study.get_trials(deepcopy=False):
        if trial.user_attrs.get("is_start") and trial.state != TrialState.FAIL:
            return
    study.enqueue_trial(parameters, {"is_start": True})
