"""The files that a search leaves: MODEL, MODEL.json with its settings, and MODEL.png."""

from __future__ import annotations

from pathlib import Path

import optuna

from hinshi.errors import ModelError
from hinshi.files import replacing
from hinshi.model import Model
from hinshi.tagger import Tagger
from hinshi.training.settings import Settings
from hinshi.tuning.plot import plot_trials
from hinshi.tuning.study import completed


class Results:
    def __init__(self, output: Path, fingerprint: str) -> None:
        self._output, self._fingerprint = output, fingerprint
        self.names = f"{output}, {output}.json and {output}.png"

    def write(self, tagger: Tagger, study: optuna.Study) -> None:
        model = tagger.model
        model.description["study"] = self._fingerprint
        model.write(self._output)
        self.write_notes(Settings().changed(model.description["settings"]), study)

    def write_notes(self, settings: Settings, study: optuna.Study) -> None:
        with replacing(f"{self._output}.json") as file:
            file.write(settings.to_json().encode())
        plot_trials(completed(study), study.best_trial, f"{self._output}.png")

    def holds(self, settings: Settings) -> bool:
        """Whether the model on disk is this search's, with these settings."""
        try:
            description = Model.read(self._output).description
        except (FileNotFoundError, ModelError):
            return False
        is_ours = description.get("study") == self._fingerprint
        return is_ours and Settings().changed(description["settings"]) == settings
