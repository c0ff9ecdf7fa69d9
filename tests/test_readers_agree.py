"""`hinshi tag` and `read_tagged` find the same words and sentences in a file."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats.layout import conll_format, layout_of
from hinshi.formats.tagged import READERS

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
words, tags = st.sampled_from(WORDS), st.sampled_from(TAGS)


def files_of(rows):
    return st.lists(rows | rows | rows | st.sampled_from(OTHER_LINES), max_size=14).map("\n".join)


def vertical_files(separator):
    cells = st.tuples(words, st.lists(tags, max_size=2)).map(lambda row: [row[0], *row[1]])
    return files_of(cells.map(separator.join))


def inline_files(most):
    items = st.tuples(words, st.sampled_from(["/", "/", "/", "_", ""]), tags).map("".join)
    return files_of(st.lists(items, min_size=1, max_size=most).map(" ".join))


@st.composite
def conllu_files(draw):
    columns = draw(st.sampled_from([10, 8, "ID FORM UPOS", "FORM NE", "UPOS FORM ID"]))
    lines = [] if columns in (8, 10) else [f"# global.columns = {columns}"]
    names = columns.split() if lines else ["ID", "FORM", *["_"] * (columns - 2)]
    count = 0
    for kind in draw(st.lists(st.sampled_from("wwwwwwww  #-.?"), max_size=14)):
        id = {"-": f"{count + 1}-{count + 2}", ".": f"{count}.1", "?": "1"}.get(kind, count + 1)
        cells = {"ID": str(id), "FORM": draw(words)}
        row = "\t".join(cells.get(name, "_") for name in names) + draw(st.sampled_from(["", "\t"]))
        lines.append({" ": "", "#": "# note"}.get(kind, row))
        count = 0 if kind == " " else count + (kind == "w")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def sentences_of(tagger):
    def natively(text, format):
        layout = layout_of(format, text, "a")
        formats = _native.Format[format], _native.Format.jsonl
        converter = _native.Converter(
            tagger.pipeline.native, *formats, _native.Column.upos, False, layout
        )
        lines = converter.convert(text.encode()).numbered(1).splitlines()
        return [[token["form"] for token in json.loads(line)["tokens"]] for line in lines]

    def sentences_of(text, format):
        """What both readers give, or None if both refuse the file."""
        try:
            expected = [sentence.forms for sentence in READERS[format](text.split("\n"), "a")]
        except InputError:
            with pytest.raises((InputError, _native.FormatError)):
                natively(text, format)
            return None
        assert list(filter(None, natively(text, format))) == expected
        return [" ".join(forms) for forms in expected]

    return sentences_of


@settings(max_examples=150)
@given(vertical_files("\t") | vertical_files(" "))
def test_vertical(sentences_of, text):
    sentences_of(text, "vertical")


@settings(max_examples=100)
@given(inline_files(1) | inline_files(4))
def test_inline(sentences_of, text):
    sentences_of(text, "inline")


@settings(max_examples=100)
@given(conllu_files())
def test_conllu(sentences_of, text):
    sentences_of(text, "conllu")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Word\tPOS\nGo\tVB\n\nWord\tPOS\nword\tNN\n", ["Go", "word"]),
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
    ids=range(19),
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


def test_content_tells_the_format_of_a_conll_file():
    assert conll_format("1999 CD O\nended VBD O\n") == "vertical"
    assert conll_format("# text = Go\n1\tGo" + "\t_" * 6) == "conllu"
    assert conll_format("# global.columns = FORM NE\nGo\tO\n") == "conllu"
