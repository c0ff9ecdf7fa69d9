"""Scoring against gold tags, from Python and with `hinshi evaluate`."""

import io
import json
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import udeval

import hinshi
from hinshi.cli import main
from hinshi.evaluation import Score, compare, evaluate, raw_text
from hinshi.formats import Sentence, conllu, read_tagged
from hinshi.io.files import InputFile

DEV = Path(__file__).parent / "data" / "dev.conllu"
GOLD = "Dogs/NOUN bark/VERB ./PUNCT\nThe/DET bark/NOUN peels/VERB\nCats/NOUN nap/VERB\n"
PREDICTED = "Dogs/NOUN bark/NOUN ./PUNCT\nThe/DET bark/NOUN peels/NOUN\nCats/NOUN nap/VERB\n"
BUNDLES = [
    "_",
    "Typo=Yes",
    "Case=Nom|Typo=Yes",
    "Poss=Yes|Case=Nom",
    "Case=Nom|Poss=Yes",
    "Case=Nom",
]


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Return a function that runs `hinshi evaluate`, and returns its output or its error."""
    monkeypatch.chdir(tmp_path)
    Path("gold.txt").write_text(GOLD)
    Path("predicted.txt").write_text(PREDICTED)

    def run(*arguments, status=0):
        assert main(["evaluate", *map(str, arguments)]) == status
        captured = capfd.readouterr()
        return captured.out if status == 0 else captured.err

    return run


def tagged(text):
    """Return sentences from lines of word/TAG, where a bare word is untagged."""
    sentences = []
    for line in text.splitlines():
        items = [item.partition("/") for item in line.split()]
        forms = [form for form, _, _ in items]
        tags = [tag or None for _, _, tag in items]
        sentences.append(Sentence(forms, upos=tags, xpos=[None] * len(forms)))
    return sentences


def test_scores_on_gold_words():
    result = compare(
        tagged(GOLD), tagged(PREDICTED), knows={"Dogs", "bark", ".", "The"}.__contains__
    )
    assert (list(result.tagsets), result.lemmas, result.is_raw) == (["upos"], None, False)
    upos = result.tagsets["upos"]
    assert upos.words.f1 == 75
    assert (upos.unknown_words, upos.whole_sentences) == (Score(2, 3, 3), Score(1, 3, 3))
    assert (upos.tags["NOUN"].precision, upos.tags["NOUN"].recall) == (60, 100)
    assert upos.tags["VERB"] == Score(correct=1, gold=3, predicted=1)
    assert upos.confusions == {("VERB", "NOUN"): 2}
    assert [(m.form, m.context) for m in upos.mistakes] == [
        ("bark", ("Dogs", ".")),
        ("peels", ("The bark", "")),
    ]


def test_words_that_the_gold_leaves_untagged_count_nowhere():
    upos = compare(tagged("a/X b c/Y\nd"), tagged("a/X b/Y c\nd/Z")).tagsets["upos"]
    assert (upos.words, upos.whole_sentences) == (Score(1, 2, 2), Score(0, 1, 1))
    assert upos.tags == {"X": Score(1, 1, 1), "Y": Score(0, 1, 0)}
    assert upos.confusions == {("Y", "_"): 1}


def with_features(bundles, source=""):
    feats = bundles.split()
    words = [str(n) for n in range(len(feats))]
    return Sentence(words, ["X"] * len(words), [None] * len(words), feats=feats, source=source)


def test_features_are_scored_as_bundles_and_one_by_one():
    gold = with_features("Case=Nom|Number=Sing Case=Acc|Number=Sing _ Typo=Yes _")
    predicted = with_features("Number=Sing|Case=Nom Case=Nom|Number=Sing _ _ Number=Plur")
    result = compare([gold], [predicted])
    assert result.tagsets["feats"].words == Score(3, 5, 5)  # Typo is not universal.
    assert result.tagsets["feats"].confusions == {
        ("Case=Acc|Number=Sing", "Case=Nom|Number=Sing"): 1,
        ("_", "Number=Plur"): 1,
    }
    assert result.features == {
        "Case": Score(1, 2, 2),
        "Number": Score(2, 2, 3),
        "Typo": Score(0, 1, 0),
    }


def test_a_gold_without_universal_features_is_compared_on_all_features():
    result = compare([with_features("masc|sg fem|sg")], [with_features("sg|masc masc|sg")])
    assert result.tagsets["feats"].words == Score(1, 2, 2)


def test_a_file_without_any_features_is_unlabelled():
    bare = with_features("_ _", source="bare")
    rich = with_features("Case=Nom _", source="rich")
    assert "feats" not in compare([bare], [rich]).tagsets
    assert "feats" not in compare([rich], [bare]).tagsets
    both = compare([bare, rich], [rich, rich])
    assert (both.tagsets["feats"].words, both.features) == ((2, 2, 2), {"Case": (1, 1, 1)})
    assert bare.feats == ["_", "_"]


def test_features_in_the_report(run):
    def row(form, number):
        return f"1\t{form}\t_\tNOUN\t_\tNumber={number}\t_\t_\t_\t_\n\n"

    Path("gold.conllu").write_text(row("cat", "Sing") + row("sheep", "Plur"))
    Path("out.conllu").write_text(row("cat", "Sing") + row("sheep", "Sing"))
    arguments = "gold.conllu", "--predicted", "out.conllu"
    lines = {" ".join(line.split()) for line in run(*arguments).splitlines()}
    assert {"FEATS 50.00 - 50.00", "Number 50.00 50.00 50.00 2"} < lines
    data = json.loads(run(*arguments, "--json", "--tagset", "feats"))
    assert (data["feats"]["accuracy"], data["features"]["Number"]["f1"]) == (50, 50)


@pytest.mark.parametrize("effort", ["accurate", "fast"])
def test_the_command_scores_the_chosen_effort(run, effort):
    """The gold is that effort's own output for a jumble of words, on which the two differ."""
    words = [form for sentence in read_tagged(DEV) for form in sentence.forms]
    words = list(filter(str.isalpha, words))  # A full stop would end the file's one sentence.
    random.Random(0).shuffle(words)
    tags = hinshi.load(effort=effort).tag(words)
    lines = [f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)]
    Path("own.vert").write_text("".join(lines))
    assert json.loads(run("own.vert", "--effort", effort, "--json"))["upos"]["accuracy"] == 100


def test_other_words_and_sentences_are_aligned():
    result = compare(tagged("e/X -/Y mail/X me/Z\nnow/Z"), tagged("e-mail/X me/Z now/X"))
    assert result.is_raw
    assert (result.words, result.sentences) == (Score(2, 5, 3), Score(0, 2, 1))
    assert result.tagsets["upos"].words == Score(1, 5, 3)


def test_tag_sets_with_nothing_in_common_are_rejected():
    with pytest.raises(hinshi.HinshiError, match="gold has UPOS, and the tagger gives XPOS"):
        compare(tagged("a/X"), [Sentence(["a"], [None], ["NN"])])


@st.composite
def conllu_of(draw, text):
    """Return CoNLL-U for the text, split at random into sentences, tokens and multiword tokens."""
    lines = []
    word_id = 0
    split_points = sorted(draw(st.sets(st.integers(1, len(text) - 1))))
    for start, end in pairwise([0, *split_points, len(text)]):
        token = text[start:end]
        is_last = end == len(text)
        choices = [[token], [token], [token[0], token + "1"], [token + "2", token.upper()]]
        words = draw(st.sampled_from(choices))
        if len(words) > 1:
            lines.append(f"{word_id + 1}-{word_id + len(words)}\t{token}" + "\t_" * 8)
        for word in words:
            word_id += 1
            lemma = draw(st.sampled_from("_xy"))
            upos = draw(st.sampled_from(["NOUN", "VERB"]))
            head = "0\troot" if word_id == 1 else "1\tdep"
            # The last word has a feature, or else the file might count as unlabeled.
            feats = BUNDLES[-1] if is_last else draw(st.sampled_from(BUNDLES))
            lines.append(f"{word_id}\t{word}\t{lemma}\t{upos}\t{upos[0]}\t{feats}\t{head}\t_\t_")
        if is_last or draw(st.booleans()):
            lines.append("")
            word_id = 0
    return "\n".join(lines) + "\n"


def official_counts(gold, predicted):
    gold_corpus = udeval.load_conllu(io.StringIO(gold), "-", {})
    predicted_corpus = udeval.load_conllu(io.StringIO(predicted), "-", {})
    scores = udeval.evaluate(gold_corpus, predicted_corpus)
    names = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas")
    return [(scores[n].correct, scores[n].gold_total, scores[n].system_total) for n in names]


def own_counts(result):
    tags = [scores.words for scores in result.tagsets.values()]
    return [result.words, result.sentences, *tags, result.lemmas]


@settings(max_examples=200)
@given(conllu_of("abcdefghij"), conllu_of("abcdefghij"))
def test_alignment_agrees_with_udeval(tmp_path_factory, gold, predicted):
    paths = [tmp_path_factory.getbasetemp() / f"{name}.conllu" for name in ("gold", "predicted")]
    for path, text in zip(paths, (gold, predicted), strict=True):
        path.write_text(text)
    result = compare(*(conllu.read(InputFile(path)) for path in paths))
    count = 5 if result.lemmas is None else 6
    assert own_counts(result)[:count] == official_counts(gold, predicted)[:count]


def with_flat_trees(text):
    """Attach every word to the first, since udeval rejects a sentence that has no tree."""
    rows = [line.split("\t") for line in text.split("\n")]
    for row in rows:
        if row[0].isdecimal():
            row[6:8] = ("0", "root") if row[0] == "1" else ("1", "dep")
    return "\n".join(map("\t".join, rows))


def test_raw_scores_agree_with_udeval_on_what_hinshi_tag_writes(small, tmp_path):
    model = tmp_path / "small.hinshi"
    text = tmp_path / "dev.txt"
    output = tmp_path / "out.conllu"
    small.model.write(model)
    text.write_text(raw_text(read_tagged(DEV)), "utf-8")
    assert main(["tag", str(text), "--model", str(model), "-o", str(output)]) == 0
    gold = with_flat_trees(DEV.read_text("utf-8"))
    predicted = with_flat_trees(output.read_text("utf-8"))
    assert own_counts(evaluate(small, DEV, raw=True)) == official_counts(gold, predicted)


def test_evaluate_counts_what_the_tagger_gets_right(tagger):
    gold = list(read_tagged(DEV))
    gold[0].xpos[0] = "WRONG"
    gold[0].forms[1] = "zorbified"
    for sentence in gold:  # Only some features count, which the tests against udeval check.
        sentence.feats = []
    forms = [form for sentence in gold for form in sentence.forms]
    unknown_count = sum(not tagger.knows(form) for form in forms)
    assert unknown_count > 0
    for tagset, scores in evaluate(tagger, gold).tagsets.items():
        correct = 0
        for sentence in gold:
            pairs = zip(tagger.tag(sentence.forms, tagset), getattr(sentence, tagset), strict=True)
            correct += sum(predicted == expected for predicted, expected in pairs)
        assert scores.words == Score(correct, gold=len(forms), predicted=len(forms))
        assert scores.unknown_words.gold == unknown_count


def test_raw_text_follows_paragraphs_and_rebuilds_missing_or_stale_text():
    first, second, third = tagged("Hi/X !/X\nGo/X on/X\nNew/X")
    first.space_after = [False, True]
    second.text = "Go\xa0on"
    third.text = "Old"
    third.starts_paragraph = True
    assert raw_text([first, second, third]) == "Hi! Go\xa0on\n\nNew"


def test_the_report(run):
    Path("train.txt").write_text("Dogs/NOUN bark/VERB ./PUNCT The/DET\n")
    options = "--predicted", "predicted.txt", "--train", "train.txt", "--per-tag", "--errors", 1
    lines = [" ".join(line.split()) for line in run("gold.txt", *options).splitlines()]
    assert {
        "8 words in 3 sentences",
        "UPOS 75.00 66.67 of 3 33.33",
        "VERB tagged NOUN 2",
        "NOUN 60.00 100.00 75.00 3",
        "UPOS errors (1 of 2)",
    } < set(lines)
    assert lines[-1] == "gold.txt:1: VERB tagged NOUN: Dogs [bark] ."


def test_json(run):
    data = json.loads(run("gold.txt", "--predicted", "predicted.txt", "--json", "--errors", 9))
    assert (data["upos"]["accuracy"], data["upos"]["unknown_words"]) == (75, None)
    assert data["upos"]["confusions"] == [{"gold": "VERB", "predicted": "NOUN", "count": 2}]
    assert [(error["line"], error["word"]) for error in data["upos"]["errors"]] == [(1, 2), (2, 3)]
    raw = json.loads(run(DEV, "--raw", "--json", "--tagset", "xpos"))
    assert raw["raw"]
    assert "upos" not in raw
    assert raw["xpos"]["f1"] > 80


def test_tags_stay_text_in_the_plot_and_the_terminal(run):
    Path("gold.vert").write_text("a\t$x_$\nb\t<&>\nc\x1b[2J\tP\x1b\n")
    Path("predicted.vert").write_text("a\t<&>\nb\t<&>\nc\x1b[2J\t$x_$\n")
    arguments = "gold.vert", "--predicted", "predicted.vert", "--plot", "m.SVG", "--errors", 5
    Path("m.SVG").write_text("my drawing")
    assert "pass --force" in run(*arguments, status=1)
    report = run(*arguments, "--force")
    assert "\x1b" not in report
    assert r"[c\x1b[2J]" in report
    assert {"$x_$", "<&>", r"P\x1b"} < set(ElementTree.parse("m.SVG").getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["--predicted", "other.txt"],
            "other.txt:2: the output has 'oakpeels' where the gold (gold",
        ),
        (["--predicted", "short.txt"], "has no more text where the gold (gold.txt:2)"),
        (["--predicted", "predicted.txt", "--raw"], "leave out --model, --effort and --raw"),
        (["--train", "gold.txt"], "--train goes with --predicted"),
        (["--plot", "gold.txt"], "must end in .png, .svg or .pdf"),
        (["--tagset", "xpos"], "no xpos tags"),
    ],
)
def test_mistaken_use_is_explained(run, arguments, message):
    Path("short.txt").write_text("Dogs/NOUN bark/VERB ./PUNCT\n")
    Path("other.txt").write_text("Dogs/NOUN bark/VERB ./PUNCT\nThe/DET oak/NOUN peels/VERB\n")
    assert message in run("gold.txt", *arguments, status=1)


def test_scoring_needs_no_heavy_library():
    code = "import sys, hinshi.cli.evaluate; print({'numpy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
