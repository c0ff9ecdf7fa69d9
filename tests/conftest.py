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
