"""The benchmark of file formats covers every format, and gives each the same words."""

import pytest

from benchmarks.file_formats import save_as
from benchmarks.sections.formats import PAIRS
from hinshi.streaming.options import SOURCE_FORMATS, TARGET_FORMATS

pytest_plugins = ["tag_fixtures"]


def test_every_format_has_a_row():
    assert {pair.source for pair in PAIRS} == set(SOURCE_FORMATS)
    assert {pair.target for pair in PAIRS} == set(TARGET_FORMATS)


@pytest.mark.parametrize("format", SOURCE_FORMATS)
def test_every_format_holds_the_same_words(format, tag, tmp_path):
    path = save_as(format, ['Cats, "dogs" and mice & men', "We nap"], tmp_path)
    assert tag(path, "--to", "tokens")[1] == 'Cats , " dogs " and mice & men\nWe nap\n'
