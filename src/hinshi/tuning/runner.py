"""Run a study's trials, stop the poor ones early, and write the best one's files."""

from __future__ import annotations

import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import optuna
from optuna.trial import FixedTrial, FrozenTrial, TrialState

from hinshi.errors import DivergenceError, HinshiError, ModelError
from hinshi.io.files import replacing
from hinshi.model import Model
from hinshi.tagger import Tagger
from hinshi.training.loop import OnEpoch
from hinshi.training.reporting import Report
from hinshi.training.settings import Settings
from hinshi.training.starting_point import StartingPoint
from hinshi.training.train import fit
from hinshi.training.validation.dev_set import dev_score
from hinshi.tuning.plot import plot_trials
from hinshi.tuning.space import suggest_settings
from hinshi.tuning.study import completed_trials, make_sampler

# This is small enough that the accuracy on unknown words only breaks ties.
UNKNOWN_WORDS_WEIGHT = 1e-6
TIMING_REPEATS = 3  # The first pass over the dev set fills the cache, and so is slower.


@dataclass(kw_only=True)
class TrialRunner:
    study: optuna.Study
    base_settings: Settings
    sampler_name: str
    seed: int
    # Returns what all trials share. It is slow, so a study that is finished never calls it.
    starting_point: Callable[[], StartingPoint]
    output: Path  # The model's settings and the plot are written next to it.
    deadline: float  # in the seconds of `time.monotonic`
    report: Report

    def is_out_of_time(self) -> bool:
        """Return False until a trial has completed, so that a search always gives a model."""
        return time.monotonic() > self.deadline and bool(completed_trials(self.study))

    def run_trial(self) -> None:
        """Run one trial, and write its files if it is the best so far."""
        models: dict[int, Model] = {}

        def objective(trial: optuna.Trial) -> float:
            model = self._train_trial(trial)
            models[trial.number] = model
            return _objective_value(model.description["dev_accuracy"])

        # Unlike `ask` and `tell`, `optimize` sends the heartbeat that shows the worker is alive.
        self.study.optimize(objective, n_trials=1, callbacks=[self._report_trial])
        if not models:  # The trial was pruned.
            return
        best = self.study.best_trial
        if best.number in models:
            models[best.number].write(self.output)
            self._write_settings_and_plot(best)

    def finish(self) -> Settings:
        """Make sure that the files are those of the best trial, and return its settings."""
        if not completed_trials(self.study):
            raise HinshiError("no trial was completed; allow more trials")
        best = self.study.best_trial
        # The model may be missing if another worker found it, or a run that was killed.
        while not self._output_is_model_of(best):
            self.report(f"Training trial {best.number} again for its model.")
            self._train(self._settings_of(best)).model.write(self.output)
            best = self.study.best_trial
        self._write_settings_and_plot(best)
        files = f"{self.output}, {self.output}.json and {self.output}.png"
        self.report(f"Trial {best.number} is the best, with {best.value:.2f}: {files}.")
        return self._settings_of(best)

    def _train(self, settings: Settings, on_epoch: OnEpoch | None = None) -> Tagger:
        return fit(replace(self.starting_point(), settings=settings), on_epoch=on_epoch)

    def _train_trial(self, trial: optuna.Trial) -> Model:
        self.study.sampler = make_sampler(self.sampler_name, self.seed, trial.number)
        settings = suggest_settings(trial, self.base_settings)
        try:
            tagger = self._train(settings, on_epoch=partial(self._prune_if_poor, trial))
        except DivergenceError:
            raise optuna.TrialPruned from None
        tagger.model.description["trial"] = trial.number
        trial.set_user_attr("tokens_per_second", self._measure_speed(tagger))
        trial.set_user_attr("bytes", len(tagger.model.to_bytes()))
        return tagger.model

    def _measure_speed(self, tagger: Tagger) -> float:
        sentences = [sentence.forms for sentence in self.starting_point().inputs.dev]
        times = timeit.repeat(partial(tagger.tag_batch, sentences), number=1, repeat=TIMING_REPEATS)
        return sum(map(len, sentences)) / min(times)

    def _prune_if_poor(self, trial: optuna.Trial, epoch: int, accuracy: dict[str, float]) -> None:
        trial.report(_objective_value(accuracy), epoch)
        is_last_epoch = epoch == self.base_settings.epochs
        if not is_last_epoch and (trial.should_prune() or self.is_out_of_time()):
            raise optuna.TrialPruned

    def _report_trial(self, study: optuna.Study, trial: FrozenTrial) -> None:
        layers = self._settings_of(trial).stages.window.layers
        shape = ", ".join(f"{layer.units} x {layer.group}" for layer in layers)
        if trial.state == TrialState.COMPLETE:
            outcome = f"{trial.value:.2f}"
        else:
            outcome = f"pruned after epoch {trial.last_step or 0}"
        self.report(f"trial {trial.number} ({shape}): {outcome}")

    def _settings_of(self, trial: FrozenTrial) -> Settings:
        return suggest_settings(FixedTrial(trial.params), self.base_settings)

    def _output_is_model_of(self, trial: FrozenTrial) -> bool:
        try:
            description = Model.read(self.output).description
        except (FileNotFoundError, ModelError):
            return False
        if description.get("study") != self.study.user_attrs["fingerprint"]:
            return False
        return Settings().changed(description["settings"]) == self._settings_of(trial)

    def _write_settings_and_plot(self, best: FrozenTrial) -> None:
        with replacing(f"{self.output}.json") as file:
            file.write(self._settings_of(best).to_json().encode())
        plot_trials(completed_trials(self.study), best, f"{self.output}.png")


def _objective_value(accuracy: dict[str, float]) -> float:
    all_words, unknown_words = dev_score(accuracy)
    return all_words + UNKNOWN_WORDS_WEIGHT * unknown_words
