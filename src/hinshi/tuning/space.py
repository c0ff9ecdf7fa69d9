"""The settings that a search may change, and their values. This extends the paper's Table 1."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from optuna.trial import BaseTrial

from hinshi.training.settings import Layer, Settings

Choices = dict[str, tuple[float, ...]]

MAX_LAYERS = 4
# These include the presets' values, so that a search can start from a preset.
FIRST_LAYER_CHOICES: Choices = {
    "units": (4, 8, 16, 32, 48),
    "group": (2, 4, 8, 16),
    "dropout": (0.0, 0.2, 0.5),
}
LATER_LAYER_CHOICES: Choices = {
    "units": (8, 16, 32, 64, 128),
    "group": (4, 8, 16, 32),
    "dropout": (0.0, 0.2, 0.5),
}
SENTENCE_STAGE_CHOICES: Choices = {"units": (48, 64, 96, 128), "scan_units": (16, 32, 48, 64)}
INPUT_DROPOUT_CHOICES = (0.0, 0.2, 0.4)

# The lowest and highest values of each optimizer's settings, which are sampled on a log scale.
ADAM_RANGES = {"rate": (3e-4, 2e-2), "sparse_rate": (1e-3, 5e-2), "l2": (1e-3, 1.0)}
OPTIMIZER_RANGES = {
    "ftrl": {
        "rate": (0.005, 0.3),
        "sparse_rate": (0.005, 0.3),
        "beta": (0.1, 10.0),
        "l1": (1e-4, 1.0),
        "l2": (1e-2, 100.0),
    },
    "adam": ADAM_RANGES,
    "soap": ADAM_RANGES,
}


def suggest_settings(trial: BaseTrial, base: Settings) -> Settings:
    """Return `base` with the values that the trial's sampler chooses."""
    layers = []
    for depth in range(1, trial.suggest_int("depth", 1, MAX_LAYERS) + 1):
        values: dict[str, Any] = {}
        for name, choices in _layer_choices(depth).items():
            values[name] = trial.suggest_categorical(f"{name}{depth}", choices)
        layers.append(Layer(pooling="l2" if depth == 1 else "maxout", **values))
    changes: dict[str, Any] = {"stages.window.layers": layers}

    for name, (low, high) in OPTIMIZER_RANGES[base.optimiser.name].items():
        changes[f"optimiser.{name}"] = trial.suggest_float(name, low, high, log=True)
    if base.stages.sentence:
        for name, choices in SENTENCE_STAGE_CHOICES.items():
            value = trial.suggest_categorical(f"sentence_{name}", choices)
            changes[f"stages.sentence.{name}"] = value
    input_dropout = trial.suggest_categorical("input_dropout", INPUT_DROPOUT_CHOICES)
    changes["word.input_dropout"] = input_dropout
    return base.changed(changes)


def nearest_parameters(settings: Settings) -> dict[str, Any]:
    """Return the trial parameters for which `suggest_settings` comes closest to `settings`."""
    layers = settings.stages.window.layers[:MAX_LAYERS]
    parameters: dict[str, Any] = {"depth": len(layers)}
    for depth, layer in enumerate(layers, 1):
        for name, choices in _layer_choices(depth).items():
            parameters[f"{name}{depth}"] = _nearest(choices, getattr(layer, name))

    for name, (low, high) in OPTIMIZER_RANGES[settings.optimiser.name].items():
        parameters[name] = min(max(getattr(settings.optimiser, name), low), high)
    if settings.stages.sentence:
        for name, choices in SENTENCE_STAGE_CHOICES.items():
            value = getattr(settings.stages.sentence, name)
            parameters[f"sentence_{name}"] = _nearest(choices, value)
    parameters["input_dropout"] = _nearest(INPUT_DROPOUT_CHOICES, settings.word.input_dropout)
    return parameters


def _layer_choices(depth: int) -> Choices:
    return FIRST_LAYER_CHOICES if depth == 1 else LATER_LAYER_CHOICES


def _nearest(choices: Iterable[float], value: float) -> float:
    return min(choices, key=lambda choice: abs(choice - value))
