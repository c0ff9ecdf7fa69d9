"""`read_tagged` on each tagged format, and on files that it must reject."""

import gzip

import openpyxl
import pytest

from hinshi.cli import main
from hinshi.errors import HinshiError, InputError
from hinshi.formats import SurfaceToken, read_tagged

ROWS = [
    [
        ("Dogs", "dog", "NOUN", "NNS"),
        ("and/or", "and/or", "CCONJ", "CC"),
        ("cats", "cat", "NOUN", "NNS"),
        ("sleep", "sleep", "VERB", "VBP"),
        (".", ".", "PUNCT", "."),
    ],
    [
        ("#", "#", "SYM", "#"),
        ("The", "the", "DET", "DT"),
        ("cats", "cat", "NOUN", "NNS"),
        ("won", "win", "VERB", "VBD"),
        ("!", "!", "PUNCT", "."),
    ],
]
FORMS = [[form for form, _, _, _ in rows] for rows in ROWS]
LEMMAS = [[lemma for _, lemma, _, _ in rows] for rows in ROWS]
UPOS = [[upos for _, _, upos, _ in rows] for rows in ROWS]
XPOS = [[xpos for _, _, _, xpos in rows] for rows in ROWS]
NO_TAGS = [[None] * 5] * 2
CONLLU = "{id}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t0\troot\t_\t_\n"


def corpus(row, before="", after="\n"):
    """Return `ROWS` as text, with `row` filled in for each word, and text around each sentence."""
    text = ""
    for rows in ROWS:
        text += before
        for id, (form, lemma, upos, xpos) in enumerate(rows, 1):
            text += row.format(id=id, form=form, lemma=lemma, upos=upos, xpos=xpos)
        text += after
    return text


@pytest.fixture
def read(tmp_path):
    def read(text, name="data.txt", format=None):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("GZ") else data)
        return list(read_tagged(tmp_path / name, format))

    return read


def test_conllu_fills_every_field(read):
    first, second = read(
        "# newdoc id = a\n# text = Don't go.\n"
        "1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "1\tDo\tdo\tAUX\tVB\t_\t3\taux\t_\t_\n"
        "2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_\n"
        "2.1\tyou\tyou\tPRON\tPRP\t_\t_\t_\t_\t_\n"
        "3\tgo\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n"
        "4\t.\t.\t_\t.\t_\t_\t_\t_\t_\n"
        "\n\n1\tHà Nội\t_\tPROPN\t_\t_\t_\t_\t_\t_",
        "a.conllu",
    )
    assert first.forms == ["Do", "n't", "go", "."]
    assert first.lemmas == ["do", "not", None, "."]
    assert (first.upos, first.xpos) == (["AUX", "PART", "VERB", None], ["VB", "RB", None, "."])
    assert (first.heads, first.relations) == ([3, 3, 0, None], ["aux", "advmod", "root", None])
    assert first.space_after == [True, True, False, True]
    assert first.multiword_tokens == [SurfaceToken("Don't", 0, 2, True)]
    assert (first.text, first.starts_paragraph, first.line) == ("Don't go.", True, 3)
    assert (second.forms, second.starts_paragraph, second.line) == (["Hà Nội"], False, 11)


@pytest.mark.parametrize("name", ["data.txt", "data.tsv", "data", "DATA.CONLL.GZ"])
@pytest.mark.parametrize(
    ("text", "upos", "xpos", "has_lemmas"),
    [
        (corpus(CONLLU), UPOS, XPOS, True),
        (corpus(CONLLU, "# text = Say, word, tag\n"), UPOS, XPOS, True),
        (corpus("{id}\t{form}\t_\t{xpos}\t{xpos}\t_\t0\tROOT\n"), NO_TAGS, XPOS, False),
        (
            "# global.columns = FORM ID XPOS\n" + corpus("{form}\t{id}\t{xpos}\n"),
            NO_TAGS,
            XPOS,
            False,
        ),
        ("word\tlemma\tpos\n" + corpus("{form}\t{lemma}\t{xpos}\n"), NO_TAGS, XPOS, True),
        (corpus("{form}/{upos} "), UPOS, NO_TAGS, False),
        (corpus("{form}_{xpos} ", after="\n\n"), NO_TAGS, XPOS, False),
        (corpus("{form}/{xpos}\n"), NO_TAGS, XPOS, False),
        (corpus("{form}\t{upos}\n"), UPOS, NO_TAGS, False),
        (corpus('"{form}"\t"{upos}"\n').replace("VERB", "Verb"), UPOS, NO_TAGS, False),
        ("Word\tPOS\n" + corpus("{form}\t{upos}\n"), UPOS, NO_TAGS, False),
        (corpus("{form}  {xpos} {lemma}\n", "# id = 1\n"), NO_TAGS, XPOS, True),
        (corpus("{form} {xpos} B-NP\n"), NO_TAGS, XPOS, False),
        (corpus("{form} {upos} 0.{id}\n"), UPOS, NO_TAGS, False),
        (corpus("{form} {upos} B-{xpos}\n"), UPOS, NO_TAGS, False),
        (corpus("{form} {upos} O\n"), UPOS, NO_TAGS, False),
        (corpus("{form}\t{upos}\tKind={xpos}\n"), UPOS, NO_TAGS, False),
        (corpus("{form}\t{upos}\t{xpos}\n"), UPOS, XPOS, False),
        (corpus("{form} {xpos} {upos}\n"), UPOS, XPOS, False),
        (corpus("{form}\t{xpos}\t{lemma}\n", '<s n="1">\n', "</s>\n"), NO_TAGS, XPOS, True),
        (corpus("{form}\t{xpos}\t{lemma}\n", after=""), NO_TAGS, XPOS, True),
        (corpus("  ({xpos} {form})\n", "( (S (NP (-NONE- *))\n", "))\n"), NO_TAGS, XPOS, False),
        (corpus("[ {form}/{xpos} ]\n\n", "=====\n"), NO_TAGS, XPOS, False),
    ],
    ids=range(23),
)
def test_content_tells_the_format(read, name, text, upos, xpos, has_lemmas):
    sentences = read(text, name)
    assert [sentence.forms for sentence in sentences] == FORMS
    assert [sentence.upos for sentence in sentences] == upos
    assert [sentence.xpos for sentence in sentences] == xpos
    assert [s.lemmas for s in sentences if any(s.lemmas)] == (LEMMAS if has_lemmas else [])


def test_conllu_gives_features_and_corrections(read):
    (sentence,) = read(
        "1\tTeh\tthe\tDET\tDT\tTypo=Yes\t_\t_\t_\tCorrectForm=The|SpaceAfter=No\n"
        "2\t.\t.\tPUNCT\t.\t_\t_\t_\t_\t_\n"
    )
    assert (sentence.feats, sentence.correct_forms) == (["Typo=Yes", "_"], ["The", None])


@pytest.mark.parametrize(
    "row",
    [
        "{form}\t{upos}\t{xpos}\tKind={xpos}\t{lemma}\n",
        "{form} {xpos} {lemma} Kind={xpos} {upos}\n",
    ],
)
def test_vertical_may_have_every_column(read, row):
    sentences = read(corpus(row).replace("Kind=.", "_").replace("Kind=#", "_"))
    assert [(s.upos, s.xpos, s.lemmas) for s in sentences] == [
        *zip(UPOS, XPOS, LEMMAS, strict=True)
    ]
    assert sentences[0].feats == ["Kind=NNS", "Kind=CC", "Kind=NNS", "Kind=VBP", "_"]


def table(header, row, number_once=False):
    """Return `ROWS` as a table. With `number_once`, only a sentence's first row has its number."""
    text = header
    for sentence_number, rows in enumerate(ROWS):
        for id, (form, lemma, upos, xpos) in enumerate(rows, 1):
            number = "" if number_once and id > 1 else sentence_number
            text += row.format(number=number, id=id, form=form, lemma=lemma, upos=upos, xpos=xpos)
    return text


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a"])
@pytest.mark.parametrize(
    ("text", "upos", "xpos"),
    [
        (
            table("Sentence #,Word,POS,Tag\n", "{number},{form},{xpos},O\n", number_once=True),
            NO_TAGS,
            XPOS,
        ),
        (table("Notes\n\nsent_id;TOKEN;Tag\n", "{number};{form};{upos}\n;;\n"), UPOS, NO_TAGS),
        (table("text\tpos_\ttag_\tsentence\n", "{form}\t{upos}\t{xpos}\t{number}\n"), UPOS, XPOS),
        (table("ner_tag,word,pos_tag\n", 'O,"{form}",{upos}\n'), UPOS, NO_TAGS),
        (table("word,pos,tag\n", "{form},{id},{upos}\n"), UPOS, NO_TAGS),
        (table("sentence,form,upos,xpos,start\n", "0,{form},{upos},{xpos},{id}\n"), UPOS, XPOS),
        (table("form,upos,xpos\n", "{form},,{xpos}\n"), NO_TAGS, XPOS),
    ],
    ids=range(7),
)
def test_a_tables_header_names_its_columns(read, name, text, upos, xpos):
    sentences = read(text, name)
    assert [(s.forms, s.upos, s.xpos) for s in sentences] == [*zip(FORMS, upos, xpos, strict=True)]


def test_a_tables_sentence_column_overrides_full_stops_and_formulas_are_unescaped(read):
    (sentence,) = read("sentence,word,pos,lemma\n1,Hi,UH,hi\n1,!,.,!\n1,'@Al,NNP,'@Al\n", "a.csv")
    assert (sentence.forms, sentence.lemmas) == (["Hi", "!", "@Al"], ["hi", "!", "@Al"])


def test_a_workbooks_tagged_sheets_are_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Tagged in May"])
    sheet = book.create_sheet("words")
    for row in [("Sentence", "Word", "POS"), (1, "Go", "VERB"), (2, 42, "NUM"), (2, "won", "VERB")]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert [(s.forms, s.upos, s.line) for s in read_tagged(tmp_path / "a.xlsx")] == [
        (["Go"], ["VERB"], 2),
        (["42", "won"], ["NUM", "VERB"], 3),
    ]


def test_a_frozen_application_is_not_started_again_to_read_a_workbook(tmp_path, monkeypatch):
    openpyxl.Workbook().save(tmp_path / "a.xlsx")
    monkeypatch.setattr("sys.frozen", True, raising=False)
    with pytest.raises(ValueError, match="frozen application cannot read workbooks"):
        list(read_tagged(tmp_path / "a.xlsx"))


def test_glosses_are_not_taken_for_xpos(read):
    rows = "".join(f"word{number}\tNOUN\tgloss{number}\n" for number in range(100))
    with pytest.raises(InputError, match=r":1: expected lemmas in column 3.*add a header"):
        read(rows)
    [sentence] = read(f"word\ttag\tgloss\n{rows}")
    assert (set(sentence.upos), set(sentence.xpos), sentence.lemmas) == ({"NOUN"}, {None}, [])


def test_a_second_tag_is_no_lemma_and_an_irregular_lemma_is_no_tag(read):
    [sentence] = read("into\tADP\tIN\nnothing\tPRON\tNN\n")
    assert (sentence.xpos, sentence.lemmas) == (["IN", "NN"], [])
    [sentence] = read("went\tVERB\tgo\nwas\tAUX\tbe\n")
    assert (sentence.xpos, sentence.lemmas) == ([None, None], ["go", "be"])


def test_one_tag_of_the_users_own_leaves_the_file_upos(read):
    sentences = read(corpus("{form}/{upos} ") + "Hi/GREETING\n")
    assert [sentence.upos for sentence in sentences] == [*UPOS, ["GREETING"]]


@pytest.mark.parametrize(
    "text", ["Dogs/NOUN bark loudly/_ ./PUNCT\n", "Dogs\tNOUN\nbark\nloudly\t_\n.\tPUNCT\n"]
)
def test_sentences_may_be_partly_tagged(read, text):
    (sentence,) = read(text)
    assert sentence.forms == ["Dogs", "bark", "loudly", "."]
    assert sentence.upos == ["NOUN", None, None, "PUNCT"]


def test_words_may_hold_spaces_where_spaces_separate_columns(read):
    assert read(corpus("{form} {upos}\n") + "Hà Nội PROPN\n")[-1].forms == ["Hà Nội"]


def test_numbers_are_tags_if_words_keep_to_them(read):
    assert read("the\t1\ndog\t2\nsaw\t3\nthe\t1\ndog\t2\n\n", "a.vert")[0].xpos == list("12312")


def test_the_penn_treebanks_escapes_are_undone(read):
    (sentence,) = read(r"( (S (-LRB- -LCB-) (CD 1\/2) (JJ|NN cut) (-NONE- *T*-1)))")
    assert (sentence.forms, sentence.xpos) == (["{", "1/2", "cut"], ["-LRB-", "CD", "JJ"])


GOOD = corpus(CONLLU)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conllu", "", "a.conllu: the file has no sentences"),
        ("a.txt", "\n\n", "a.txt: the file has no sentences"),
        ("a.txt", "\nJust some plain text, with no tags.\n", ":2: found no tags"),
        ("a.txt", corpus("{form},{upos}\n"), "found no header"),
        ("a.txt", GOOD.replace("\t", " "), r":1: .*found 1 \(are they separated by spaces"),
        ("a.txt", GOOD.replace("\twin", ""), ":10: expected 10 tab-separated columns, found 9"),
        ("a.conllu", GOOD.replace("\n\n", "\n"), ":6: expected ID 6 .*blank line missing"),
        ("a.conllu", GOOD.replace("\t0\t", "\tnsubj\t"), ":1: expected a head's number"),
        ("a.conllu", GOOD.replace("\t0\t", "\t9\t"), ":1: a head in this sentence is 9"),
        ("a.conllu", "1-9\tx" + "\t_" * 8 + "\n" + GOOD, ":1: this range runs past"),
        ("a.conllu", corpus(CONLLU[5:]), ":1: .*ID column missing"),
        ("a.txt", corpus(CONLLU[5:]), ":1: .*ID column missing"),
        ("a.conllu", corpus("{id}\t{form}" + "\t_" * 8 + "\n"), ":1: no word .* has a tag"),
        ("a.conllu", corpus("{id}\t{form}\t{upos}\t{xpos}" + "\t_" * 6 + "\n"), "lemma column"),
        ("a.conllu", corpus("{id}\t{form}\t_\t{lemma}\t{upos}" + "\t_" * 5 + "\n"), "or lemmas"),
        ("a.conllu", corpus("{id}\t{form}\t_\t{xpos}\t{upos}" + "\t_" * 5 + "\n"), "swapped"),
        ("a.conllu", GOOD.replace("win\tVERB\tVBD", "VERB\tVBD\t_"), ":10: 'won' has 'VBD'"),
        ("a.txt", corpus("{form}\t{lemma}\t{xpos}\n"), ":1: a tag column holds words or lemmas"),
        ("a.txt", corpus("{upos}\t{form}\n"), ":1: the word column holds tags"),
        ("a.txt", corpus("{form}\t{lemma}\t{upos}\n"), ":1: .*are the columns shifted"),
        ("a.vert", "a\t1\nb\t2\na\t3\nb\t4\n", ":1: a tag column holds numbers"),
        ("a.txt", corpus("{id}\t{form}\t{upos}\n"), ":1: column 1 holds numbers"),
        ("a.csv", corpus("{form},{upos}\n"), "found no header .*'Dogs', 'NOUN'"),
        ("a.csv", "text,label\nIt was good,pos\n", ":2: the column 'text' holds texts"),
        ("a.csv", "word,pos\nGo,VB\n,RB\n", ":3: the word in 'word' is empty"),
        ("a.conllu", corpus("{id}\t{form}\t{upos}\n"), ":1: .*found 3 .*global.columns"),
        ("a.mrg", "( (S (NN a)\n( (S (NN b)))\n", ":1: this tree lacks a closing bracket"),
        ("a.mrg", "( (S (NN a)))\n( (S (NN b c)))\n", r":2: expected \(TAG word\)"),
    ],
    ids=range(28),
)
def test_unusable_data_is_rejected(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_a_format_can_be_named(read):
    assert read("a/X b c d e f g h i j k l", format="inline")[0].upos[:2] == ["X", None]
    with pytest.raises(HinshiError, match="not from 'text'"):
        read("Dogs bark.", format="text")


@pytest.mark.parametrize(
    "row", ["{form}\t{xpos}\n", "{form} {xpos}\n", "{form}\t{xpos}\t{lemma}\n"]
)
@pytest.mark.parametrize(
    "title", ["My corpus\n", "Tagged by me\t\t\n", "Corpus\n\n", "The pets\nsaved in 2020\n\n"]
)
def test_titles_need_no_header_under_them(read, tmp_path, capsys, title, row):
    sentences = read(title + corpus(row), "data.vert")
    assert [(s.forms, s.xpos) for s in sentences] == list(zip(FORMS, XPOS, strict=True))
    assert main(["tag", str(tmp_path / "data.vert"), "--to", "tokens"]) == 0
    assert list(map(str.split, capsys.readouterr().out.splitlines())) == FORMS


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Dogs\nbark\tVBP\n.\t.\n", "Dogs"),
        ("New York\nis\nbig\tJJ\n.\t.\n", "New York"),
        ("New York NNP\nis VBZ\nbig JJ\n. .\n", "New York"),
    ],
)
def test_a_first_word_is_no_title(read, text, first):
    assert read(text, "data.vert")[0].forms[0] == first
