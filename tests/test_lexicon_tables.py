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
        "Glossary\n\nrust\tPROPN\na, b\tSYM\n",
        "Our own words, 2031\nrust\tPROPN\na, b\tSYM\n",
        "GLOSSARY;\nWord;POS\nrust;PROPN\na, b;SYM\n",
        'Glossary,\n,\nrust,PROPN\n"a, b",SYM\n',
    ],
)
def test_separators_and_quotes_change_nothing(tagger, tmp_path, text):
    (tmp_path / "lexicon.csv").write_text(text, newline="")
    assert tagger.tag(WORDS)[2::2] != ["PROPN", "SYM"]
    assert hinshi.load(lexicon=tmp_path / "lexicon.csv").tag(WORDS)[2::2] == ["PROPN", "SYM"]


@pytest.mark.parametrize("line", ["New York", "rust", "rust,PROPNN\n", "New York PROPNN"])
def test_a_first_line_that_may_be_a_faulty_entry_is_no_title(tmp_path, line):
    (tmp_path / "lexicon.tsv").write_text(f"{line}\nbuild\tNOUN\n")
    with pytest.raises(hinshi.InputError, match=r"lexicon.tsv:1: .*if this line is a title"):
        hinshi.load(lexicon=tmp_path / "lexicon.tsv")


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("cp1252", "0xe9 is not utf-8"), ("utf-16-le", "no byte order mark"), ("utf-32", "UTF-32")],
)
def test_a_lexicon_in_another_encoding_is_rejected_with_advice_that_works(
    tmp_path, encoding, cause
):
    (tmp_path / "words.tsv").write_text("café\tNOUN\n", encoding)
    with pytest.raises(hinshi.InputError, match=f"{cause}.*; save .* as UTF-8"):
        hinshi.load(lexicon=tmp_path / "words.tsv")
