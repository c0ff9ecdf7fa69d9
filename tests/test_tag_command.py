"""`hinshi tag` as a shell sees it."""

import gzip
import io
import os
import signal
import subprocess
import sys

import pytest

from hinshi.cli import main

COMMAND = [sys.executable, "-m", "hinshi", "tag"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


@pytest.fixture
def tag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def tag(*arguments, stdin=""):
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())))
        monkeypatch.setattr(sys, "stdin", stream)
        return (main(["tag", *arguments]), *capsys.readouterr())

    return tag


def test_standard_input_is_text_and_the_output_conllu(tag):
    status, out, err = tag(stdin="The dogs don't sleep.")
    assert (status, err) == (0, "")
    assert out.startswith("# sent_id = 1\n# text = The dogs don't sleep.\n1\tThe\tthe\tDET\tDT\t")
    assert "pass --from conllu" in tag(stdin=out)[2]
    assert tag(stdin="") == (0, "", "")


def test_extensions_choose_formats_and_compression(tag, tmp_path):
    (tmp_path / "A.TOKENS.GZ").write_bytes(gzip.compress(b"the dogs\n"))
    assert tag("A.TOKENS.GZ", "-o", "out.vert.gz") == (0, "", "")
    vertical = gzip.decompress((tmp_path / "out.vert.gz").read_bytes())
    assert vertical == b"<s>\nthe\tDET\tthe\ndogs\tNOUN\tdog\n</s>\n"
    tag("out.vert.gz", "-o", "out.txt")
    (tmp_path / "out.txt").rename(tmp_path / "unnamed")
    assert tag("unnamed", "--to", "inline") == (0, "the/DET dogs/NOUN\n", "")


def test_several_files_are_numbered_through(tag, tmp_path):
    for name, text in {"a.txt": "One", "empty.txt": "", "b.txt": "Two"}.items():
        (tmp_path / name).write_text(text)
    comments = [line for line in tag("a.txt", "empty.txt", "b.txt")[1].split("\n") if "#" in line]
    assert comments == [
        *("# newdoc id = a.txt", "# sent_id = 1", "# text = One"),
        *("# newdoc id = b.txt", "# sent_id = 2", "# text = Two"),
    ]


def test_the_output_may_be_an_input_and_survives_a_fault(tag, tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text("1\tthe" + "\t_" * 8 + "\n")
    assert tag("a.conllu", "-o", "a.conllu")[0] == 0
    tagged = path.read_text()
    assert tagged.startswith("1\tthe\tthe\tDET\t")
    (tmp_path / "b.conllu").write_text("broken\n")
    status, _, err = tag("a.conllu", "b.conllu", "-o", "a.conllu")
    assert (status, err) == (1, "hinshi: b.conllu:1: expected 10 tab-separated columns, found 1\n")
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == (tagged, 2)


def test_sentence_per_line(tag):
    lines = "It is late. We go\nhome now\n"
    assert tag("--sentence-per-line", "--to", "text", stdin=lines)[1] == lines


def test_a_lexicon_constrains_tags(tag, tmp_path):
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("# mine\nword\ttags\nthe\tINTJ\n\ndogs  verb\ncafe\u0301 SYM", "utf-8")
    arguments = ("--lexicon", "lexicon.tsv", "--to", "inline")
    assert tag(*arguments, stdin="the dogs café")[1] == "the/INTJ dogs/VERB café/SYM\n"
    lexicon.write_text("the DET\ndogs NUON\n")
    assert "lexicon.tsv:2: the model has no tag 'NUON'" in tag(*arguments)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["-o", "nowhere/out"], "out: No such file"),
        (["--encoding", "klingon"], "unknown encoding 'klingon'"),
    ],
)
def test_faults_take_one_line(tag, arguments, message):
    status, out, err = tag(*arguments, stdin="Hi")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_missing_extra_is_named(data, tmp_path):
    code = "import sys, hinshi.cli; sys.modules['torch'] = None; sys.exit(hinshi.cli.main())"
    train = ["train", data / "train.conllu", "-o", tmp_path / "model"]
    done = subprocess.run([sys.executable, "-c", code, *train], capture_output=True)
    assert done.returncode == 1
    assert done.stderr.decode().strip().endswith("pip install 'hinshi[train]'")


@posix_only
@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_closed_pipe_ends_it_quietly(tmp_path, threads):
    (tmp_path / "a.txt").write_text("Dogs bark.\n\n" * 50_000)
    with subprocess.Popen([*COMMAND, tmp_path / "a.txt", "--threads", threads], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix_only
def test_a_waiting_writer_gets_answers_and_an_interrupt_is_quiet():
    with subprocess.Popen([*COMMAND, "--to", "tokens", "--threads", "2"], **PIPES) as process:
        for line in (b"Dogs bark.\n\n", b"Cats purr.\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == line.strip()[:-1] + b" .\n"
        process.send_signal(signal.SIGTERM)
        assert (process.stderr.read(), process.wait()) == (b"hinshi: interrupted\n", 130)
