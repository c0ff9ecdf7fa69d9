"""What the search may change: the paper's Table 1, more layers, scans and the optimiser."""

from __future__ import annotations

from typing import Any

from optuna.trial import BaseTrial

from hinshi.training.settings import Layer, Settings

MOST_LAYERS = 4
# Table 1's values, and those of the presets, so that a search can start from one.
FIRST_UNITS = (4, 8, 16, 32, 48)
FIRST_GROUPS = (2, 4, 8, 16)
LATER_UNITS = (8, 16, 32, 64, 128)
LATER_GROUPS = (4, 8, 16, 32)
INPUT_DROPOUTS = (0.0, 0.2, 0.4)
LAYER_DROPOUTS = (0.0, 0.2, 0.5)
SENTENCE = {"units": (48, 64, 96, 128), "scan_units": (16, 32, 48, 64)}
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
    def choose(name: str, choices: tuple[Any, ...]) -> Any:
        return trial.suggest_categorical(name, choices)

    layers = tuple(
        Layer(
            "l2" if depth == 1 else "maxout",
            choose(f"units{depth}", FIRST_UNITS if depth == 1 else LATER_UNITS),
            choose(f"group{depth}", FIRST_GROUPS if depth == 1 else LATER_GROUPS),
            choose(f"dropout{depth}", LAYER_DROPOUTS),
        )
        for depth in range(1, trial.suggest_int("depth", 1, MOST_LAYERS) + 1)
    )
    numbers: dict[str, Any] = {
        f"optimiser.{name}": trial.suggest_float(name, *bounds, log=True)
        for name, bounds in RANGES[base.optimiser.name].items()
    }
    sentence = {
        f"stages.sentence.{name}": choose(f"sentence_{name}", choices)
        for name, choices in SENTENCE.items()
        if base.stages.sentence
    }
    dropout = choose("input_dropout", INPUT_DROPOUTS)
    return base.changed(
        numbers | sentence | {"stages.window.layers": layers, "word.input_dropout": dropout}
    )


def point_of(settings: Settings) -> dict[str, Any]:
    """The nearest that `suggest` can come to these settings."""

    def nearest(value: float, choices: tuple[float, ...]) -> float:
        return min(choices, key=lambda choice: abs(choice - value))

    layers = settings.stages.window.layers[:MOST_LAYERS]
    point = {
        "depth": len(layers),
        "input_dropout": nearest(settings.word.input_dropout, INPUT_DROPOUTS),
    }
    for depth, layer in enumerate(layers, 1):
        point[f"units{depth}"] = nearest(layer.units, FIRST_UNITS if depth == 1 else LATER_UNITS)
        point[f"group{depth}"] = nearest(layer.group, FIRST_GROUPS if depth == 1 else LATER_GROUPS)
        point[f"dropout{depth}"] = nearest(layer.dropout, LAYER_DROPOUTS)
    for name, choices in SENTENCE.items() if settings.stages.sentence else ():
        point[f"sentence_{name}"] = nearest(getattr(settings.stages.sentence, name), choices)
    for name, (least, most) in RANGES[settings.optimiser.name].items():
        point[name] = min(max(getattr(settings.optimiser, name), least), most)
    return point
