from pathlib import Path

import pytest
from hypothesis import settings

import hinshi

DATA = Path(__file__).parent / "data"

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
    """A small model with every part that the engine has."""
    from hinshi.training import train

    changes = {
        "word_values": 10,
        "rare_values": 3,
        "spelling_values": 7,
        "mix_units": 9,
        "layers": [
            {"pooling": "l2", "units": 5, "group": 3},
            {"pooling": "maxout", "units": 6, "group": 2},
        ],
        "first_margin": 3,
        "second_layers": [{"pooling": "relu", "units": 11}],
        "epochs": 4,
        "input_dropout": 0,
        "word_dropout": 0,
    }
    return train(DATA / "train.conllu", dev=DATA / "dev.conllu", settings=changes, report=None)
