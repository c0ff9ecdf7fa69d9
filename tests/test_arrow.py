"""Arrow columns give what the Python methods give, whatever their layout."""

import struct

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import hinshi
from hinshi import _native
from hinshi.arrow import TAGS, TOKENS, tag_array
from hinshi.arrow import source as arrow_source
from hinshi.model import Model
from hinshi.tagger_cache import as_tagger

PIECES = ["Dogs", "don't", "café", "😀", "\0", " ", " ", "\n", "\n\n", ". ", "a-rather-long-" * 3]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
words = st.lists(st.none() | st.sampled_from([*PIECES, ""]), max_size=10)
CATEGORY = pa.dictionary(pa.int32(), pa.string())
STRING_TYPES = [pa.string(), pa.large_string(), pa.string_view(), CATEGORY]
LIST_TYPES = [pa.list_, pa.large_list, pa.list_view, pa.large_list_view]


def tokens_of(tagger, text, **options):
    if text is None:
        return None
    sentences = enumerate(tagger.tag_text(text, **options))
    return [{**token._asdict(), "sentence": i} for i, tokens in sentences for token in tokens]


def around_nulls(words, tag):
    """Apply `tag` to the words that are not null, and put the nulls back."""
    if words is None:
        return None
    results = iter(tag([word for word in words if word is not None]))
    return [None if word is None else next(results) for word in words]


def checked(result, data_type):
    """Validate an Arrow column and its type, and return it as a list."""
    result.validate(full=True)
    assert result.type == data_type
    return result.to_pylist()


def in_slices(array, split):
    """Drop the first row, and return chunks that start in the middle of their buffers."""
    return pa.chunked_array([array[1:split], array[:0], array[split:]])


def strings_from(offsets, data):
    buffers = [None, pa.py_buffer(struct.pack(f"{len(offsets)}i", *offsets)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


@given(st.lists(st.none() | texts, max_size=20), st.sampled_from(STRING_TYPES), st.integers(1, 12))
def test_texts_give_tokens(tagger, rows, data_type, split):
    column = in_slices(pa.array(["left out", *rows], data_type), split)
    assert checked(tag_array(column), TOKENS) == [tokens_of(tagger, row) for row in rows]


@pytest.mark.parametrize("list_of", LIST_TYPES)
@given(st.lists(st.none() | words, max_size=12), st.sampled_from(STRING_TYPES), st.integers(1, 12))
def test_words_give_tags_or_tokens(tagger, list_of, rows, data_type, split):
    def tokens(words):
        return [{**token._asdict(), "sentence": 0} for token in tagger.tag_words(words)]

    column = in_slices(pa.array([["left", None, "out"], *rows], list_of(data_type)), split)
    assert checked(tag_array(column), TAGS) == [around_nulls(row, tagger.tag) for row in rows]
    assert checked(tag_array(column, full=True), TOKENS) == [around_nulls(r, tokens) for r in rows]


def test_options(tagger):
    pairs = pa.array([["the", "dogs"], None], pa.list_(pa.string(), 2))
    assert tag_array(pairs, tagset="XPOS").to_pylist() == [["DT", "NNS"], None]
    own = hinshi.load(lexicon={"dogs": "SYM"})
    assert tag_array(pairs, own)[0][1].as_py() == "SYM"
    text = "the dogs\nand the cats"
    lines = tag_array([text], sentence_per_line=True).to_pylist()
    assert lines == [tokens_of(tagger, text, sentence_per_line=True)]
    assert lines[0][-1]["sentence"] == 1


def test_long_columns_and_rows_come_in_chunks_and_in_order(tagger, monkeypatch):
    monkeypatch.setattr(arrow_source, "ROWS_IN_SLICE", 700)
    rows = [f"Row {i} isn't naïve." for i in range(1500)]
    rows[800] = " ".join(rows * 10)
    result = tag_array(pa.array(rows), threads=2)
    assert result.num_chunks == 4
    assert checked(result, TOKENS) == [tokens_of(tagger, row) for row in rows]
    lists = [row.split() for row in rows]
    assert tag_array(lists, threads=2).to_pylist() == tagger.tag_batch(lists)


def test_columns_with_no_values():
    assert checked(tag_array(pa.nulls(2)), TOKENS) == [None, None]
    assert checked(tag_array([[], None, [None]]), TAGS) == [[], None, [None]]
    assert checked(tag_array(pa.chunked_array([], TAGS)), TAGS) == []


def test_a_null_row_hides_its_words():
    column = pa.ListArray.from_arrays([0, 1, 2], ["dogs", "the"], mask=pa.array([True, False]))
    assert tag_array(column).to_pylist() == [None, ["DET"]]


def test_series_of_pandas_and_polars(tagger):
    rows = ["The dogs sleep.", None]
    for series in (
        pd.Series(rows),
        pd.Series(rows, dtype=object),
        pd.Series(rows, dtype="category"),
        pd.Series(rows, dtype="string[pyarrow]"),
        pd.Series([rows[0], float("nan")], dtype=object),
        pl.Series(rows, dtype=pl.String),
        pl.Series(rows, dtype=pl.Categorical),
    ):
        assert tag_array(series).to_pylist() == [tokens_of(tagger, row) for row in rows]
    for series in (pd.Series([["the"], None]), pl.Series([["the"], None])):
        assert tag_array(series).to_pylist() == [["DET"], None]
    assert tag_array(pl.Series([None, None])).to_pylist() == [None, None]


def test_one_lone_surrogate_or_a_column_of_nan_is_no_error(tagger):
    for column in (["a \ud800 b", None], pd.Series(["a \ud800 b", None], dtype=object)):
        assert tag_array(column).to_pylist() == [tokens_of(tagger, "a \ufffd b"), None]
    assert tag_array([["a", "\udc00"]]).to_pylist() == [tagger.tag(["a", "\ufffd"])]
    for column in (pd.Series([float("nan")] * 2), pl.Series([float("nan"), None])):
        assert checked(tag_array(column), TOKENS) == [None, None]
    with pytest.raises(TypeError, match="not of double"):
        tag_array([1.5, None])


def test_a_polars_expression_gives_an_expression(tagger):
    frame = pl.LazyFrame({"text": ["Dogs sleep.", None], "words": [["the", "dogs"], None]})
    tagged = frame.select(tag_array(pl.col("text")), tag_array(pl.col("words"), tagset="xpos"))
    assert tagged.collect_schema()["words"] == pl.List(pl.String)
    assert tagged.collect().rows() == [
        (tokens_of(tagger, "Dogs sleep."), ["DT", "NNS"]),
        (None, None),
    ]


def test_the_effort_is_chosen_with_the_model(tagger):
    assert as_tagger(None, "fast").effort == "fast"
    with pytest.raises(hinshi.HinshiError, match="effort is 'accurate'"):
        tag_array([["a"]], tagger, effort="fast")


@given(st.lists(st.sampled_from(b"a \x80\xa0\xc0\xc3\xe0\xed\xef\xbf\xbd\xf0\xf4\x90")).map(bytes))
@example(b"\xe0\x80\x80")  # An overlong form.
@example(b"\xed\xa0\x80")  # A surrogate.
def test_bytes_that_are_not_utf8_read_as_replacement_characters(tagger, data):
    escaped = data.decode(errors="surrogateescape")
    text = "".join("\ufffd" if "\udc80" <= c <= "\udcff" else c for c in escaped)
    column = pa.array([data]).view(pa.string())
    assert checked(tag_array(column), TOKENS) == [tokens_of(tagger, text)]
    lists = pa.ListArray.from_arrays([0, 1], column)
    assert checked(tag_array(lists, full=True), TOKENS)[0][0]["form"] == text
    assert tag_array(lists).to_pylist() == [tagger.tag([text])]


@pytest.mark.parametrize("offset", [-1, 5, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("full", [False, True])
def test_offsets_out_of_range_are_rejected(offset, full):
    broken = strings_from([0, 1, offset, 3, 4], b"abcd")
    lists = pa.Array.from_buffers(TAGS, 4, broken.buffers()[:2], children=[pa.array([*"abcd"])])
    for column in (
        broken,
        lists,
        pa.ListArray.from_arrays([0, 4], broken),
        pa.DictionaryArray.from_arrays([0, 1], broken),
        pa.DictionaryArray.from_arrays([offset], ["a"], safe=False),
    ):
        with pytest.raises((ValueError, IndexError), match=r"(?i)offset|bounds|view"):
            tag_array(column, full=full)


@pytest.mark.skipif(pa.__version__.startswith("18."), reason="PyArrow 18 cannot make such an array")
@pytest.mark.parametrize("offset", [-1, 5, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("full", [False, True])
def test_views_out_of_range_are_rejected(offset, full):
    view = pa.py_buffer(struct.pack("i4sii", 20, b"aaaa", 0, offset))
    column = pa.Array.from_buffers(pa.string_view(), 1, [None, view, pa.py_buffer(b"a" * 20)])
    with pytest.raises((ValueError, IndexError), match=r"(?i)offset|bounds|view"):
        tag_array(column, full=full)


def test_a_row_over_the_limit_is_rejected():
    size = _native.MAX_ARROW_ROW_BYTES + 1
    with pytest.raises(hinshi.HinshiError, match="index 1 is longer than the limit of 256 MB"):
        tag_array(strings_from([0, 1, 1 + size], bytes(size + 1)))


def test_a_model_without_lemmas_or_a_tokenizer(tagger):
    tensors = _native.Tensors()
    for name, dtype, shape, data in tagger.model.tensors.entries():
        if not name.startswith(("text.", "lemmas.")):
            tensors.add(name, dtype, shape, data)
    bare = hinshi.Tagger(Model({}, tensors))
    assert checked(tag_array([["dogs"]], bare, full=True), TOKENS)[0][0]["lemma"] is None
    with pytest.raises(hinshi.ModelError, match="give it tokens"):
        tag_array(["dogs"], bare)


def test_wrong_arguments_say_what_to_pass():
    for column in ("a text", pa.table({"text": ["a"]}), pd.DataFrame({"text": ["a"]})):
        with pytest.raises(TypeError, match="expected one column"):
            tag_array(column)
    for column in ([1], [[1]], [[["a"]]], [b"a"]):
        with pytest.raises(TypeError, match="of strings, or of lists of strings"):
            tag_array(column)
    with pytest.raises(hinshi.HinshiError, match="tagset must be"):
        tag_array([["a"]], tagset="penn")
    with pytest.raises(hinshi.HinshiError, match="threads must be"):
        tag_array([["a"]], threads=0)


@pytest.mark.parametrize("method", ["__arrow_c_array__", "__arrow_c_stream__"])
@pytest.mark.parametrize("rows", [["Dogs sleep.", None], [["the", "dogs"], None], []])
def test_any_object_with_the_pycapsule_interface(method, rows):
    array = pa.array(rows)
    source = array if method == "__arrow_c_array__" else pa.chunked_array([array[:1], array[1:]])
    exporter = type("Exporter", (), {method: staticmethod(getattr(source, method))})
    assert tag_array(exporter()) == tag_array(array)
