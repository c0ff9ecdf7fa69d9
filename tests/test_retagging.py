"""What `hinshi tag` does with the lemmas, tags and features that a file already has."""

import pytest

from hinshi.cli import main


@pytest.fixture
def retag(tmp_path):
    def retag(lines, *options, name="a.conllu"):
        """Retag a file in place, and return its lines. Commas stand for tabs in both."""
        path = tmp_path / name
        path.write_text("".join(line.replace(",", "\t") + "\n" for line in lines), "utf-8")
        assert main(["tag", str(path), "-o", str(path), "--force", *map(str, options)]) == 0
        return path.read_text("utf-8").replace("\t", ",").strip().split("\n")

    return retag


@pytest.mark.parametrize(
    ("given", "lemma"),
    [
        ("leaf,NOUN,NNS", "leave"),
        ("leaf,NOUN,_", "leave"),
        ("leaf,_,NNS", "leave"),
        ("_,VERB,VBZ", "leave"),
        ("mine,VERB,VBZ", "mine"),
        ("mine,VERB,VVZ", "mine"),  # Another tag set's name for the same tag.
        ("mine,_,_", "mine"),
    ],
)
def test_a_lemma_follows_a_change_of_tags(retag, given, lemma):
    rows = retag(["1,She,_,_,_,_,_,_,_,_", f"2,leaves,{given},_,_,_,_,_", "3,us,_,_,_,_,_,_,_,_"])
    assert rows[1].split(",")[1:5] == ["leaves", lemma, "VERB", "VBZ"]


def test_the_second_part_of_a_word_gets_no_lemma(retag):
    rows = retag(["1,any,anybody,PRON,GW,_,0,root,_,_", "2,body,_,X,NN,_,1,goeswith,_,_"])
    assert rows[1].split(",")[2] == "_"


def test_conllu_plus_keeps_its_columns_and_gains_the_tags(retag):
    rows = ["# global.columns = ID FORM NE", "1-2,don't,*", "1,do,O", "2,n't,O", "3,go,O"]
    assert retag(rows, "--from", "conllu") == [
        "# global.columns = ID FORM NE UPOS",
        *("1-2,don't,*,_", "1,do,O,AUX", "2,n't,O,PART", "3,go,O,VERB"),
    ]
    rows = ["# global.columns = UPOS FORM LEMMA", "X,the,a", "X,dogs,b"]
    assert retag(rows)[1:] == ["DET,the,the", "NOUN,dogs,dog"]


def test_conllx_gains_the_last_two_columns(retag):
    cells = retag(["1,the,_,DT,DT,_,0,ROOT"])[0].split(",")
    assert cells[:5] + cells[6:] == ["1", "the", "the", "DET", "DT", "0", "ROOT", "_", "_"]


def test_a_sheet_gains_named_columns_in_its_own_quoting(retag):
    rows = retag(["word,note", "the,old", "dogs", '"""",x'], name="a.vert")
    assert rows == [
        "word,note,upos,lemma",
        "the,old,DET,the",
        "dogs,,NOUN,dog",
        '"""",x,PUNCT,""""',
    ]
