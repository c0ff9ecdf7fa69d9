"""`hinshi tag` with several inputs, and with outputs that are there already."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

from hinshi.streaming.options import TARGET_FORMATS

pytest_plugins = ["tag_fixtures"]

TREE = "# sent_id = 1\n1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def corpus(save):
    save("corpus/a.txt", "One")
    save("corpus/a.html", "<p>Two")
    save("corpus/deep/b.csv", "id,text\n7,Three\n")
    save("corpus/deep/scan.pdf", "%PDF-1.4")
    save("corpus/authors.csv", "file,name\na.txt,Ann\n")
    save("corpus/.DS_Store", b"\0\0\0\1")


def test_a_folder_is_mirrored(tag, corpus):
    for _ in range(2):  # The first run's output is no input to the second.
        status, _, err = tag("corpus", "-o", "corpus/tagged/", "--force")
    assert (status, err.count("\n")) == (0, 2)
    assert "authors.csv: left out: no column is called 'text'" in err
    assert "scan.pdf: left out: this is PDF" in err
    outputs = sorted(path for path in Path("corpus/tagged").rglob("*") if path.is_file())
    names = [path.relative_to("corpus/tagged").as_posix() for path in outputs]
    assert names == ["a.html.conllu", "a.txt.conllu", "deep/b.csv.conllu"]
    found = re.findall("sent_id = (.*)\n# text = (.*)", "".join(map(Path.read_text, outputs)))
    assert found == [("1", "Two"), ("2", "One"), ("3", "Three")]


def test_json_that_holds_no_records_does_not_end_the_run(tag, save):
    save("site/a.json", "[1, 2]")
    save("site/b.mdx", "*Go* on")
    status, out, err = tag("site", "--to", "text")
    assert (status, out) == (0, "Go on\n")
    assert "a.json: left out: expected a JSON object" in err
    save("site/c.jsonl", '{"text": "Hi"}\n"damaged"\n')
    assert tag("site")[0] == 1


def test_every_record_says_its_file(tag, corpus):
    names = [str(Path("corpus", name)) for name in ("a.html", "a.txt", "deep/b.csv")]
    assert re.findall(r'<text id="\w+" file="(.*)">', tag("corpus", "--to", "vertical")[1]) == names
    lines = tag("corpus", "--to", "jsonl")[1].splitlines()
    assert [json.loads(line)["file"] for line in lines] == names
    rows = csv.DictReader(io.StringIO(tag("corpus", "--to", "csv")[1]))
    assert [(row["file"], row["id"]) for row in rows] == [*zip(names, ["", "", "7"], strict=True)]
    found = re.findall(r'newdoc id = (.*)|"file": (".*?")', tag("corpus")[1])
    assert [plain or json.loads(quoted) for plain, quoted in found] == names
    assert "inline has no place for the files' names" in tag("corpus", "--to", "inline")[2]


def test_the_ids_that_files_bring_are_made_unique(tag, save):
    out = tag(save("a.conllu", TREE), save("b.conllu", TREE), save("c.txt", "Go"))[1]
    assert re.findall("sent_id = (.*)", out) == ["1", "b.conllu:1", "c.txt:1"]
    assert re.findall("newdoc id = (.*)", out) == ["a.conllu", "b.conllu", "c.txt"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "My only copy. Keep it safe.\n"),
        ("a.txt", "It was what I wanted\n"),
        ("a.txt", "1/2/2020\nTCP/IP\nA diary\n"),
        ("a.jsonl", '{"text":"Mine","id":null}\n'),
        ("a.tokens", "My only copy .\n"),
        ("a.csv", "id,text\n1,Mine\n"),
        ("a.jsonl", '{"text": "Mine", "id": null}\n'),
        ("a.vert", "<s>\nMine\n</s>\n"),
        ("a.conllu", "1\tMine" + "\t_" * 8 + "\n"),
        ("a.conllu", TREE),
    ],
)
def test_a_users_file_is_replaced_only_by_force(tag, save, name, content):
    status, _, err = tag("-o", save(name, content), save("b.txt", "Hi"), "--to", "conllu")
    assert (status, Path(name).read_text()) == (1, content)
    assert "pass --force" in err
    assert tag("-o", name, "b.txt", "--force")[0] == 0


@pytest.mark.parametrize("format", TARGET_FORMATS)
def test_an_earlier_output_is_replaced_only_by_force(tag, save, format):
    arguments = save("a.txt", "Cats nap."), "--to", format, "-o", "out"
    assert tag(*arguments)[0] == 0
    assert tag(*arguments)[0] == 1
    assert tag(*arguments, "--force")[0] == 0


def test_an_empty_file_is_replaced_without_force(tag, save):
    """`-o "$(mktemp)"` must work, and nothing can be lost."""
    assert tag("-o", save("empty", ""), "--to", "tokens", stdin="Cats nap.") == (0, "", "")
    assert Path("empty").read_text() == "Cats nap .\n"


@pytest.mark.parametrize("name", ["out.xlsx", "out.pdf", "out.html", "out.XML.gz"])
def test_a_format_that_is_not_written_is_rejected(tag, name):
    status, _, err = tag("-o", name, stdin="Hi")
    assert (status, list(Path().iterdir())) == (1, [])
    assert "hinshi does not write" in err


def test_an_outputs_name_depends_only_on_its_input(tag, save):
    save("in/mill.txt", "One")
    assert tag("in", "-o", "out/")[0] == 0
    save("in/mill.html", "<p>Two")
    save("in/mill.conllu", TREE)
    assert "out/mill.txt.conllu: this file exists" in tag("in", "-o", "out/")[2].replace("\\", "/")
    assert [path.name for path in Path("out").iterdir()] == ["mill.txt.conllu"]
    for folder in "out/", "in/", "in/":
        assert tag("in", "-o", folder, "--force")[0] == 0
        names = sorted(path.name for path in Path(folder).glob("*.conllu"))
        assert names == ["mill.conllu", "mill.html.conllu", "mill.txt.conllu"]


def test_a_file_that_cannot_be_decoded_is_left_out_whole(tag, save):
    save("in/a\x7f.txt", b"Fine so far.\n\n" * 30_000 + b"caf\xe9")
    save("in/b.html", '<meta charset="utf-8"><p>café')
    save("in/c.docx", "damaged")
    status, out, err = tag("in", "--to", "text")
    assert (status, out) == (0, "café\n")
    assert "a\\x7f.txt: left out: byte 0xe9" in err and "c.docx: left out" in err
    assert tag("in", "--to", "text", "--encoding", "cp1252")[1].endswith("\ncafé\ncafé\n")
    Path("in/b.html").unlink()
    assert "holds no file that hinshi can read" in tag("in", "-o", "out/")[2]
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (b"<p>A & B</p></doc>", "line 30001: cannot be read as XML"),
        (b"<p>truncated", "line 30001: cannot be read as XML"),
        (b"<p>&mine;</p></doc>", "line 30001: the entity &mine; is not defined"),
        (b"<p>&chapter;</p></doc>", "line 30001: an entity stands for the file 'b.ent'"),
        (b"<p>caf\xe9</p></doc>", "byte 0xe9 is not utf-8 (line 30001)"),
    ],
)
def test_malformed_xml_is_left_out_whole(tag, save, ending, reason):
    prolog = b'<!DOCTYPE doc [<!ENTITY chapter SYSTEM "b.ent">]>'
    save("in/a.xml", prolog + b"<doc>" + b"<p>Fine so far.</p>\n" * 30_000 + ending)
    save("in/b.xml", "<TEI><teiHeader>&unused;</teiHeader><p>caf&eacute;</p></TEI>")
    status, out, err = tag("in", "--to", "text")
    assert (status, out) == (0, "café\n")
    assert f"a.xml: left out: {reason}" in err


@pytest.mark.parametrize("format", ["conllu", "csv", "parquet"])
def test_each_input_is_opened_once(tag, save, corpus, monkeypatch, format):
    save("corpus/long.jsonl", f'{{"text": "Hi", "note": "{"n" * 1000}"}}\n' * 500)
    opened = []
    open_path = Path.open

    def open_and_record(path, *arguments):
        opened.append(path)
        return open_path(path, *arguments)

    monkeypatch.setattr(Path, "open", open_and_record)
    assert tag("corpus", "-o", f"out.{format}")[0] == 0
    names = sorted(path.name for path in opened if path.parts[0] == "corpus")
    assert names == ["a.html", "a.txt", "authors.csv", "b.csv", "long.jsonl"]


def test_conllu_plus_names_its_columns_once_and_first(tag, save):
    plus = "\n# global.columns = FORM NE\nGo\tO\n\n"
    out = tag(save("a.conllup", plus), save("b.conllup", plus))[1]
    assert out.startswith("# global.columns = FORM NE UPOS\n# newdoc id = a.conllup\nGo\tO\t")
    assert out.count("global.columns") == 1
    for inputs in ("a.conllup", save("c.txt", "Go")), ("c.txt", "a.conllup"):
        assert "keep them apart with -o FOLDER/" in tag(*inputs, "-o", "out.conllu")[2]
