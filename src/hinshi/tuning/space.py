"""What the search may change: the paper's Table 1, more layers, scans and the optimiser."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from optuna.trial import BaseTrial

from hinshi.training.settings import Layer, Settings

MAX_LAYERS = 4
# Table 1's values, and those of the presets, so that a search can start from one.
LAYER_CHOICES = {"units": (8, 16, 32, 64, 128), "group": (4, 8, 16, 32), "dropout": (0.0, 0.2, 0.5)}
SENTENCE_CHOICES = {"units": (48, 64, 96, 128), "scan_units": (16, 32, 48, 64)}
CHOICES: dict[str, Any] = {
    **{
        f"{name}{depth}": choices
        for depth in range(1, MAX_LAYERS + 1)
        for name, choices in LAYER_CHOICES.items()
    },
    **{f"sentence_{name}": choices for name, choices in SENTENCE_CHOICES.items()},
    # The first layer has choices of its own.
    "units1": (4, 8, 16, 32, 48),
    "group1": (2, 4, 8, 16),
    "input_dropout": (0.0, 0.2, 0.4),
}
ADAM_RANGES = {"rate": (3e-4, 2e-2), "sparse_rate": (1e-3, 5e-2), "l2": (1e-3, 1.0)}
RANGES = {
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


def suggest(trial: BaseTrial, base: Settings) -> Settings:
    def choose(name: str) -> Any:
        return trial.suggest_categorical(name, CHOICES[name])

    layers = []
    for depth in range(1, trial.suggest_int("depth", 1, MAX_LAYERS) + 1):
        pooling = "l2" if depth == 1 else "maxout"
        units = choose(f"units{depth}")
        group = choose(f"group{depth}")
        dropout = choose(f"dropout{depth}")
        layers.append(Layer(pooling, units, group, dropout))
    changes: dict[str, Any] = {"stages.window.layers": layers}
    for name, bounds in RANGES[base.optimiser.name].items():
        changes[f"optimiser.{name}"] = trial.suggest_float(name, *bounds, log=True)
    if base.stages.sentence:
        for name in SENTENCE_CHOICES:
            changes[f"stages.sentence.{name}"] = choose(f"sentence_{name}")
    changes["word.input_dropout"] = choose("input_dropout")
    return base.changed(changes)


def parameters_of(settings: Settings) -> dict[str, Any]:
    """The parameters from which `suggest` makes the settings that are nearest to these."""
    layers = settings.stages.window.layers[:MAX_LAYERS]
    wanted = {"input_dropout": settings.word.input_dropout}
    if settings.stages.sentence:
        for name in SENTENCE_CHOICES:
            wanted[f"sentence_{name}"] = getattr(settings.stages.sentence, name)
    for depth, layer in enumerate(layers, 1):
        for name in LAYER_CHOICES:
            wanted[f"{name}{depth}"] = getattr(layer, name)

    parameters = {name: _nearest(CHOICES[name], value) for name, value in wanted.items()}
    for name, (low, high) in RANGES[settings.optimiser.name].items():
        parameters[name] = min(max(getattr(settings.optimiser, name), low), high)
    parameters["depth"] = len(layers)
    return parameters


def _nearest(choices: Iterable[float], value: float) -> float:
    return min(choices, key=lambda choice: abs(choice - value))
