"""A lexicon file as a spreadsheet saves it."""

import pytest

import hinshi

WORDS = ["We", "like", "rust", "and", "a, b"]


@pytest.mark.parametrize(
    "text",
    [
        'rust,PROPN\n"a, b",SYM\n',
        "\r\nWord;POS\r\nrust;PROPN\r\n;\r\na, b;SYM\r\n",
        '"rust"\t"PROPN"\n"a, b"\t"SYM"\n',
        "rust NNP,NNPS\na, b\tSYM\n",
    ],
)
def test_separators_and_quotes_change_nothing(tagger, tmp_path, text):
    (tmp_path / "lexicon.csv").write_text(text, newline="")
    assert tagger.tag(WORDS)[2::2] != ["PROPN", "SYM"]
    assert hinshi.load(lexicon=tmp_path / "lexicon.csv").tag(WORDS)[2::2] == ["PROPN", "SYM"]
