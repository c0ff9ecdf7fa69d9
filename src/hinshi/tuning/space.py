"""What the search may change: the paper's Table 1, more layers, scans and the optimiser."""

from __future__ import annotations

from typing import Any

from optuna.trial import BaseTrial

from hinshi.training.settings import Layer, Settings

MOST_LAYERS = 4
# Table 1's values, and those of the presets, so that a search can start from one.
LATER_LAYER = {"units": (8, 16, 32, 64, 128), "group": (4, 8, 16, 32), "dropout": (0.0, 0.2, 0.5)}
SENTENCE = {"units": (48, 64, 96, 128), "scan_units": (16, 32, 48, 64)}
CHOICES: dict[str, Any] = {
    **{f"{name}{n + 1}": each for n in range(MOST_LAYERS) for name, each in LATER_LAYER.items()},
    **{f"sentence_{name}": each for name, each in SENTENCE.items()},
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

    layers = [
        Layer("l2" if depth == 1 else "maxout", *(choose(f"{name}{depth}") for name in LATER_LAYER))
        for depth in range(1, trial.suggest_int("depth", 1, MOST_LAYERS) + 1)
    ]
    changes: dict[str, Any] = {"stages.window.layers": layers}
    for name, bounds in RANGES[base.optimiser.name].items():
        changes[f"optimiser.{name}"] = trial.suggest_float(name, *bounds, log=True)
    for name in SENTENCE if base.stages.sentence else ():
        changes[f"stages.sentence.{name}"] = choose(f"sentence_{name}")
    return base.changed(changes | {"word.input_dropout": choose("input_dropout")})


def point_of(settings: Settings) -> dict[str, Any]:
    """The nearest that `suggest` can come to these settings."""
    layers, sentence = settings.stages.window.layers[:MOST_LAYERS], settings.stages.sentence
    point = {"input_dropout": settings.word.input_dropout}
    point |= {f"sentence_{name}": getattr(sentence, name) for name in SENTENCE if sentence}
    for depth, layer in enumerate(layers, 1):
        point |= {f"{name}{depth}": getattr(layer, name) for name in LATER_LAYER}
    for name, value in point.items():
        point[name] = min((abs(choice - value), choice) for choice in CHOICES[name])[1]
    for name, (least, most) in RANGES[settings.optimiser.name].items():
        point[name] = min(max(getattr(settings.optimiser, name), least), most)
    return point | {"depth": len(layers)}
