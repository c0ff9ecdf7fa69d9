"""The benchmarks run, and their arithmetic is right. No test judges a time."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import hinshi
from benchmarks import __main__ as benchmark
from benchmarks import languages
from benchmarks.contenders import baseline_contender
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
    (folder / "unseen").mkdir()
    lines = [f"We counted {number} dogs in the big park today.\n" for number in range(2000)]
    (folder / "unseen" / "dogs.txt").write_text("".join(lines))
    return folder


def run(module, data, *arguments):
    results = data / "results.json"
    module.main([str(a) for a in (data, "--work", data / "work", "--json", results, *arguments)])
    return [table["rows"] for table in json.loads(results.read_text(encoding="utf-8"))["tables"]]


def run_sections(data, *arguments):
    return run(benchmark, data, "--tokens", 1000, "--rounds", 1, "--sections", *arguments)


def test_accuracy_speed_and_their_chart(data, capsys):
    options = "--chart", data / "chart.svg"
    accuracy, speed, kernels = run_sections(data, "accuracy", "speed", "kernels", *options)
    sentences = list(read_tagged(data / "small.conllu"))
    for row, effort in zip(accuracy, ("accurate", "fast"), strict=False):
        tag = hinshi.load(effort=effort).tag
        right = [a == b for s in sentences for a, b in zip(tag(s.forms), s.upos, strict=True)]
        assert row["EWT UPOS %"] == pytest.approx(100 * sum(right) / len(right))
    assert [row["EWT XPOS %"] > 85 for row in accuracy] == [True] * 5

    rows = {row["tagger"]: row for row in speed}
    assert (rows["hinshi"]["tokens"], rows["python-crfsuite"]["tokens"]) == (1000, 100)
    ratio = rows["hinshi"]["tokens/s"] / rows["rustling HMM"]["tokens/s"]
    assert rows["hinshi"]["× rustling"] == kernels[0]["accurate, × rustling"] == ratio
    assert kernels[-1]["kernel"] == "portable"
    assert "| hinshi, fast | 1,000 |" in capsys.readouterr().out
    chart = (data / "chart.svg").read_text(encoding="utf-8")
    assert all(label in chart for label in ("hinshi, fast", "rustling HMM", "(published)"))


def test_the_baseline_is_another_build(data, tmp_path):
    (tmp_path / "hinshi").mkdir()
    (tmp_path / "hinshi" / "__init__.py").write_text(
        "class load:\n"
        "    tagsets = ['xpos']\n"
        "    def __init__(self, path=None): pass\n"
        "    def tag_batch(self, batch, **_): return [['NN'] * len(words) for words in batch]\n"
    )
    tags = baseline_contender(tmp_path).run("tags", sentences=[["We", "go"]])
    assert tags == [["NN", "NN"]]


def test_latency_and_footprint(data):
    latency, start, stream = run_sections(data, "latency", "footprint")
    assert [row["calls"] for row in latency] == [1] * 5
    memory = {row["tagger"]: row["resident MB"] for row in start}
    assert memory["dictionary"] < memory["import numpy"]  # Neither counts this process's memory.
    assert [row["tokens"] for row in stream] == [2000, 2000]


def test_the_command(data):
    command, scaling = run_sections(data, "command", "scaling")
    assert command[0]["tokens"] % 10 == 0
    assert 1000 < command[0]["tokens"] < 1300
    assert [round(1000 * row["input MB"]) for row in scaling] == [5, 50, 5, 50]


def test_raw_text_alone_and_against_a_baseline(data):
    itself = Path(hinshi.__file__).parents[1]
    alone, speeds, threads, sizes = run_sections(data, "raw-text", "builds", "--baseline", itself)
    assert len({row["tokens"] for row in alone}) == 1
    assert 1000 < alone[0]["tokens"] < 1300
    for row in speeds:
        assert row["× baseline"] == pytest.approx(row["tokens/s"] / row["baseline, tokens/s"])
    assert (len(speeds), len(threads), sizes[0]["ratio"]) == (6, 2, 1)


def test_interfaces(data):
    rows, [nltk] = run_sections(data, "interfaces", "nltk")
    assert {"tag_texts", "tag_array, strings"} < {row["interface"] for row in rows}
    assert rows[1]["× tag_batch"] == rows[1]["tokens/s"] / rows[0]["tokens/s"]
    assert nltk["tokens"] == 1000


def test_answers(data):
    phrases, search = run_sections(data, "answers")
    assert phrases[0]["phrases in 100 words"] >= 100 * 3 / 9  # We, the dogs and the park
    assert search[1]["× the speed of tag"] == search[0]["CPU s"] / search[1]["CPU s"]


def test_a_missing_treebank_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        run_sections(tmp_path, "accuracy")
    assert "en_ewt-ud-train.conllu: the benchmark needs" in capsys.readouterr().err


def test_other_languages(data):
    [rows] = run(languages, data, "--treebanks", "en_pud")
    assert [row["tagger"] for row in rows] == ["hinshi", "python-crfsuite", "UDPipe 1"]
    assert min(row["UPOS %"] for row in rows) > 60
    assert min(rows[0]["FEATS %"], rows[2]["FEATS %"]) > 60
