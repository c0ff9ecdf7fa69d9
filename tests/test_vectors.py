"""Reading word vectors."""

import bz2
import gzip
import lzma
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi.errors import InputError
from hinshi.training.data.vectors import read_vectors

WORDS = ["the", "1984", "café", "."]
VALUES = [[0.5, -1.0, 2.0], [0.0, 0.25, 3.0], [1.5, 1.0, -0.125], [4.0, 8.0, 16.0]]


def glove(words=WORDS, values=VALUES):
    rows = zip(words, values, strict=True)
    return "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows)


def binary(words=WORDS, values=VALUES, end=b"\n"):
    rows = zip(words, np.array(values, "<f4"), strict=True)
    body = b"".join(word.encode() + b" " + row.tobytes() + end for word, row in rows)
    return b"%d %d\n" % np.shape(values) + body


def read(folder, content, **options):
    path = folder / "vectors"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_vectors(path, **options)


TEXT = "4 3\n" + glove()
FILES = {
    "glove": glove(),
    "text": TEXT,
    "binary": binary(),
    "binary without line feeds": binary(end=b""),
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(glove().encode()),
    "xz": lzma.compress(TEXT.encode()),
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "tabs": TEXT.replace(" ", "\t"),
    "extra spaces": TEXT.replace(" ", "  ").replace("\n", " \n"),
    "blank lines": "\n" + TEXT.replace("\n", "\n \n"),
    "no final line feed": glove().rstrip(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_gives_the_same_vectors(tmp_path, name):
    vectors = read(tmp_path, FILES[name])
    assert (vectors.words, vectors.values.tolist()) == (WORDS, VALUES)
    assert vectors.values.dtype == np.float32
    first = read(tmp_path, FILES[name], limit=2)
    assert (first.words, first.values.tolist()) == (WORDS[:2], VALUES[:2])


@pytest.mark.parametrize("header", ["", "4 3\n"])
def test_words_may_hold_spaces(tmp_path, header):
    words = ["học sinh", ". . .", "at\xa0home", "\xa0"]
    vectors = read(tmp_path, header + glove(words))
    assert (vectors.words, vectors.values.tolist()) == (words, VALUES)


@pytest.mark.parametrize("header", ["", "4 3\n"])
def test_a_word_may_be_a_space_or_end_in_a_number(tmp_path, header):
    words = ["to", " ", "route 66", "to infinity"]
    vectors = read(tmp_path, header + glove(words))
    assert (vectors.words, vectors.values.tolist()) == (words, VALUES)
    assert read(tmp_path, "a 0.1234 1\nweb 2.0 0.1234 -2.5678\n").words == ["a", "web 2.0"]


@pytest.mark.parametrize("write", [binary, lambda words: ("4 3\n" + glove(words)).encode()])
def test_words_that_are_truncated_inside_a_character(tmp_path, write):
    content = write(["語語", "café", "x😀", "end"])
    for character in "語é😀":
        content = content.replace(f"{character} ".encode(), character.encode()[:-1] + b" ")
    vectors = read(tmp_path, content)
    assert vectors.words == ["語\ufffd", "caf\ufffd", "x\ufffd", "end"]
    assert vectors.values.tolist() == VALUES


def test_a_repeated_word_keeps_its_first_vector(tmp_path):
    vectors = read(tmp_path, "3 2\na 1 2\na 3 4\nb 5 6\n")
    assert (vectors.words, vectors.values.tolist()) == (["a", "b"], [[1, 2], [5, 6]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "vectors: the file holds no vectors"),
        ("0 3\n", "vectors: the file holds no vectors"),
        ("a 1 2\nb 1\n", ":2: expected a word and 2 numbers, found 1"),
        ("a 1 2\n\nb 1 2 3\n", ":3: expected a word and 2 numbers, found 3"),
        ("2 3\na 1 2\né 1 2\n", ":2: expected a word and 3 numbers, found 2"),
        ("a 0.25 0.5\nb 0.25 0.75 0.5\n", ":2: expected a word and 2 numbers, found 3"),
        ("café 1 2\nüber 1 2\n".encode("latin-1"), ":2: byte 0xfc is not utf-8"),
        ("a 1 2\nb 1,5 2\n", ":2: .*'1,5' is not a number"),
        ("a 1 2\nb nan 2\n", ":2: the vector of 'b' holds NaN"),
        ("a 1 2\nb 1 -inf\n", ":2: the vector of 'b' holds NaN or infinity"),
        ("a 1 1e99\n", ":1: a number is too large"),
        ("Some prose.\n", ":1: .*is this a word2vec or GloVe file"),
        ("1 99999999\n", ":1: expected a word and 1 to 10,000 numbers"),
        ("5 3\n" + glove(), ":5: the file ends after 4 of the header's 5"),
        ("3 3\n" + glove(), ":5: there are more vectors than the header's 3"),
        (binary()[:-5], "binary vector 4 .* truncated"),
        (binary().replace(b"4 3", b"4 2"), "its header wrong"),
        (binary().replace(struct.pack("<f", 16), b"\0\0\xc0\x7f"), r"of '\.' holds NaN"),
        (gzip.compress(binary())[:-12], "cannot be read"),
        (b"PK\x03\x04\x14\0", "zip archive"),
    ],
)
def test_errors_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    words=st.lists(st.text("aé語1.#", min_size=1), min_size=1, max_size=60, unique=True),
    size=st.sampled_from([2, 7, 700]),
    seed=st.integers(0, 1000),
)
def test_files_round_trip(tmp_path_factory, words, size, seed):
    values = np.random.default_rng(seed).standard_normal((len(words), size), np.float32)
    for content in (binary(words, values), binary(words, values, b""), glove(words, values)):
        vectors = read(tmp_path_factory.getbasetemp(), content)
        assert vectors.words == words
        assert np.array_equal(vectors.values, values)
