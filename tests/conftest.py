"""Settings and fixtures that all the tests share."""

from pathlib import Path

import pytest
from hypothesis import settings

import hinshi

pytest_plugins = ["extras"]

DATA = Path(__file__).parent / "data"

# Property-based tests try the same examples on every run, and do not depend on timing.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tagger():
    """The bundled English model."""
    return hinshi.load()


@pytest.fixture(scope="session")
def data():
    """The folder with train.conllu and dev.conllu."""
    return DATA


@pytest.fixture(scope="session")
def small():
    """A small model that uses every part of the engine, with layers of unusual sizes."""
    from hinshi.training import train

    layers = [
        {"pooling": "l2", "units": 5, "group": 3},
        {"pooling": "maxout", "units": 6, "group": 2},
    ]
    changes = {
        "word": {
            "lexical_units": 10,
            "rare_units": 3,
            "spelling_units": 7,
            "mix_units": 9,
            "input_dropout": 0,
            "word_dropout": 0,
        },
        "stages": {
            "window": {"margin": 3, "layers": layers},
            "context": {"hidden_radius": 2, "layers": [{"pooling": "relu", "units": 11}]},
            "sentence": {"margin": 3, "units": 16, "scan_units": 16, "hidden_units": [16, 32]},
        },
        "head.units": 13,
        "epochs": 4,
    }
    return train(DATA / "train.conllu", dev=DATA / "dev.conllu", settings=changes, report=None)
