"""The words and sentences of CoNLL-U, vertical and inline files, and how they are told apart."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi.errors import InputError
from hinshi.formats.detection import detect_format
from hinshi.formats.tagged import READERS
from hinshi.io.files import InputFile

WORDS = [
    "Dogs",
    "bark",
    ".",
    "!",
    "#",
    '"',
    '""""',
    '"a"',
    '","',
    "New York",
    "<3",
    "&lt;",
    "é\xa0",
]
TAGS = ["NOUN", "NN", "nn", "_", "", "#", '"X"', "7"]
OTHER_LINES = ["", "", " ", "\t", "<s>", "</s>", "<Sentence n='1'>", "<p/>", "<g/>", "<?x?>", "<b>"]
OTHER_LINES += ["# id = 1", "# newdoc", "-DOCSTART- -X- O", "word\ttag", "Word POS", '""\t""']
words = st.sampled_from(WORDS)
tags = st.sampled_from(TAGS)


def files_of(rows):
    """Draw files in which most lines are `rows`."""
    return st.lists(rows | rows | rows | st.sampled_from(OTHER_LINES), max_size=14).map("\n".join)


def vertical_files(separator):
    cells = st.tuples(words, st.lists(tags, max_size=2)).map(lambda row: [row[0], *row[1]])
    return files_of(cells.map(separator.join))


def inline_files(max_items):
    items = st.tuples(words, st.sampled_from(["/", "/", "/", "_", ""]), tags).map("".join)
    return files_of(st.lists(items, min_size=1, max_size=max_items).map(" ".join))


CONLLU_LINE_KINDS = ["word"] * 8 + ["blank"] * 2 + ["comment", "range", "empty node", "wrong id"]


@st.composite
def conllu_files(draw):
    """Draw CoNLL-U, CoNLL-X or CoNLL-U Plus, which may be malformed."""
    columns = draw(st.sampled_from([10, 8, "ID FORM UPOS", "FORM NE", "UPOS FORM ID"]))
    if isinstance(columns, int):
        lines = []
        names = ["ID", "FORM"] + ["_"] * (columns - 2)
    else:
        lines = [f"# global.columns = {columns}"]
        names = columns.split()
    word_count = 0
    for kind in draw(st.lists(st.sampled_from(CONLLU_LINE_KINDS), max_size=14)):
        if kind == "blank":
            lines.append("")
            word_count = 0
        elif kind == "comment":
            lines.append("# note")
        else:
            ids = {
                "word": f"{word_count + 1}",
                "range": f"{word_count + 1}-{word_count + 2}",
                "empty node": f"{word_count}.1",
                "wrong id": "1",
            }
            cells = {"ID": ids[kind], "FORM": draw(words)}
            padding = draw(st.sampled_from(["", "\t"]))
            lines.append("\t".join(cells.get(name, "_") for name in names) + padding)
            if kind == "word":
                word_count += 1
    return "\n".join(lines)


@pytest.fixture(scope="module")
def sentences_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "file"

    def sentences_of(text, format):
        """Return each sentence's words joined by spaces, or None if the file is rejected.

        Also check that every error and every sentence names its line.
        """
        path.write_bytes(text.encode())
        try:
            sentences = list(READERS[format](InputFile(path)))
        except InputError as error:
            assert error.line
            return None
        lines = text.split("\n")
        for sentence in sentences:
            assert len(sentence.forms) == len(sentence.upos) == len(sentence.xpos) > 0
            assert lines[sentence.line - 1].strip()
        return [" ".join(sentence.forms) for sentence in sentences]

    return sentences_of


@settings(max_examples=150)
@given(vertical_files("\t") | vertical_files(" "))
def test_any_vertical_file_is_read_or_rejected(sentences_of, text):
    sentences_of(text, "vertical")


@settings(max_examples=100)
@given(inline_files(1) | inline_files(4))
def test_any_inline_file_is_read_or_rejected(sentences_of, text):
    sentences_of(text, "inline")


@settings(max_examples=100)
@given(conllu_files())
def test_any_conllu_file_is_read_or_rejected(sentences_of, text):
    sentences_of(text, "conllu")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Word\tPOS\nGo\tVB\n\nWord\tPOS\nword\tNN\n", ["Go", "word"]),
        ("Words\tNoun\nmatter\tVerb\n.\tPunct\n", ["Words matter ."]),
        ("Field notes\t\n\t\ntoken\tlemma\tupos\nGo\tgo\tVERB\n", ["Go"]),
        ('Say\tVB\n""""\tQ\n"1,5"\tCD\n"so"\tRB\n', ['Say " 1,5 "so"']),
        (
            '"word" "tag"\n"New York" "NNP"\n"won" "VBD"\n"." "."\n"Go" "VB"\n',
            ["New York won .", "Go"],
        ),
        ('"\tQ\n""""\tQ\n', ['" """"']),
        ("-DOCSTART- -X- O\n\nGo VB O\n-DOCSTART- -X- O\nStop VB O\n", ["Go", "Stop"]),
        ("# sent_id = 1\n# SYM\n1 NUM\nfan NOUN\n", ["# 1 fan"]),
        (
            "<SENTENCE>\nHi\n!\nGo\n</SENTENCE>\n<SENTENCE>\nStop\n</SENTENCE>\n",
            ["Hi ! Go", "Stop"],
        ),
        ("Go\n.\n" * 3 + "\n" + "Go\n.\n" * 3, ["Go ."] * 6),
        ("Go\n.\nGo\n.\nWe\n\ngo\n.\nGo\n.\n", ["Go .", "Go .", "We", "go .", "Go ."]),
        ("Hi\n!\nGo\n.\n\nGo\n.\n\nGo\n.\n", ["Hi ! Go .", "Go .", "Go ."]),
        ("We\n\ngo\n\n.\n\nStop\n\n.\n\n", ["We go .", "Stop ."]),
        ("git\tPROPN\n\nvim\tPROPN\n", ["git", "vim"]),
        ("In ADP\nHà Nội PROPN\nnow\n", ["In Hà Nội now"]),
        ("id\tword\tpos\n1\tGo\tVB\n", None),
        ("Go\tVB\n\tRB\n", None),
        ("word;pos\nGo;VB\n.;.\n", None),
        ('Go,VB\n",",","\nnow,RB\n', None),
        ("1,000\n2,500\n3,5\n", ["1,000 2,500 3,5"]),
    ],
    ids=range(20),
)
def test_vertical_as_people_save_it(sentences_of, text, expected):
    assert sentences_of(text, "vertical") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("and/or 24/7", ["and/or 24/7"]),
        ("Open/VB 24/7 and/or/CC late/RB ./.", ["Open 24/7 and/or late ."]),
        ("the/at dog/nn ran/vbd 1/2 ./.", ["the dog ran 1/2 ."]),
        ("We/PRON like/ cats/NOUN ./punct", ["We like cats ."]),
        ("<s>\n# one\nGo_VB\nnow_RB\n</s>\nStop_VB\n", ["Go now", "Stop"]),
        ("We play AC/DC all day", None),
    ],
)
def test_inline_loses_no_text(sentences_of, text, expected):
    assert sentences_of(text, "inline") == expected


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.conll", "1999 CD O\nended VBD O\n", "vertical"),
        ("a.conll", "# text = Go\n1\tGo" + "\t_" * 6, "conllu"),
        ("a.conll", "# global.columns = FORM NE\nGo\tO\n", "conllu"),
        ("a.txt", "The DT\ndog NN\n", "vertical"),
        ("a.txt", "the/at dog/nn ran/vbd ./.\n", "inline"),
        ("a.txt", "Words\tNoun\nmatter\tVerb\n.\tPunct\n", "vertical"),
        ("a.tsv", "name\tcountry\nAnn\tUK\nBob\tUS\nEve\tFR\n", "tsv"),
        ("a.tsv", "Posts\ntext\tlabel\nGood\tPOS\nFine\tPOS\n", "tsv"),
        ("a.csv", "Sentence, Word, POS\n1, Dogs, NNS\n1, bark, VBP\n", "csv"),
        ("a.csv", "Ann, Leeds, NN\nBob, York, NN\n", "csv"),
        ("a.txt", "Words, tags, and more\nyes, no, maybe\n", "text"),
        ("a.txt", "THE END\nGOOD BYE\nMY FRIEND\n", "text"),
        ("a.txt", "- Yes sir\n- No sir\n- Why sir\n", "text"),
        ("a.txt", "src/a.py\nsrc/b.py\ndocs/c.md\n", "text"),
        ("a.txt", "Words and tags\nare not hard\nto tell apart\n", "text"),
        ("a.txt", "1\tA\tHello there.\n2\tB\tHow are you?\n3\tA\tFine, thanks.\n", "text"),
    ],
)
def test_content_tells_the_format_where_the_name_does_not(tmp_path, name, text, format):
    (tmp_path / name).write_text(text)
    with closing(InputFile(tmp_path / name)) as file:
        assert detect_format(file) == format
