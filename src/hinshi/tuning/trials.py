"""Running trials, and stopping the poor ones early."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import optuna
from optuna.samplers import BaseSampler
from optuna.trial import FixedTrial, FrozenTrial, TrialState

from hinshi.errors import DivergenceError, HinshiError
from hinshi.tagger import Tagger
from hinshi.training.loop import merit
from hinshi.training.saving import Report
from hinshi.training.settings import Settings
from hinshi.tuning.results import Results
from hinshi.tuning.space import suggest
from hinshi.tuning.study import completed

# Small enough that accuracy on unknown words only breaks ties.
UNKNOWN_WEIGHT = 1e-6


class Trials:
    def __init__(
        self,
        study: optuna.Study,
        base: Settings,
        trainer: Callable[..., Tagger],
        dev_forms: list[list[str]],
        deadline: float,
        report: Report,
    ) -> None:
        self._study, self._base, self._train = study, base, trainer
        self._dev_forms, self._deadline, self._report = dev_forms, deadline, report

    def is_late(self) -> bool:
        """Never before there is a model to show."""
        return time.monotonic() > self._deadline and bool(completed(self._study))

    def run_one(self, make_sampler: Callable[[int], BaseSampler]) -> Tagger | None:
        """The trial's tagger, if it is the best so far."""
        taggers = []

        def objective(trial: optuna.Trial) -> float:
            self._study.sampler = make_sampler(trial.number)
            try:
                tagger = self._train(
                    settings=suggest(trial, self._base), on_epoch=partial(self._judge, trial)
                )
            except DivergenceError:
                raise optuna.TrialPruned from None
            tagger.model.description["trial"] = trial.number
            trial.set_user_attr("tokens_per_second", self._speed(tagger))
            trial.set_user_attr("bytes", len(tagger.model.to_bytes()))
            taggers.append(tagger)
            return _value(tagger.model.description["dev_accuracy"])

        self._study.optimize(objective, n_trials=1, callbacks=[self._describe])
        is_best = taggers and taggers[0].model.description["trial"] == self._study.best_trial.number
        return taggers[0] if is_best else None

    def finish(self, results: Results) -> Settings:
        if not completed(self._study):
            raise HinshiError("no trial ran to its end; allow more trials")
        while True:
            best = self._study.best_trial
            settings = suggest(FixedTrial(best.params), self._base)
            if results.holds(settings):
                break
            # Another worker, or a run that was killed, found it.
            self._report(f"Training trial {best.number} again for its model.")
            results.write(self._train(settings=settings), self._study)
        results.write_notes(settings, self._study)
        self._report(f"Trial {best.number} is the best, with {best.value:.2f}: {results.names}.")
        return settings

    def _judge(self, trial: optuna.Trial, epoch: int, accuracy: dict[str, float]) -> None:
        trial.report(_value(accuracy), epoch)
        if epoch < self._base.epochs and (trial.should_prune() or self.is_late()):
            raise optuna.TrialPruned

    def _describe(self, study: optuna.Study, trial: FrozenTrial) -> None:
        layers = suggest(FixedTrial(trial.params), self._base).stages.window.layers
        shape = ", ".join(f"{layer.units} x {layer.group}" for layer in layers)
        is_complete = trial.state == TrialState.COMPLETE
        outcome = (
            f"{trial.value:.2f}" if is_complete else f"pruned after epoch {trial.last_step or 0}"
        )
        self._report(f"trial {trial.number} ({shape}): {outcome}")

    def _speed(self, tagger: Tagger) -> float:
        """With a warm cache, since a dev set is too short to fill one."""
        timings = []
        for _ in range(3):
            start = time.perf_counter()
            tagger.tag_batch(self._dev_forms)
            timings.append(time.perf_counter() - start)
        return sum(map(len, self._dev_forms)) / min(timings)


def _value(accuracy: dict[str, float]) -> float:
    everything, unknown = merit(accuracy)
    return everything + UNKNOWN_WEIGHT * unknown
