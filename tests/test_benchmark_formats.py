"""The benchmark of formats covers each of them, and gives each the same words."""

from benchmarks.formats import PAIRS
from benchmarks.formats_inputs import save_as
from hinshi.streaming.options import SOURCE_FORMATS, TARGET_FORMATS

pytest_plugins = ["tag_fixtures"]


def test_every_format_has_a_row_and_the_same_words(tag, tmp_path):
    assert [set(side) for side in zip(*PAIRS, strict=True)] == [
        {*SOURCE_FORMATS},
        {*TARGET_FORMATS},
    ]
    for format in SOURCE_FORMATS:
        path = save_as(format, ['Cats, "dogs" and mice & men', "We nap"], tmp_path)
        assert tag(path, "--to", "tokens")[1] == 'Cats , " dogs " and mice & men\nWe nap\n', format
