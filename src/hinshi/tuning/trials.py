"""Running trials, stopping the poor ones early, and writing the best one's files."""

from __future__ import annotations

import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import optuna
from optuna.trial import FixedTrial, FrozenTrial, TrialState

from hinshi.errors import DivergenceError, HinshiError, ModelError
from hinshi.io.files import replacing
from hinshi.model import Model
from hinshi.tagger import Tagger
from hinshi.training.reporting import Report
from hinshi.training.settings import Settings
from hinshi.training.validation.dev_set import dev_score
from hinshi.tuning.plot import plot_trials
from hinshi.tuning.space import suggest
from hinshi.tuning.study import completed

# Small enough that accuracy on unknown words only breaks ties.
UNKNOWN_WEIGHT = 1e-6


@dataclass
class Trials:
    study: optuna.Study
    base: Settings
    train: Callable[..., Tagger]
    dev_forms: list[list[str]]
    output: Path  # of the model; its settings and the plot are beside it
    deadline: float
    report: Report

    def is_past_deadline(self) -> bool:
        """False until one trial is complete, so that a search always gives a model."""
        return time.monotonic() > self.deadline and bool(completed(self.study))

    def run_one(self, make_sampler: Callable[[int], optuna.samplers.BaseSampler]) -> None:
        models: dict[int, Model] = {}

        def objective(trial: optuna.Trial) -> float:
            self.study.sampler = make_sampler(trial.number)
            try:
                tagger = self.train(suggest(trial, self.base), partial(self._prune_if_poor, trial))
            except DivergenceError:
                raise optuna.TrialPruned from None
            model = tagger.model
            models[trial.number] = model
            model.description["trial"] = trial.number
            # The fastest of a few runs, since one pass over a dev set leaves the cache cold.
            timings = timeit.repeat(lambda: tagger.tag_batch(self.dev_forms), number=1, repeat=3)
            trial.set_user_attr("tokens_per_second", sum(map(len, self.dev_forms)) / min(timings))
            trial.set_user_attr("bytes", len(model.to_bytes()))
            return _objective_value(model.description["dev_accuracy"])

        self.study.optimize(objective, n_trials=1, callbacks=[self._report_trial])
        if not models:  # The trial was pruned.
            return
        best = self.study.best_trial
        if best.number in models:
            models[best.number].write(self.output)
            self._write_settings_and_plot(best)

    def finish(self) -> Settings:
        if not completed(self.study):
            raise HinshiError("no trial ran to its end; allow more trials")
        while not self._is_written(best := self.study.best_trial):
            # Another worker, or a run that was killed, found it.
            self.report(f"Training trial {best.number} again for its model.")
            self.train(self._settings(best)).model.write(self.output)
        self._write_settings_and_plot(best)
        names = f"{self.output}, {self.output}.json and {self.output}.png"
        self.report(f"Trial {best.number} is the best, with {best.value:.2f}: {names}.")
        return self._settings(best)

    def _settings(self, trial: FrozenTrial) -> Settings:
        return suggest(FixedTrial(trial.params), self.base)

    def _prune_if_poor(self, trial: optuna.Trial, epoch: int, accuracy: dict[str, float]) -> None:
        trial.report(_objective_value(accuracy), epoch)
        if epoch < self.base.epochs and (trial.should_prune() or self.is_past_deadline()):
            raise optuna.TrialPruned

    def _report_trial(self, study: optuna.Study, trial: FrozenTrial) -> None:
        layers = self._settings(trial).stages.window.layers
        shape = ", ".join(f"{layer.units} x {layer.group}" for layer in layers)
        if trial.state == TrialState.COMPLETE:
            outcome = f"{trial.value:.2f}"
        else:
            outcome = f"pruned after epoch {trial.last_step or 0}"
        self.report(f"trial {trial.number} ({shape}): {outcome}")

    def _is_written(self, trial: FrozenTrial) -> bool:
        try:
            description = Model.read(self.output).description
        except (FileNotFoundError, ModelError):
            return False
        is_from_this_study = description.get("study") == self.study.user_attrs["fingerprint"]
        return is_from_this_study and Settings().changed(description["settings"]) == self._settings(
            trial
        )

    def _write_settings_and_plot(self, best: FrozenTrial) -> None:
        with replacing(f"{self.output}.json") as file:
            file.write(self._settings(best).to_json().encode())
        plot_trials(completed(self.study), best, f"{self.output}.png")


def _objective_value(accuracy: dict[str, float]) -> float:
    all_words, unknown_words = dev_score(accuracy)
    return all_words + UNKNOWN_WEIGHT * unknown_words
