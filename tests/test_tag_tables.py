"""`hinshi tag` with CSV, TSV, Excel and JSON."""

import csv
import io
import json
import re
import sys
import unicodedata
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hinshi.io.files import InputFile
from hinshi.io.tables import read_sheets
from hinshi.io.tables.formulas import escape_formula, unescape_formula

pytest_plugins = ["tag_fixtures"]

PLAIN = 'id,text\n1,"Cats nap, they say"\n2,"She said ""no"""\n3,"two\nlines"\n'
TEXTS = ["Cats nap, they say", 'She said "no"', "two\nlines"]
RECORDS = [{"id": str(number), "text": text} for number, text in enumerate(TEXTS, 1)]


@pytest.fixture
def records(tag, save):
    def records(name, content, *arguments):
        """Tag a file, and return its records without their tokens."""
        status, out, err = tag(save(name, content), "--to", "jsonl", *arguments)
        assert status == 0, err
        found = [json.loads(line, parse_constant=pytest.fail) for line in out.splitlines()]
        assert all(record.pop("tokens") != [] for record in found)
        return found

    return records


def workbook(**sheets):
    """Return an .xlsx file with a sheet for each list of rows."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved_bytes(book)


def saved_bytes(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def separated(separator):
    return PLAIN.replace(',"', f'{separator}"').replace("id,", f"id{separator}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", PLAIN),
        ("A.CSV", PLAIN.replace('"\n', '"\r\n').encode("utf-8-sig")),
        ("a.csv", separated(";")),
        ("a.csv", "sep=;\n" + separated(";")),
        ("a.csv", separated(", ")),
        ("a.tsv", separated("\t")),
        ("unicode.txt", separated("\t").encode("utf-16")),
        ("a.xls", separated("\t")),
        ("a.csv", "Posts, May 2024\n" + PLAIN),
        ("a.csv", "Exported by,Ann\n" + PLAIN),
        ("a.csv", PLAIN.replace('"\n', '" \n')),
        ("a.csv", "Text\nExported,today\n\n" + PLAIN),
        ("a.csv", PLAIN.replace('"\n', '"\n,\n\n')),
        ("a.csv", PLAIN.replace('"\n', '",,\n').replace("text", "text,,")),
        ("a.csv", PLAIN.replace("\n2", "\nid,text\n2")),
        ("a.csv", PLAIN.replace('""no""', r"\"no\"")),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"data": RECORDS})),
        ("a.jsonl", "".join(json.dumps(record, indent=1) for record in RECORDS)),
        ("a.xlsx", workbook(one=[["Posts"], [], ["id", "text"], *enumerate(TEXTS, 1)])),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_table_is_the_same_however_it_was_saved(records, name, content):
    assert records(name, content) == RECORDS


@given(
    st.lists(st.lists(st.text('a ,;\t"\n\r\\'), min_size=3, max_size=3), max_size=4),
    st.sampled_from(",;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_csv_writes_is_read_back(tmp_path_factory, rows, separator, quoting):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows(
            [["x", "text", "y"], *rows]
        )
    sheets = read_sheets(InputFile(path), "csv", lambda row: "text" in row)
    [found] = [[cells for _, cells in sheet.rows] for sheet in sheets]
    assert found == rows


def test_quotation_marks_in_a_table_without_quoting_are_text(records):
    texts = ['"Hi," she said', '"It is late', 'and dark"', 'a 5" nail']
    tsv = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [record["text"] for record in records("a.tsv", tsv)] == texts
    assert records("a.csv", "text\nYes, please; now\n") == [{"text": "Yes, please; now"}]


def test_odd_rows_are_counted(tag, save):
    err = tag(save("a.csv", "id,text,\n" + "1,Hi,\n" * 200 + "2,Hi,note\nthere\n"))[2]
    assert "in an unnamed column, which is left out: 1" in err
    assert "rows with fewer cells than the header: 1" in err


def test_the_field_is_found_in_any_letter_case(words):
    assert words("a.csv", "ID,Text\n1,Cats nap\n") == ["Cats nap"]
    assert words("a.json", '[{"BODY": "Cats nap"}]', "--field", "body") == ["Cats nap"]
    assert words("a.dat", "body;n\nCats nap;1\n", "--field", "Body") == ["Cats nap"]
    assert words("a.csv", "Text,text\nno,yes\n") == ["yes"]


def test_sheets_say_their_names(tag, save, records):
    book = workbook(
        a=[["text", "day"], ["Hi", date(2020, 1, 2)]], notes=[["see a"]], b=[["Text"], [1.5]], c=[]
    )
    assert records("a.xlsx", book) == [
        {"text": "Hi", "day": "2020-01-02", "sheet": "a"},
        {"Text": "1.5", "sheet": "b"},
    ]
    assert "the sheet 'notes' is left out" in tag("a.xlsx")[2]


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_a_row_for_each_token(tag, save, tagger, format, separator):
    given = [{"start": "=1+1", "text": "Cats nap. Ask @bob"}, {"text": '"-5",', "more": [1, "a"]}]
    status, out, _ = tag(save("a.json", json.dumps(given)), "--to", format)
    rows = list(csv.DictReader(io.StringIO(out), delimiter=separator))
    sentences = [sentence for record in given for sentence in tagger.tag_text(record["text"])]
    assert [
        (int(r["sentence"]), unescape_formula(r["form"]), r["upos"], int(r["start"])) for r in rows
    ] == [
        (number, token.form, token.upos, token.start)
        for number, sentence in enumerate(sentences, 1)
        for token in sentence
    ]
    assert (status, rows[0]["start_2"], rows[-1]["more"]) == (0, "'=1+1", '[1, "a"]')
    assert "'@bob" in [row["form"] for row in rows]


def test_the_offsets_of_a_text_file_index_it(tag, save):
    text = "\n\n" + "Café au lait.\n\n" * 6000
    rows = list(csv.DictReader(io.StringIO(tag(save("a.txt", text), "--to", "csv")[1])))
    assert [text[int(row["start"]) : int(row["end"])] for row in rows] == [
        *["Café", "au", "lait", "."] * 6000
    ]


@pytest.mark.parametrize("cell", ["=A1", "+cmd|x", "-LRB-", "@SUM(1)", " =A1", "-1+1"])
def test_a_formula_stays_text(cell):
    assert (escape_formula(cell), unescape_formula(escape_formula(cell))) == (f"'{cell}", cell)
    assert [escape_formula(plain) for plain in ("-", "--", "-5", "a=b")] == ["-", "--", "-5", "a=b"]


def test_json_output_is_strict(records, tag):
    line = '{"a": NaN, "b": [-Infinity], "text": NaN}\n{"a": 1e999, "text": "Hi"}'
    assert records("a.jsonl", line)[0] == {"a": "nan", "b": ["-inf"], "text": "nan"}
    assert '# fields = {"a": "inf"}' in tag("a.jsonl")[1]


def test_attribute_names_follow_the_corpus_workbench(tag, save):
    out = tag(save("a.csv", "Année,2nd Author,a.b,a b,text\n1,<,3,4,Hi\n"), "--to", "vertical")[1]
    assert out.startswith('<doc annee="1" _2nd_author="&lt;" a_b="3" a_b_2="4">\n')


def test_tables_go_to_parquet(tag, save):
    save("a.json", '[{"n": 1, "text": "Cats nap"}, {"n": 1.5, "tag": "x"}]')
    assert tag("a.json", save("b.csv", "text\nHi\n"), "-o", "out.parquet")[0] == 0
    table = pq.read_table("out.parquet").to_pydict()
    assert [tokens and len(tokens) for tokens in table.pop("tokens")] == [2, None, 1]
    assert table == {
        "n": [1, 1.5, None],
        "text": ["Cats nap", None, "Hi"],
        "tag": [None, "x", None],
        "file": ["a.json", "a.json", "b.csv"],
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,kind,body\nx,text,Hi\n", "no column is called 'text'; choose one with --fie"),
        ("a.csv", ",kind,body\n\n0,text,Hi\n", "(found: '', 'kind', 'body')"),
        ("a.csv", "id,text\n1,Yes, please\n", "a.csv:2: this row has more cells than the header"),
        ("a.csv", 'id,text\n1,Hi\n2,"Yes\n3,No\n', "a.csv:3: unexpected end of data; a quoted"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "a.json:2: the array is not closed"),
        ("a.json", '["a"]\n["b"]\n', "a.json:2: expected a JSON object"),
        ("a.json", '{"text":' + "[" * 10**6, "a.json:1: the record is nested too deeply"),
        ("a.xlsx", b"PK\x03\x04 cut short", "a.xlsx: cannot be read as a workbook"),
    ],
    ids=range(8),
)
def test_errors_are_named(error_for, name, content, message):
    assert message in error_for(name, content)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no cap on memory")
def test_a_workbook_with_too_many_empty_cells_is_rejected(error_for):
    book = openpyxl.Workbook()
    book.active["A1"] = "text"
    book.active["CA1048576"] = "far"
    assert "expands to more than its limit" in error_for("a.xlsx", saved_bytes(book))


def test_a_workbook_that_expands_past_the_limit_is_rejected(error_for):
    file = io.BytesIO(workbook(one=[["text"]]))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/bomb.xml", "")
        archive.getinfo("xl/bomb.xml").file_size = 2 * 10**9
    assert "expands to more than its limit" in error_for("a.xlsx", file.getvalue())


def test_a_formula_without_a_saved_result_is_not_read_as_empty(records, error_for):
    posts = [["id", "text"], [1, "Hi"], [2, '=UPPER("bye")']]
    assert "a.xlsx: cell B3 holds a formula" in error_for("a.xlsx", workbook(posts=posts))
    two_sheets = workbook(totals=[["count"], ["=1+1"]], posts=posts)
    assert "a.xlsx[posts]: cell B3 holds a formula" in error_for("a.xlsx", two_sheets)
    only_in_unread_sheet = workbook(totals=[["count"], ["=1+1"]], posts=posts[:2])
    assert records("a.xlsx", only_in_unread_sheet) == [{"id": "1", "text": "Hi", "sheet": "posts"}]


@pytest.mark.parametrize("format", ["conllu", "csv"])
def test_a_folder_leaves_out_a_workbook_with_an_unsaved_formula_in_any_sheet(tag, save, format):
    save("corpus/a.xlsx", workbook(first=[["text"], ["Cats"]], second=[["text"], ["=first!A2"]]))
    save("corpus/b.txt", "Dogs bark.")
    status, out, err = tag("corpus", "--to", format)
    assert status == 0
    assert "a.xlsx[second]: left out: cell A2 holds a formula" in err
    assert "Dogs" in out
    assert "Cats" not in out


@pytest.mark.parametrize("result", ["BYE", ""])
def test_a_formula_gives_its_saved_result(records, result):
    unsaved = zipfile.ZipFile(io.BytesIO(workbook(one=[["text", "note"], ["Hi", "=A1"]])))
    saved_cell = f'<c r="B2" t="str"><f>A1</f><v>{result}</v></c>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as saved:
        for name in unsaved.namelist():
            xml = unsaved.read(name).decode()
            saved.writestr(name, re.sub('<c r="B2">.*?</c>', saved_cell, xml))
    assert records("a.xlsx", file.getvalue()) == [{"text": "Hi", "note": result}]


def test_offsets_index_a_cell_that_holds_crlf(tag, save):
    text = "We ran.\r\nThey hid."
    out = tag(save("a.csv", f'n,text\r\n1,"{text}"\r\n'), "--to", "csv")[1]
    rows = list(csv.DictReader(io.StringIO(out)))
    tokens = [text[int(row["start"]) : int(row["end"])] for row in rows]
    assert tokens == ["We", "ran", ".", "They", "hid", "."]


def test_a_note_above_the_header_may_be_as_wide(records, error_for):
    for note in "Saved:,by Ann", "Date,2020-01-02":
        assert records("a.csv", f"{note}\nwho,text\nBob,Hi\n") == [{"who": "Bob", "text": "Hi"}]
    assert "if line 2 is the header" in error_for("a.csv", "who,kind\nAnn,text\nBob,image\n")


def test_merged_cells_give_their_value_to_every_row(records):
    book = openpyxl.Workbook()
    for row in [None, "Talk"], [None, "who", "text"], [None, "Ann", "Hi"], [None, None, "Bye"]:
        book.active.append(row)
    book.active.merge_cells("B1:C1")
    book.active.merge_cells("B3:B4")
    assert [record["who"] for record in records("a.xlsx", saved_bytes(book))] == ["Ann", "Ann"]


def test_merged_cells_are_filled_in_opendocument_too(records):
    def cell(text, attributes=""):
        attributes += ' office:value-type="string"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("who") + cell("text"),
        cell("Ann", 'table:number-rows-spanned="2"') + cell("Hi"),
        "<table:covered-table-cell/>" + cell("Bye"),
        "<table:table-cell/>" + cell("Go"),
    ]
    table = f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
    table += "".join(f"<table:table-row>{gap}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="a">{table}</table:table>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<content {spaces}>{sheet}</content>")
    assert [record["who"] for record in records("a.ods", file.getvalue())] == ["Ann", "Ann", ""]


@pytest.mark.parametrize("orient", ["list", "dict"])
def test_json_may_hold_a_tables_columns(records, orient):
    columns = pd.DataFrame(RECORDS).to_dict(orient)
    assert records("a.json", json.dumps(columns)) == RECORDS
    words = {"text": ["Cats", "nap"], "tags": ["N", "V"]}
    assert records("a.json", json.dumps(words)) == [words]


def test_wide_rows_are_written_in_pieces(tag, save, monkeypatch):
    save("a.csv", f"note,text\n{'n' * 1000},{'Cats nap. ' * 50}\nempty,\nshort,Hi\n")
    whole = tag("a.csv", "--to", "csv")
    monkeypatch.setattr("hinshi.streaming.writers.table.MAX_REPEATED_BYTES", 1000)
    monkeypatch.setattr("hinshi.streaming.writers.table.WRITE_BYTES", 5000)
    assert tag("a.csv", "--to", "csv") == whole


def test_a_long_cell_leaves_the_limit_of_csv_as_it_was(records):
    limit = csv.field_size_limit()
    assert len(records("a.csv", f'note,text\n"{"n" * 2 * limit}",Hi\n')[0]["note"]) == 2 * limit
    assert csv.field_size_limit() == limit


def test_fields_in_other_scripts_get_names_that_tell_them_apart(tag, save):
    _, out, err = tag(save("a.csv", "имя,text,город\nx,Hi,y\n"), "--to", "vertical")
    assert out.startswith('<doc field_1="x" field_2="y">')
    assert "'город' is written as field_2" in err


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_conllu_is_composed(tag, save, name):
    out = tag(save(name, "text\nA cafe\u0301 in \u1112\u1161\u11ab\n"))[1]
    assert unicodedata.is_normalized("NFC", out) and "\tcafé\t" in out
