"""The benchmarks run, and their arithmetic is right. No test judges a time."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import hinshi
from benchmarks import __main__ as benchmark
from benchmarks import languages
from hinshi.formats import read_tagged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")

FIXTURES = Path(__file__).parent / "data"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The same 30 sentences are every treebank's training and test set."""
    folder = tmp_path_factory.mktemp("data")
    blocks = (FIXTURES / "train.conllu").read_text(encoding="utf-8").split("\n\n")
    small = folder / "small.conllu"
    small.write_text("\n\n".join(blocks[:30]) + "\n\n", encoding="utf-8")
    for name in ("en_ewt", "en_pud"):
        (folder / "treebanks" / name).mkdir(parents=True)
        for part in ("train", "test"):
            shutil.copy(small, folder / "treebanks" / name / f"{name}-ud-{part}.conllu")
    (folder / "text").mkdir()
    lines = [f"We counted {number} dogs in the big park today.\n" for number in range(2000)]
    (folder / "text" / "dogs.txt").write_text("".join(lines))
    return folder


def run(module, data, *arguments):
    results = data / "results.json"
    module.main([str(a) for a in (data, "--work", data / "work", "--json", results, *arguments)])
    return [table["rows"] for table in json.loads(results.read_text(encoding="utf-8"))["tables"]]


def run_sections(data, *arguments):
    return run(benchmark, data, "--tokens", 1000, "--rounds", 1, "--sections", *arguments)


def test_accuracy_speed_and_their_chart(data, capsys):
    accuracy, speed = run_sections(data, "accuracy", "speed", "--chart", data / "chart.svg")
    tagger, sentences = hinshi.load(), list(read_tagged(data / "small.conllu"))
    right = [a == b for s in sentences for a, b in zip(tagger.tag(s.forms), s.upos, strict=True)]
    assert accuracy[0]["EWT UPOS %"] == pytest.approx(100 * sum(right) / len(right))
    assert [row["EWT XPOS %"] > 85 for row in accuracy[1:]] == [True] * 3

    rows = {row["tagger"]: row for row in speed}
    assert (rows["hinshi"]["tokens"], rows["python-crfsuite"]["tokens"]) == (1000, 100)
    ratio = rows["hinshi"]["tokens/s"] / rows["rustling HMM"]["tokens/s"]
    assert rows["hinshi"]["× rustling"] == pytest.approx(ratio)
    assert "| hinshi, portable kernel | 200 |" in capsys.readouterr().out
    chart = (data / "chart.svg").read_text(encoding="utf-8")
    assert "rustling HMM" in chart
    assert "(published)" in chart


def test_latency_and_footprint(data):
    latency, start, stream = run_sections(data, "latency", "footprint")
    assert [row["calls"] for row in latency] == [1] * 4
    memory = {row["tagger"]: row["resident MB"] for row in start}
    assert memory["dictionary"] < memory["import numpy"]  # Neither counts this process's memory.
    assert stream[0]["tokens"] == 10_000


def test_the_command(data):
    command, scaling = run_sections(data, "command", "scaling")
    assert command[0]["tokens"] % 10 == 0
    assert 3000 < command[0]["tokens"] < 4000
    assert [round(1000 * row["input MB"]) for row in scaling] == [5, 50, 5, 50]


@pytest.mark.parametrize("adapter", ["nltk", "arrow"])
def test_adapters(data, adapter):
    pytest.importorskip(f"hinshi.{adapter}")
    [rows] = run_sections(data, adapter)
    assert {row["tokens"] for row in rows} == {1000}


def test_a_missing_treebank_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_sections(tmp_path, "accuracy")
    assert "en_ewt-ud-train.conllu: the benchmark needs" in capsys.readouterr().err


def test_other_languages(data):
    [[row]] = run(languages, data, "--treebanks", "en_pud")
    assert min(row["python-crfsuite %"], row["UDPipe 1 %"], row["hinshi %"]) > 60
