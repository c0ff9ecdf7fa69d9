"""The reader of lexicons and dictionaries."""

import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hinshi.errors import InputError
from hinshi.glossary import UPOS
from hinshi.io.tables import read_table

COLUMNS = ("form", "lemma", "upos")
ROWS = [("geese", "goose", "NOUN"), ("fled", "flee", "VERB"), ("cafés", "café", "NOUN")]


def table(layout, top="", end="\n"):
    """Return `ROWS` as text. `layout` is a format string for one row."""
    return top + "".join(layout.format(*row) + end for row in ROWS)


def rows_of(path):
    rows = read_table(path, wanted=COLUMNS, order=COLUMNS, is_tag=lambda cell: cell in UPOS)
    return [row[1:] for row in rows]  # The first item is the line number.


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "words.txt").write_bytes(text.encode(encoding))
        return rows_of(tmp_path / "words.txt")

    return read


@pytest.mark.parametrize("separator", ["\t", ",", ";", " | ", ", ", " ", "   "])
@pytest.mark.parametrize(
    "top",
    ["", "# A list, by me\n", "Irregular words\n", "Words\n\n", "My words\nForm{0}LEMMA{0}upos\n"],
)
def test_a_table_is_the_same_however_it_was_saved(read, separator, top):
    top = top.format(separator)
    assert read(table(separator.join(["{}"] * 3), top, "\r\n\r\n"), "utf-16") == ROWS
    assert read(table(separator.join(['"{}"'] * 3), top)) == ROWS


def test_a_header_names_the_columns(read):
    assert read(table("{2},gloss,{1},{0}", "UPOS,Meaning,Lemma,Word form\n", ",,\n,,,\n")) == ROWS
    assert read("Lemma\tMeaning\ngoose\ta bird\n") == [("", "goose", "")]


@pytest.mark.parametrize("top", ["", "word\n"])
def test_a_list_keeps_its_spaces(read, top):
    words = ["ice cream", "hot dog", "cat", "word"]
    assert read(top + "\n".join(words)) == [(word, "", "") for word in words]


def test_a_word_that_could_name_a_column_is_a_word(read):
    assert read('words\tword\n"\t"\n"\t"\n') == [("words", "word", ""), *[('"', '"', "")] * 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("went go\nsaw see\n", ":1: cannot tell whether the spaces .* add a header"),
        ("a\ta\n\nb\tb\tX\t3\n", ":3: this row has more than 3 cells.* add a header"),
        ("form,lemma\na,b,c\n", ":2: this row has more cells than the header"),
    ],
)
def test_a_row_that_does_not_fit_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[table("{}\t{}\t{}").encode()]).start()
    assert rows_of(pipe) == ROWS


@given(st.text('ab X1\t\n,;"|#'))
def test_any_text_is_read_or_rejected(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        assert all(len(row) == 3 for row in rows_of(path))
    except InputError as error:
        assert error.line
