"""`hinshi tag` as a shell sees it."""

import gzip
import os
import signal
import subprocess
import sys

import pytest
from system_messages import NO_SUCH_FILE

pytest_plugins = ["tag_fixtures"]

COMMAND = [sys.executable, "-m", "hinshi", "tag"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def test_standard_input_is_text_and_the_output_conllu(tag):
    status, out, err = tag(stdin="The dogs don't sleep.")
    assert (status, err) == (0, "")
    assert out.startswith("# sent_id = 1\n# text = The dogs don't sleep.\n1\tThe\tthe\tDET\tDT\t")
    assert tag(stdin=out) == (0, out, "")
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


def test_the_output_may_be_an_input_and_survives_an_error(tag, tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text("1\tthe" + "\t_" * 8 + "\n")
    assert tag("a.conllu", "-o", "a.conllu", "--force")[0] == 0
    tagged = path.read_text()
    assert tagged.startswith("1\tthe\tthe\tDET\t")
    (tmp_path / "b.conllu").write_text("broken\n")
    status, _, err = tag("a.conllu", "b.conllu", "-o", "a.conllu", "--force")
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
        (["missing.txt"], f"missing.txt: {NO_SUCH_FILE}"),
        (["-o", "nowhere/out"], "out: No such file"),
        (["--encoding", "klingon"], "unknown encoding 'klingon'"),
    ],
)
def test_errors_take_one_line(tag, arguments, message):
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


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("text", "The old dog\nsleeps all day.\n\nSo do we.\n"),
        ("jsonl", '{"id": 1}\n{"text": "Dogs bark."}\n'),
        ("json", '[{"id": 12345},\n{"text": "Dogs \\u00e9"}]'),
        ("inline", "and/or_CC\nDogs_NNS bark_VBP ._.\n"),
        ("vertical", "Go\n!\nNow\n\nStop\n\nit\n"),
        ("csv", "Posts\nid;text\n1;Dogs bark\n"),
        (None, "<!doctype html>\n<p>Dogs\nbark"),
        (None, gzip.compress("Dogs bark".encode("utf-16"), mtime=0)),
    ],
    ids=range(8),
)
def test_the_speed_of_a_pipe_changes_nothing(tag, format, text):
    arguments = ["--from", format] if format else []
    whole = tag(*arguments, stdin=text)
    assert whole[0] == 0
    assert tag(*arguments, stdin=text, step=1) == whole


def test_a_terminal_gets_a_table(tag, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "")
    assert "\x1b[" in tag(stdin="Dogs bark.")[1]
    monkeypatch.setenv("NO_COLOR", "1")
    out = tag(stdin="Dogs bark.")[1]
    assert "NOUN" in out and "\x1b" not in out and "sent_id" not in out
    assert "sent_id" in tag("--to", "conllu", stdin="Dogs bark.")[1]


@posix_only
@pytest.mark.parametrize(
    ("arguments", "lines"),
    [([], b"Dogs bark.\n\n"), (["--sentence-per-line"], b"Dogs bark.\n")],
)
def test_a_waiting_writer_gets_answers_and_an_interrupt_is_quiet(arguments, lines):
    command = [*COMMAND, "--to", "tokens", "--threads", "2", *arguments]
    with subprocess.Popen(command, **PIPES) as process:
        for _ in range(2):
            process.stdin.write(lines)
            process.stdin.flush()
            assert process.stdout.readline() == b"Dogs bark .\n"
        process.send_signal(signal.SIGTERM)
        assert (process.stderr.read(), process.wait()) == (b"hinshi: interrupted\n", 130)


@posix_only
def test_a_hangup_leaves_no_draft(tmp_path):
    def as_in_a_terminal():  # The tests may run under nohup.
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = [*COMMAND, "-o", tmp_path / "out"]
    with subprocess.Popen(command, preexec_fn=as_in_a_terminal, **PIPES) as process:
        process.stdin.write(b"Dogs bark.\n\n" * 20_000)  # More than a pipe holds, so it has begun.
        process.stdin.flush()
        process.send_signal(signal.SIGHUP)
        assert (process.wait(), list(tmp_path.iterdir())) == (130, [])
