"""A model file opens whole, or is rejected with a message."""

import contextlib

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import hinshi
from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import to_arrays, to_tensors

TEXT = "The dog doesn't bark at 12 zebras. Anna's cats sleep!"


@pytest.fixture(scope="module")
def content(small):
    return small.model.to_bytes()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "my.hinshi"


def test_a_written_model_tags_the_same(small, path):
    small.model.write(path)
    expected = small.tag_text(TEXT)
    assert hinshi.load(path).tag_text(TEXT) == expected
    assert hinshi.load(str(path)).tag_text(TEXT) == expected


@given(st.floats(0, 1, exclude_max=True))
def test_a_truncated_file_is_rejected(content, path, fraction):
    path.write_bytes(content[: int(fraction * len(content))])
    with pytest.raises(hinshi.ModelError, match=r"my\.hinshi: .*damaged"):
        hinshi.load(path)


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7), st.booleans())
def test_a_flipped_bit_is_rejected(content, path, fraction, bit, in_header):
    altered = bytearray(content)
    size = 2000 if in_header else len(content)
    altered[int(fraction * size)] ^= 1 << bit
    path.write_bytes(altered)
    with pytest.raises(hinshi.ModelError, match=r"my\.hinshi: "):
        hinshi.load(path)


def test_a_newer_format_asks_for_an_upgrade(content, path):
    arrays = safetensors.numpy.load(content) | {"format": np.array([4], np.uint32)}
    path.write_bytes(safetensors.numpy.save(arrays))
    with pytest.raises(hinshi.ModelError, match=r"format 4.*upgrade hinshi"):
        hinshi.load(path)


def test_other_files_are_not_models(data, path):
    path.write_bytes(safetensors.numpy.save({"weights": np.zeros(3)}))
    for other in (path, data / "train.conllu"):
        with pytest.raises(hinshi.ModelError, match="not a hinshi model"):
            hinshi.load(other)


def test_a_right_checksum_does_not_excuse_a_wrong_index(small, path):
    arrays = to_arrays(small.model.tensors)
    Model({}, to_tensors(arrays | {"tags.analyses": arrays["tags.analyses"] + 1000})).write(path)
    with pytest.raises(hinshi.ModelError, match=r"tags\.analyses is out of range"):
        hinshi.load(path)


@pytest.mark.parametrize("name", ["later.weights", "text.later", "window.layers.7.dense.weights"])
@pytest.mark.parametrize("effort", ["accurate", "fast"])
def test_a_tensor_that_nothing_reads_is_rejected(small, path, name, effort):
    Model({}, to_tensors(to_arrays(small.model.tensors) | {name: np.zeros(3, np.int8)})).write(path)
    with pytest.raises(hinshi.ModelError, match=f"does not know, '{name}'"):
        hinshi.load(path, effort=effort)


@settings(max_examples=300)
@given(st.data())
def test_no_tensor_can_crash_the_engine(small, data):
    damage_and_use(small.model, "", data)


@settings(max_examples=60)
@given(st.data())
def test_no_tensor_of_a_distilled_model_can_crash_the_engine(tagger, data):
    damage_and_use(tagger.model, ("word.gate.", "window.rows.", "sentence.rows."), data)


def damage_and_use(model, prefixes, data):
    """Truncate one tensor or change one of its bytes. The model must work, or raise an error."""
    arrays = to_arrays(model.tensors)
    name = data.draw(st.sampled_from(sorted(name for name in arrays if name.startswith(prefixes))))
    array = arrays[name].copy()
    if data.draw(st.booleans()) or not array.size:
        array = array[: data.draw(st.integers(0, len(array)))]
    else:
        raw = array.reshape(-1).view(np.uint8)
        value = data.draw(st.sampled_from([0, 1, 127, 128, 255]))
        index = data.draw(st.integers(0, len(raw) - 1))
        raw[index] = value
    effort = data.draw(st.sampled_from(["accurate", "fast"]))
    with contextlib.suppress(_native.ModelError, hinshi.ModelError):
        tagger = hinshi.Tagger(Model({}, to_tensors(arrays | {name: array})), effort=effort)
        assert len(tagger.tag(TEXT.split())) == len(TEXT.split())
        assert tagger.tag_text(TEXT)
        assert tagger.best_tags(TEXT.split(), tagset=tagger.tagsets[-1])


def test_a_tagger_outlives_changes_to_its_file(small, tmp_path):
    path = tmp_path / "own.hinshi"
    Model({"new": True}, small.model.tensors).write(path)
    loaded = hinshi.load(path)
    path.write_bytes(b"")  # In place, as `cp` does it.
    assert loaded.tag_text(TEXT) == small.tag_text(TEXT)


def test_loads_of_one_model_share_its_tables_and_nothing_else(tagger):
    other = hinshi.load(lexicon={"dog": "VERB"}, lemmas={"dog": "hound"}, effort="fast")
    other.model.description["credits"] = None
    assert other.model.tensors is tagger.model.tensors
    assert tagger.model.description["credits"]
    dogs = [loaded.tag_text("The dog barks.")[0][1] for loaded in (tagger, other, tagger)]
    assert [dog.lemma for dog in dogs] == ["dog", "hound", "dog"]
    assert [dog.upos for dog in dogs] == ["NOUN", "VERB", "NOUN"]


@pytest.mark.parametrize("is_installed", [False, True])
@pytest.mark.parametrize("change", [-1, 1])
def test_a_file_of_the_wrong_length_is_rejected(content, tmp_path, is_installed, change):
    path = tmp_path / "model.hinshi"
    path.write_bytes((content + b"\0")[: len(content) + change])
    with pytest.raises(hinshi.ModelError, match="cut short or damaged"):
        Model.read(path, is_installed)
