"""`hinshi train` and `hinshi.training.train`."""

import json
import os
import random
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest

import hinshi
from hinshi.cli import main
from hinshi.errors import DivergenceError
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence, read_tagged
from hinshi.training import PRESETS, train
from hinshi.training.network.head import AnalysisHead

# Adam, since SOAP takes most of the time of so small a batch.
QUICK = {"epochs": 1, "batch_words": 64, "optimiser.name": "adam"}
WORDS = ["The", "dog", "sleeps", "."]


@pytest.fixture(scope="module")
def gold(data):
    return list(read_tagged(data / "train.conllu"))


def quickly(treebank, output=None, settings=(), **options):
    options = {"report": None, "raw_text": False} | options
    return train(treebank, output, settings=QUICK | dict(settings), **options)


def without(sentence, *columns):
    return replace(sentence, **{column: [None] * len(sentence.forms) for column in columns})


def interrupt(epoch, accuracy):
    raise KeyboardInterrupt


def test_one_file_is_all_that_the_command_needs(data, tmp_path, capsys):
    assert main(["train", str(data / "train.conllu"), "-o", str(tmp_path / "my.hinshi")]) == 0
    messages = capsys.readouterr().err
    assert "held out" in messages
    assert "The embeddings block is left out" in messages
    tagger = hinshi.load(tmp_path / "my.hinshi")
    assert evaluate(tagger, data / "dev.conllu").tagsets["upos"].words.f1 > 85
    [tokens] = tagger.tag_text("Dogs don't bark.")
    assert [token.lemma for token in tokens] == ["dog", "do", "not", "bark", "."]


def test_the_help_lists_every_preset_without_pytorch():
    code = "import sys, hinshi.cli; sys.modules['torch'] = None; sys.exit(hinshi.cli.main())"
    output = subprocess.check_output([sys.executable, "-c", code, "train", "--help"], text=True)
    assert "{" + ",".join(PRESETS) + "}" in output


def test_the_seed_decides_the_model(gold):
    def model_bytes(seed):
        return quickly(gold[:20], seed=seed).model.to_bytes()

    first = model_bytes(seed=1)
    assert model_bytes(seed=1) == first
    assert model_bytes(seed=2) != first


def test_every_block_is_built(gold, tmp_path):
    (tmp_path / "a.txt").write_text("dog 1 0 0\ncat 1 0.1 0\nwombat 1 0 0.1\n")
    (tmp_path / "b.txt").write_text("2 2\nThe 0 1\nsleeps 1 1\n")
    (tmp_path / "text.txt").write_text("The numbat sleeps. A numbat barks.\n")
    sources = {"vectors": [tmp_path / "a.txt", tmp_path / "b.txt"], "text": tmp_path / "text.txt"}
    plain = quickly(gold, preset="paper-deep")
    rich = quickly(gold, preset="paper-deep", **sources)
    assert plain.model.description["blocks"] == ["tags", "supertags", "neighbours"]
    assert rich.model.description["blocks"] == ["embeddings", "tags", "supertags", "neighbours"]
    messages = []
    quickly([without(s, "heads") for s in gold[:5]], preset="paper-deep", report=messages.append)
    assert any("supertags block is left out" in message for message in messages)
    # Each twin is spelt like its word at both ends, but is in no file.
    for word, twin in (("wombat", "womxmbat"), ("numbat", "numxmbat")):
        assert plain.best_tags([word]) == plain.best_tags([twin])
        assert rich.best_tags([word]) != rich.best_tags([twin])


def test_a_word_is_counted_from_the_other_folds(gold):
    """Words seen once get random tags. Counts that held their own would give those away."""
    rng = random.Random(0)
    words = ["".join(rng.choices("ab", k=24)) for _ in range(600)]
    sentences = [Sentence([word], [rng.choice("XY")], [None]) for word in words]
    settings = {"word.blocks": ["tags"], "stages.word.templates": [], "epochs": 2}
    tagger = quickly(sentences, dev=sentences, preset="paper-deep", settings=settings)
    assert tagger.model.description["dev_accuracy"]["upos"] < 85


@pytest.mark.parametrize(
    ("lacking", "kept", "tags"), [("xpos", "upos", ["DET", "NOUN"]), ("upos", "xpos", ["DT", "NN"])]
)
def test_one_column_is_enough(gold, lacking, kept, tags):
    sentences = [
        without(sentence, lacking, "feats", "lemmas", "heads", "relations") for sentence in gold
    ]
    tagger = quickly(sentences, settings={"epochs": 2}, raw_text=True)
    assert tagger.tagsets == (kept,)
    assert tagger.tag(WORDS)[:2] == tags
    assert getattr(tagger.tag_text("The dog")[0][0], lacking) is None
    with pytest.raises(hinshi.ModelError, match=f"no {lacking} tags"):
        tagger.tag(WORDS, lacking)


@pytest.mark.parametrize("preset", ["default", "paper-deep"])
def test_partly_tagged_sentences(gold, preset):
    columns = [("upos",), ("xpos",), ("upos", "xpos"), ()]
    tagger = quickly([without(s, *columns[n % 4]) for n, s in enumerate(gold * 2)], preset=preset)
    assert "_" not in tagger.tags("upos") + tagger.tags("xpos")
    assert tagger.tag(WORDS, "xpos")[0] == "DT"


def test_a_thousand_tags_of_ones_own(tmp_path):
    lines = [
        " ".join(f"{chr(0x4E00 + n)}/T{n}" for n in range(start, start + 5))
        for start in range(0, 1000, 5)
    ]
    (tmp_path / "own.txt").write_text("\n".join(lines), encoding="utf-8")
    tagger = quickly(tmp_path / "own.txt", dev=tmp_path / "own.txt")
    assert len(tagger.tags()) == 1000
    assert len(tagger.tag(WORDS)) == 4


@pytest.mark.parametrize("preset", ["default", "distilled"])
def test_padded_batches_learn_too(gold, preset, monkeypatch):
    """Normally only big data is padded, and then uses bfloat16 if the CPU has it."""
    monkeypatch.setattr("hinshi.training.features.sampler.MIN_WORDS_FOR_BFLOAT16", 1)
    monkeypatch.setattr("hinshi.training.data.batching.MIN_STEPS_IN_RUN", 40)
    settings = {"epochs": 5, "word.least_count": 1, "optimiser.sparse_rate": 0.05}
    tagger = quickly(gold, dev=gold, preset=preset, settings=settings)
    assert tagger.model.description["dev_accuracy"]["upos"] > 70


def test_one_sentence_is_enough(gold):
    assert quickly(gold[:1], settings={"epochs": 30}).tag(gold[0].forms) == gold[0].upos


def test_silver_teaches_what_the_gold_lacks(gold, tmp_path):
    lines = "Whee\tINTJ 0.7 X 0.3\tUH 0.9 FW 0.1\n,\tPUNCT\t,\nzorb\tSYM\tNFP\n\n"
    (tmp_path / "silver.tsv").write_text(lines * 150)
    tagger = quickly(gold, silver=tmp_path / "silver.tsv", settings={"epochs": 3})
    assert tagger.tag(["Whee", ",", "zorb"]) == ["INTJ", "PUNCT", "SYM"]
    assert tagger.model.description["silver_words"] == 450
    assert tagger.model.description["preset"] == "distilled"
    assert not tagger.knows("zorb")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_silver_text_may_be_a_pipe(gold, tmp_path):
    lines = "Ask\tVERB\tVB\nZorb\tPROPN\tNNP\n.\tPUNCT\t.\n\n" * 20
    (tmp_path / "file").write_text(lines)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[lines]).start()
    from_pipe = quickly(gold[:10], silver=tmp_path / "pipe", raw_text=True)
    from_file = quickly(gold[:10], silver=tmp_path / "file", raw_text=True)
    assert from_pipe.model.to_bytes() == from_file.model.to_bytes()


@pytest.mark.parametrize(
    "line",
    ["dog NOUN NN", "dog\tNOUN 0.9 VERB\tNN", "dog\tNOUN 90\tNN", "dog\tNOUN x\tNN", "\tNOUN\tNN"],
)
def test_a_malformed_silver_line_is_named(gold, tmp_path, line):
    (tmp_path / "silver.tsv").write_text(f"A\tDET\tDT\n{line}\n")
    with pytest.raises(hinshi.InputError, match=r"silver\.tsv:2: expected"):
        quickly(gold, silver=tmp_path / "silver.tsv")


def test_spaces_around_silver_cells_are_ignored(gold, tmp_path):
    (tmp_path / "clean.tsv").write_text("Zorb\tPROPN\tNNP\n\n" * 20)
    (tmp_path / "padded.tsv").write_text(" Zorb \t PROPN \t NNP \n\n" * 20)
    clean = quickly(gold[:5], silver=tmp_path / "clean.tsv")
    padded = quickly(gold[:5], silver=tmp_path / "padded.tsv")
    assert padded.model.to_bytes() == clean.model.to_bytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [("My export\t\t", "title"), ("Export\t \t\t\t\n", "title"), ("Word\tUPOS\tXPOS", "header")],
)
def test_a_title_or_header_in_a_silver_file_is_named(gold, tmp_path, line, cause):
    (tmp_path / "silver.tsv").write_text(f"{line}\nA\tDET\tDT\n")
    with pytest.raises(hinshi.InputError, match=rf"silver\.tsv:1: .* is a {cause}"):
        quickly(gold, silver=tmp_path / "silver.tsv")


def test_an_interrupted_run_keeps_its_best_and_resumes_exactly(gold, tmp_path):
    output = tmp_path / "my.hinshi"
    options = {"settings": {"epochs": 2}}
    with pytest.raises(KeyboardInterrupt):
        quickly(gold[:20], output, checkpoint=tmp_path / "state", on_epoch=interrupt, **options)
    assert hinshi.load(output).model.description["epoch"] == 1
    epochs = []
    quickly(
        gold[:20],
        output,
        checkpoint=tmp_path / "state",
        on_epoch=lambda n, _: epochs.append(n),
        **options,
    )
    assert epochs == [2]
    assert output.read_bytes() == quickly(gold[:20], **options).model.to_bytes()
    with pytest.raises(hinshi.HinshiError, match="not a checkpoint of this data"):
        quickly(gold[:21], checkpoint=tmp_path / "state", **options)


def test_an_interrupted_run_leaves_a_finished_model_alone(gold, tmp_path):
    output = tmp_path / "my.hinshi"
    draft = tmp_path / "my.hinshi.unfinished"
    finished = quickly(gold[:20], output).model.to_bytes()
    with pytest.raises(KeyboardInterrupt):
        quickly(gold[:5], output, settings={"epochs": 2}, on_epoch=interrupt)
    assert output.read_bytes() == finished
    assert hinshi.load(draft).model.description["epoch"] == 1
    quickly(gold[:5], output)
    assert output.read_bytes() != finished
    assert not draft.exists()


def test_a_checkpoint_that_cannot_be_written_stops_nothing(gold, tmp_path):
    def take_the_folder_away(epoch, accuracy):
        shutil.rmtree(tmp_path / "work", ignore_errors=True)

    (tmp_path / "work").mkdir()
    messages = []
    options = {"checkpoint": tmp_path / "work" / "state", "settings": {"epochs": 2}}
    quickly(gold[:5], on_epoch=take_the_folder_away, report=messages.append, **options)
    assert any("checkpoint could not be written" in message for message in messages)


def test_a_checkpoint_knows_whether_there_was_a_margin(gold, tmp_path):
    quickly(gold[:5], settings={"stages.window.margin": 4}, checkpoint=tmp_path / "state")
    quickly(gold[:5], settings={"stages.window.margin": 5}, checkpoint=tmp_path / "state")
    with pytest.raises(hinshi.HinshiError, match="not a checkpoint"):
        quickly(gold[:5], settings={"stages.window.margin": None}, checkpoint=tmp_path / "state")


def test_a_head_that_diverges_stops_the_run_at_once(gold, monkeypatch):
    forward = AnalysisHead.forward
    calls = []

    def diverged(head, *arguments, **options):
        calls.append(head)
        return forward(head, *arguments, **options) * float("nan")

    monkeypatch.setattr(AnalysisHead, "forward", diverged)
    with pytest.raises(DivergenceError):
        quickly(gold, preset="paper-deep", settings={"optimiser.name": "ftrl"})
    assert len(calls) == 1


def test_the_best_epoch_is_kept(gold):
    seen = []
    # The dev set says the opposite of the training set, so learning only makes it worse.
    contrary = [Sentence(s.forms, ["NOUN"] * len(s.forms), ["NN"] * len(s.forms)) for s in gold]
    tagger = quickly(
        gold[:20],
        dev=contrary,
        settings={"epochs": 3, "optimiser.rate": 0.001},
        on_epoch=lambda _, accuracy: seen.append(accuracy),
    )
    assert tagger.model.description["dev_accuracy"] == seen[0]
    assert seen[0] != seen[-1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epoch": 3}, "no setting 'epoch'; did you mean epochs"),
        ({"epochs": 0}, "epochs must be above 0"),
        ({"epochs": "3"}, "epochs must be a whole number"),
        ({"epochs": True}, "epochs must be a whole number"),
        ({"word": {"input_dropout": 1}}, "below 1"),
        ({"stages.window.layers": [[16, 8]]}, "layers takes an object like"),
        ({"stages.word.templates": ["tag@0"]}, "out of reach"),
        ({"word.blocks": "tags"}, "must be a list"),
        ({"stages.word.exit_gate": 1}, "exit_gate must be true or false"),
        ({"stages.word": {"exit_gate": True, "radius": 1}}, "exit_gate needs a radius of 0"),
        ({"rate": 0.1}, "did you mean optimiser.rate"),
        ({"optimiser": "adam"}, "optimiser takes an object"),
        ({"optimiser": {"name": "adam", "l1": 0.5}}, "optimiser.l1 would do nothing without ftrl"),
        ({"word.vector_units": 8}, "would do nothing without vectors"),
        ({"gold_share": 0.5}, "would do nothing without silver"),
        ([1], "JSON object"),
    ],
)
def test_wrong_settings_are_named(data, tmp_path, capsys, settings, message):
    (tmp_path / "s.json").write_text(json.dumps(settings))
    command = [
        "train",
        data / "train.conllu",
        "-o",
        tmp_path / "m",
        "--settings",
        tmp_path / "s.json",
    ]
    assert main(list(map(str, command))) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_a_bad_output_is_refused_before_training(data, tmp_path):
    treebank = tmp_path / "mine.conllu"
    content = (data / "train.conllu").read_bytes()
    treebank.write_bytes(content)
    for output, error in (
        (treebank, hinshi.HinshiError),
        (tmp_path, OSError),
        (tmp_path / "no" / "m", OSError),
    ):
        with pytest.raises(error):
            quickly(treebank, output, on_epoch=pytest.fail)
    assert treebank.read_bytes() == content


def test_the_command_replaces_only_its_own_draft_without_force(data, tmp_path, monkeypatch, capsys):
    def stop_early(output, checkpoint, seed):
        with pytest.raises(KeyboardInterrupt):
            options = {"settings": "quick.json", "checkpoint": checkpoint, "seed": seed}
            train(treebank, output, on_epoch=interrupt, report=None, **options)

    def resume(output, *more):
        options = ["--settings", "quick.json", "--checkpoint", "saved"]
        return main(["train", treebank, "-o", output, *options, *more])

    monkeypatch.chdir(tmp_path)
    treebank = str(data / "dev.conllu")
    Path("quick.json").write_text('{"epochs": 2}')
    Path("notes").write_text("notes")
    Path("own.unfinished").write_text("notes")
    stop_early("own", "saved", seed=0)
    stop_early("other", "other-saved", seed=1)
    assert resume("notes") == 1
    assert resume("other") == 1
    assert capsys.readouterr().err.count("pass --force") == 2
    assert resume("own") == 0
    assert resume("own") == 1  # It is a finished model now.
    assert resume("notes", "--force") == 0
    assert Path("own.unfinished").read_text() == "notes"


def test_a_file_that_is_no_model_is_not_overwritten(gold, tmp_path):
    (tmp_path / "precious.conllu").write_text("years of work")
    with pytest.raises(hinshi.HinshiError, match="exists and is not a model"):
        quickly(gold, tmp_path / "precious.conllu")
    with pytest.raises(hinshi.HinshiError, match="already one of"):
        quickly(gold, tmp_path / "m", checkpoint=tmp_path / "m")
    (tmp_path / "hints.txt").write_text("approx.")
    with pytest.raises(hinshi.HinshiError, match="already one of"):
        quickly(gold, tmp_path / "hints.txt", hints=tmp_path / "hints.txt", force=True)


def test_another_tag_set_is_refused_wherever_it_comes(gold, tmp_path):
    other = [replace(without(s, "upos"), xpos=[f"t{tag}" for tag in s.upos]) for s in gold]
    (tmp_path / "swapped.tsv").write_text("The\tDT\tDET\ndog\tNN\tNOUN\n")
    for treebank, options in (
        (other, {"init": "english"}),
        (gold, {"dev": other}),
        (gold, {"silver": tmp_path / "swapped.tsv"}),
    ):
        with pytest.raises(hinshi.HinshiError, match=r"differ in their .POS tags"):
            quickly(treebank, **options)


def test_the_first_files_tag_set_wins(gold):
    other = [replace(s, xpos=[f"t{tag}" for tag in s.upos], source="other.conllu") for s in gold]
    messages = []
    tagger = quickly(gold + other, report=messages.append)
    assert set(tagger.tags("xpos")) == {tag for sentence in gold for tag in sentence.xpos}
    assert any(
        "other.conllu" in message and "XPOS column is left out" in message for message in messages
    )
    with pytest.raises(hinshi.HinshiError, match=r"other\.conllu and the files before it differ"):
        quickly(gold + [without(sentence, "upos") for sentence in other])


@pytest.mark.parametrize(("blank", "expected"), [("PUNCT", ["DT", "_"]), ("the", ["_", "."])])
def test_words_that_never_have_an_xpos_get_none(gold, blank, expected):
    """`blank` is the UPOS or the word whose XPOS is removed."""

    def blanked(sentence):
        words = zip(sentence.forms, sentence.upos, sentence.xpos, strict=True)
        tags = [None if blank in (form.lower(), upos) else xpos for form, upos, xpos in words]
        return replace(sentence, xpos=tags)

    tags = quickly(list(map(blanked, gold)), settings={"epochs": 3}).tag(WORDS, "xpos")
    assert [tags[0], tags[-1]] == expected


def test_sentences_from_python_are_checked():
    with pytest.raises(TypeError, match="Sentence"):
        quickly([[("a", "DET")]])
    with pytest.raises(hinshi.HinshiError, match="each word needs"):
        quickly([Sentence(["a", "b"], ["DET"], [None])])
    assert quickly([Sentence(["a", "b"], ["DET", "_"], ["_", "_"])]).tags() == ["DET"]


def test_an_interrupt_during_the_last_export_loses_nothing(gold, tmp_path, monkeypatch):
    def interrupted_once(*arguments):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr("hinshi.training.export.assembly.export_network", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        quickly(gold[:5], tmp_path / "m")
    assert hinshi.load(tmp_path / "m").model.description["epoch"] == 1


def test_rare_words_are_stored_short(gold, tmp_path):
    (tmp_path / "v.txt").write_text("".join(f"{'w' * n}x {n} 1\n" for n in range(100)))
    settings = {"word": {"rare_units": 4, "blocks": ["embeddings"]}}
    tagger = quickly(gold[:5], settings=settings, vectors=tmp_path / "v.txt")
    shapes = [
        shape
        for name, _, shape, _ in tagger.model.tensors.entries()
        if ".table" in name and len(shape) == 2
    ]
    assert sum(rows for rows, width in shapes if width == 4) >= 100
