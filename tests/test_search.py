"""`hinshi search`: concordances and frequency lists, by the model's tags or a file's own."""

import csv
import io
import sys
from pathlib import Path
from threading import current_thread

import pytest
from system_messages import NO_SUCH_FILE

from hinshi.cli import main
from hinshi.streaming.writers.tokens import TokenBatch

TEXT = "The old bridge was repaired. Old bridges are often closed.\n"
GERMAN = """\
1	Alte	alt	ADJ	ADJA	Case=Nom	_	_	_	_
2	Brücken	Brücke	NOUN	NN	Case=Nom|Own=Yes	_	_	_	_
3	halten	halten	VERB	VVFIN	_	_	_	_	_

"""


@pytest.fixture
def search(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT, "utf-8")
    Path("de.conllu").write_text(GERMAN, "utf-8")
    Path("b.vert").write_text("The\tDT\nwug\tNN\n", "utf-8")

    def search(*arguments, stdin=""):
        """Return the command's output, or its error if it fails."""
        stream = io.BufferedReader(io.BytesIO(stdin.encode()))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        monkeypatch.setattr("hinshi.io.byte_stream._has_paused", lambda _: False)
        status = main(["search", *arguments])
        out, err = capsys.readouterr()
        return err if status else out

    return search


def test_a_concordance_aligns_its_matches(search):
    assert search('[lemma="be"] ADV* VBN', "--context", "2", stdin=TEXT) == (
        "    old bridge <was repaired> .\n   Old bridges <are often closed> .\n"
    )
    assert search('"halten" | "repaired"', "a.txt", "de.conllu", "--context", "1") == (
        "a.txt:         was <repaired> .\nde.conllu: Brücken <halten>\n"
    )
    assert search("INTJ", "a.txt") == ""


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        (["--count"], "1  Old bridges\n1  old bridge\n"),
        (["--count", "--by", "lemma"], "2  old bridge\n"),
        (["--by", "lower", "--to", "csv"], "count,match\r\n1,old bridge\r\n1,old bridges\r\n"),
    ],
)
def test_a_frequency_list(search, options, lines):
    assert search("ADJ* NOUN+", "a.txt", *options) == lines


def test_csv_names_each_sentence_and_holds_no_formula(search):
    Path("c.jsonl").write_text('{"text": ["a"]}\n{"text": ["=SUM(A1)", "x", "\\"y\\","]}\n')
    search('"x"', "c.jsonl", "-o", "found.csv")
    assert list(csv.reader(Path("found.csv").read_text().splitlines())) == [
        ["file", "sentence", "left", "match", "right", "row"],
        ["c.jsonl", "2", "'=SUM(A1)", "x", '"y",', "2"],
    ]


def test_a_terminal_is_given_no_control_character_of_the_text(search):
    Path("c.jsonl").write_text('{"text": ["\\u001b[2J"]}\n')
    assert search("[]", "c.jsonl", "--context", "0") == " <\\x1b[2J>  [row=1]\n"
    assert search("[]", "c.jsonl", "--count") == "1  \\x1b[2J\n"


def test_a_files_own_tags_are_searched(search):
    assert search('ADJA [Own="Yes"]', "de.conllu", "--by", "lemma") == "1  alt Brücke\n"
    assert search("DT NN | VBN", "b.vert", "--count") == "1  The wug\n"


def test_features_are_counted(search):
    assert search("ADJ | NOUN", "de.conllu", "--by", "feats") == (
        "1  Case=Nom\n1  Case=Nom|Own=Yes\n"
    )
    assert "no features to count by" in search("NN", "b.vert", "--by", "feats")


@pytest.mark.parametrize("name", ["words.csv", "words.tsv"])
def test_a_table_of_words_is_searched_by_its_own_tags(search, name):
    Path("tagged").mkdir()
    table = Path("tagged", name)
    assert main(["tag", "a.txt", "-o", str(table)]) == 0
    table.write_text(table.read_text("utf-8").replace("NOUN", "X"), "utf-8")
    for path in str(table), "tagged":
        assert search("ADJ X", path, "--by", "lemma") == "2  old bridge\n"


def test_a_table_of_labelled_texts_is_tagged(search):
    Path("posts.csv").write_text("text,label\nThe dogs sleep.,X\n")
    assert search("NOUN", "posts.csv", "--count") == "1  dogs\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ADJA", "a.txt"], "character 1: unknown tag 'ADJA'"),
        (["NUON"], "did you mean NOUN"),
        (["VVFINN", "de.conllu"], "did you mean VVFIN"),
        (["NOUN", "de.conllu", "b.vert"], "b.vert has no UPOS tags"),
        (['[lemma="be"]', "b.vert"], "b.vert has no lemmas"),
        (["NN", "b.vert", "--by", "lemma"], "b.vert has no lemmas to count by"),
        (["(NOUN", "a.txt"], "never closed"),
        (["NOUN", "none.txt"], f"none.txt: {NO_SUCH_FILE}"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(search, arguments, message):
    assert message in search(*arguments, "-o", "found.txt")
    assert not Path("found.txt").exists()


def test_a_file_is_replaced_only_by_force(search):
    for output in "a.txt", "de.conllu":
        assert "--force" in search("NOUN", "a.txt", "-o", output, "--to", "text")
    assert "text or CSV" in search("NOUN", "a.txt", "-o", "found.xlsx")
    for options in [], ["--count"], ["--to", "csv"], ["--count", "--to", "csv"], []:
        assert search("NOUN", "a.txt", "-o", "found", "--force", *options) == ""
        assert "--force" in search("NOUN", "a.txt", "-o", "found", *options)
    assert Path("a.txt").read_text() == TEXT and "<bridges>" in Path("found").read_text()


@pytest.mark.parametrize("name", ["long.txt", "long.jsonl"])
def test_threads_tag_and_change_nothing(search, monkeypatch, name):
    lines = [f"The {number} old bridges fell. " * 20 for number in range(300)]
    if name == "long.jsonl":
        lines = [f'{{"text": "{line}"}}' for line in lines]
    Path(name).write_text("\n\n".join(lines))
    alone = search("NUM ADJ", name, "--to", "csv", "--threads", "1")
    threads = set()

    def make_batch(*fields):
        threads.add(current_thread())
        return TokenBatch(*fields)

    monkeypatch.setattr("hinshi.streaming.writers.tokens.TokenBatch", make_batch)
    assert search("NUM ADJ", name, "--to", "csv", "--threads", "3") == alone
    assert alone.count("\n") > 5000 and len(threads) > 1


@pytest.mark.parametrize("merged", ["all.conllu", "all.vrt", "all.csv", "all.jsonl"])
def test_a_hit_names_its_document_and_the_fields_of_its_row(search, merged):
    Path("talk.csv").write_text('label,text\nx,Go.\n"A&B, C",The dogs sleep.\n')
    [hit] = csv.DictReader(io.StringIO(search('"dogs"', "talk.csv", "--to", "csv")))
    assert (hit["file"], hit["row"], hit["label"]) == ("talk.csv", "2", "A&B, C")
    assert main(["tag", "talk.csv", "a.txt", "-o", merged]) == 0
    hits = csv.DictReader(io.StringIO(search("NOUN", merged, "--to", "csv")))
    assert [(hit["match"], hit["document"], hit["label"]) for hit in hits] == [
        ("dogs", "talk.csv", "A&B, C"),
        ("bridge", "a.txt", ""),
        ("bridges", "a.txt", ""),
    ]


def test_our_own_csv_is_searched_by_its_tags_whatever_else_it_has(search):
    Path("posts.csv").write_text("text,pos,Lemma,body\nA title,X,no,The t-shirts fit.\n")
    assert main(["tag", "posts.csv", "--field", "body", "-o", "tokens.csv"]) == 0
    assert search("NOUN", "tokens.csv", "--by", "form,xpos") == "1  t-shirts\tNNS\n"
    assert search("NOUN", "tokens.csv", "--field", "text", "--count").endswith("  title\n")


def test_several_fields_are_counted_together(search):
    assert search("ADJ NOUN", "a.txt", "--by", "lemma,UPOS", "--to", "csv") == (
        "count,lemma,upos\r\n2,old bridge,ADJ NOUN\r\n"
    )


def test_tagged_lines_in_a_text_file_are_searched_by_their_tags(search):
    Path("lines.txt").write_text("The DT\nwug NN\nran VBD\n")
    assert search("NN", "lines.txt", "--count") == "1  wug\n"
