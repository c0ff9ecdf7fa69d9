"""The benchmarks run, and report what they measure correctly. No test depends on a real time."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

import hinshi
from benchmarks import tasks
from benchmarks.__main__ import main
from benchmarks.contenders import Contender, hinshi_baseline
from benchmarks.options import DEFAULT_SECTIONS, OTHER_SECTIONS
from benchmarks.table import ResultTable, format_significant, replace_marked_text
from benchmarks.timing import Measurement, call_in_new_process, median_measurements
from hinshi.formats import read_tagged

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")

ROOT = Path(__file__).parent.parent
TREEBANK_SENTENCES = 30


@pytest.fixture(scope="module")
def folder(data, tmp_path_factory):
    """A DATA folder. All its treebank files are the same, and each line of text has 10 tokens."""
    folder = tmp_path_factory.mktemp("data")
    sentences = (data / "train.conllu").read_text("utf-8").split("\n\n")
    treebank = folder / "small.conllu"
    treebank.write_text("\n\n".join(sentences[:TREEBANK_SENTENCES]) + "\n\n", "utf-8")
    for name in ("en_ewt", "en_pud"):
        (folder / "treebanks" / name).mkdir(parents=True)
        for part in ("train", "test"):
            shutil.copy(treebank, folder / "treebanks" / name / f"{name}-ud-{part}.conllu")
    (folder / "unseen").mkdir()
    lines = [f"We counted {number} dogs in the big park today.\n" for number in range(2000)]
    (folder / "unseen" / "dogs.txt").write_text("".join(lines))
    return folder


def run_benchmarks(folder, *arguments):
    """Run the command on 1,000 tokens, and return its exit status."""
    options = ["--work", folder / "work", "--tokens", 1000, "--rounds", 1, "--sections"]
    return main([str(argument) for argument in (folder, *options, *arguments)])


def run_sections(folder, *arguments):
    """Run the command, and return the rows of each table."""
    assert run_benchmarks(folder, *arguments) == 0
    results = json.loads((folder / "work" / "results.json").read_text("utf-8"))
    return [table["rows"] for table in results["tables"]]


def column(rows, heading):
    return [row[heading] for row in rows]


def fake_measurement(seconds, count=1):
    return Measurement(seconds=seconds, cpu_seconds=seconds, megabytes=0, count=count)


def test_accuracy_speed_and_their_chart(folder):
    chart = folder / "chart.svg"
    accuracy, speed = run_sections(folder, "accuracy", "--chart", chart)

    sentences = list(read_tagged(folder / "small.conllu"))
    gold = [tag for sentence in sentences for tag in sentence.upos]
    for row, effort in zip(accuracy[:2], ("accurate", "fast"), strict=True):
        tagger = hinshi.load(effort=effort)
        predicted = [tag for sentence in sentences for tag in tagger.tag(sentence.forms)]
        correct = sum(tag == gold_tag for tag, gold_tag in zip(predicted, gold, strict=True))
        assert row["EWT UPOS %"] == pytest.approx(100 * correct / len(gold))
    assert len(accuracy) == 5
    assert min(column(accuracy, "EWT XPOS %")) > 85

    assert column(speed, "tokens") == [1000, 1000, 1000, 1000, 100]  # The last is the slow CRF.
    for label in ("hinshi, fast", "rustling HMM", "(published)"):
        assert label in chart.read_text("utf-8")


def test_ratios_compare_rates_although_slow_taggers_get_less_text(folder, monkeypatch, capsys):
    """With known times, the printed table must have figures that were worked out by hand."""
    seconds = {
        "hinshi": 0.25,
        "hinshi, fast": 0.1,
        "dictionary": 0.05,
        "rustling HMM": 2.0,
        "python-crfsuite": 0.5,
    }

    def fake_time(self, task, path, tokens):
        return fake_measurement(seconds[self.name], round(tokens))

    monkeypatch.setattr(Contender, "time", fake_time)
    run_sections(folder, "speed")
    printed = capsys.readouterr().out
    assert "| tagger | tokens | tokens/s | × rustling HMM | × dictionary |" in printed
    assert "| hinshi | 1,000 | 4,000 | 8.0 | 0.20 |" in printed
    assert "| python-crfsuite | 100 | 200 | 0.40 | 0.010 |" in printed


def test_jobs_take_turns_and_the_median_round_counts():
    times = iter([3, 10, 1, 30, 2, 20])

    def job():
        return fake_measurement(next(times))

    medians = median_measurements({"first": job, "second": job}, rounds=3)
    assert medians["first"].seconds == 2
    assert medians["second"].seconds == 20


def test_a_job_that_had_to_wait_is_reported(capsys):
    waited = Measurement(seconds=2, cpu_seconds=1, megabytes=0, count=1)
    median_measurements({"slow": lambda: waited, "fine": lambda: fake_measurement(1)}, rounds=1)
    assert capsys.readouterr().err == "warning: slow had to wait; is the machine busy?\n"


def test_each_call_gets_a_new_process():
    process_ids = {os.getpid(), call_in_new_process(os.getpid), call_in_new_process(os.getpid)}
    assert len(process_ids) == 3


def test_the_baseline_is_another_build(tmp_path):
    (tmp_path / "hinshi").mkdir()
    (tmp_path / "hinshi" / "__init__.py").write_text(
        "class load:\n"
        "    def __init__(self, path=None): pass\n"
        "    def tag_batch(self, batch, **_): return [['NN'] * len(words) for words in batch]\n"
    )
    tags = hinshi_baseline(tmp_path).call(tasks.predict_tags, sentences=[["We", "go"]])
    assert tags == [["NN", "NN"]]


def test_raw_text_gives_every_build_the_same_words(folder):
    this_build = Path(hinshi.__file__).parents[1]
    [rows] = run_sections(folder, "raw-text", "--baseline", this_build)
    *builds, textblob = rows
    assert len(builds) == 6  # two efforts and the baseline, by the command and from Python
    [tokens] = set(column(builds, "tokens"))
    assert 1000 < tokens < 1300
    assert tokens % 10 == 0
    assert textblob["tokens"] < tokens / 5


def test_latency_kernels_and_footprint(folder):
    latency, kernels, start_up, stream = run_sections(folder, "latency", "kernels", "footprint")
    assert column(latency, "calls") == [1] * 5
    assert kernels[-1]["kernel"] == "portable"
    # If either figure included the memory of this large process, they would be equal.
    memory = {row["tagger"]: row["in memory, MB"] for row in start_up}
    assert memory["dictionary"] < memory["`import numpy`"]
    assert column(stream, "tokens") == [2000, 2000]


def test_commands_and_larger_files(folder):
    commands, scaling = run_sections(folder, "command", "scaling")
    assert len(commands) == 6
    kilobytes = [round(1000 * size) for size in column(scaling, "file, MB")]
    assert kilobytes[:4] == [5, 50, 5, 50]


def test_interfaces_and_the_replacement_for_nltk(folder):
    interfaces, [nltk] = run_sections(folder, "interfaces", "nltk")
    assert {"`tag_array`, strings", "the spaCy component"} < set(column(interfaces, "interface"))
    assert nltk["PUD in NLTK's conventions %"] > 85


def test_phrases_and_lexicon(folder):
    phrases, lexicon = run_sections(folder, "phrases", "lexicon")
    # Each line has nine words, and at least the phrases "We", "7 dogs" and "the big park".
    assert phrases[0]["phrases per 100 words"] >= 100 * 3 / 9
    assert column(lexicon, "entries") == [1000, 1000]


def test_models_trained_on_a_treebank(folder, capsys):
    arguments = ["treebanks", "--treebanks", "en_ewt"]
    [rows] = run_sections(folder, *arguments)
    ours, _, udpipe = rows
    assert column(rows, "tagger") == ["hinshi", "python-crfsuite", "UDPipe 1"]
    assert min(column(rows, "UPOS %")) > 60
    assert ours["FEATS %"] > 60
    assert udpipe["FEATS %"] > 60
    assert "making hinshi-" in capsys.readouterr().err

    [[reused]] = run_sections(folder, *arguments, "--taggers", "hinshi", "--reuse-models")
    assert reused["training, CPU s"] == ours["training, CPU s"]


def test_training_speed(folder):
    [rows] = run_sections(folder, "training")
    assert column(rows, "preset") == ["`default`", "`distilled`"]
    assert all(100 <= words < 130 for words in column(rows, "words per epoch"))


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("accuracy", "en_ewt-ud-test.conllu: this treebank is missing"),
        ("raw-text", "unseen: this folder of English text is missing"),
        ("packages", "mixed-flores.txt.zst: this text is missing"),
        ("lemmas", "it needs --dictionary"),
    ],
)
def test_a_missing_input_is_named(section, message, tmp_path, capsys):
    assert run_benchmarks(tmp_path, section) == 1
    assert re.search(f"The section {section} was not run: .*{message}", capsys.readouterr().err)


def test_a_section_that_cannot_run_does_not_stop_the_others(folder, tmp_path):
    page = tmp_path / "page.md"
    page.write_text("<!-- table: nltk -->\nold\n<!-- end of table -->\n")
    assert run_benchmarks(folder, "lemmas", "nltk", "--update", page) == 1
    assert "| hinshi.nltk |" in page.read_text("utf-8")


def test_only_the_text_between_a_table_s_own_markers_is_replaced(tmp_path):
    def marked(name, text):
        return f"<!-- table: {name} -->\n{text}\n<!-- end of table -->\n"

    unclosed = "<!-- table: unclosed -->\nProse.\n"
    page = tmp_path / "page.md"
    page.write_text(unclosed + marked("a", "old") + "More prose.\n" + marked("b", "old"))
    replace_marked_text(page, {"unclosed": "lost", "a": r"new \1", "absent": "lost"})
    expected = unclosed + marked("a", r"new \1") + "More prose.\n" + marked("b", "old")
    assert page.read_text() == expected


@pytest.mark.parametrize(
    ("number", "text"),
    [(2165917.0, "2,200,000"), (9.96, "10"), (1.0, "1.0"), (0.04126, "0.041"), (0.0, "0")],
)
def test_measurements_are_rounded_to_two_digits(number, text):
    assert format_significant(number) == text


def test_counts_and_percentages_keep_their_digits():
    rows = [{"name": "a", "count": 12345, "right %": 97.126, "MB": 12.96}, {"name": "b"}]
    assert ResultTable("t", "Title", rows, decimals={"MB": 1}).to_markdown().splitlines() == [
        "| name | count | right % | MB |",
        "| --- | ---: | ---: | ---: |",
        "| a | 12,345 | 97.13 | 13.0 |",
        "| b | - | - | - |",
    ]


def test_every_section_has_a_module_and_is_documented():
    sections = {*DEFAULT_SECTIONS, *OTHER_SECTIONS}
    modules = (ROOT / "benchmarks" / "sections").glob("[a-z]*.py")
    assert {module.stem.replace("_", "-") for module in modules} == sections
    page = (ROOT / "docs" / "benchmarks.md").read_text("utf-8")
    assert {name for name in sections if f"| `{name}` |" not in page} == set()
