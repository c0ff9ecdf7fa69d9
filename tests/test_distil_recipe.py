"""The teacher and its labels, on the small fixtures and a tiny RoBERTa with random weights."""

import gzip
import re
from pathlib import Path
from random import Random

import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizerFast

from hinshi import InputError
from hinshi.formats import read_tagged
from hinshi.model import BUNDLED_PATH
from hinshi.training.data.silver_file import read_silver
from recipes.distil import label, silver, teacher
from recipes.distil.examples import LabelledWord, with_noise
from recipes.distil.transformer import Teacher

DEV = Path(__file__).parent / "data" / "dev.conllu"


def run(step, *arguments):
    step.main([str(argument) for argument in arguments])


def write_treebank(path, upos_of_the):
    with path.open("w") as file:
        for sentence in read_tagged(DEV):
            words = zip(sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, strict=True)
            for number, (form, lemma, upos, xpos) in enumerate(words, 1):
                tags = upos_of_the if lemma == "the" else upos, xpos
                feats = "Number=Plur" if xpos == "NNS" else "_"
                print(number, form, lemma, *tags, feats, *"____", sep="\t", file=file)
            print(file=file)
    return path


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    """The arguments that fine-tune a RoBERTa which takes only 40 subwords at once.

    The extra treebank is the main one three times over, but calls "the" a pronoun.
    """
    base = tmp_path_factory.mktemp("roberta")
    subwords = ByteLevelBPETokenizer(add_prefix_space=True)
    words = [form for sentence in read_tagged(DEV) for form in sentence.forms]
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    subwords.train_from_iterator(words, 500, 1, special_tokens=specials, show_progress=False)
    subwords.save_model(str(base))
    RobertaTokenizerFast.from_pretrained(base).save_pretrained(base)
    sizes = {"hidden_size": 64, "intermediate_size": 32, "max_position_embeddings": 44}
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=500, num_hidden_layers=2, num_attention_heads=2, **sizes)
    RobertaModel(config).save_pretrained(base)
    main = write_treebank(base / "main.conllu", upos_of_the="DET")
    extra = write_treebank(base / "extra.conllu", upos_of_the="PRON")
    extra.write_text(extra.read_text() * 3)
    model = ["--base", base, "--layers", 1, "--learning-rate", 0.005]
    steps = ["--mixed-epochs", 30, "--main-epochs", 0, "--steps", 60, "--batch", 256]
    return [main, "--extra", extra, "--dev", main, *model, *steps]


@pytest.fixture(scope="module")
def trained(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    run(teacher, *training, "-o", folder)
    return folder


def test_the_teacher_learns_every_column_and_is_not_trained_twice(training, trained, capsys):
    run(teacher, *training, "-o", trained)
    output = capsys.readouterr().out
    assert "finished already" in output
    scores = dict(re.findall(r"dev (\w+) (\S+)", output))
    assert list(scores) == ["UPOS", "XPOS", "FEATS"]
    assert min(map(float, scores.values())) > 95
    with pytest.raises(InputError, match="other data or options"):
        run(teacher, *training, "-o", trained, "--seed", 1)


def test_another_treebank_s_conventions_stay_out_of_the_labels(trained):
    model = Teacher.load(trained)
    assert model.encoder.config.num_hidden_layers == 1
    [[(tag, _)], _] = model.likeliest([["the", "garden"]], 1)["upos"]
    assert tag == "DET"


def test_a_resumed_run_gives_the_same_teacher(training, trained, tmp_path, monkeypatch):
    forward = Teacher.forward
    calls = []

    def interrupted(self, *arguments):
        calls.append(self.training)
        if len(calls) == 30:
            raise KeyboardInterrupt
        return forward(self, *arguments)

    monkeypatch.setattr(Teacher, "forward", interrupted)
    arguments = [*training, "-o", tmp_path, "--checkpoint-steps", 25]
    with pytest.raises(KeyboardInterrupt):
        run(teacher, *arguments)
    with pytest.raises(InputError, match="other data or options"):
        run(teacher, *arguments, "--seed", 1)
    run(teacher, *arguments)
    assert sum(calls) == 30 + (60 - 25)
    for name in ("model.safetensors", "head.safetensors"):
        assert (tmp_path / name).read_bytes() == (trained / name).read_bytes()


def test_batching_does_not_change_a_word_s_probabilities(trained):
    model = Teacher.load(trained)
    sentences = [["The", "dog", "barks"] * 50, ["<pad>", "x" * 999], ["I", "saw", "it", "."]]
    alone = [word for sentence in sentences for word in model.likeliest([sentence], 99)["xpos"]]
    assert len(alone) == 156
    for word, batched in zip(alone, model.likeliest(sentences, 99)["xpos"], strict=True):
        assert dict(batched) == pytest.approx(dict(word), abs=0.03)


def test_noise_changes_forms_and_keeps_labels():
    words = [LabelledWord(form, 0, {"upos": form}) for form in ('"', "It", "'s", '"', ":)")]
    noisy = with_noise([words] * 1000, Random(0))
    assert all([w.labels for w in sentence[:5]] == [w.labels for w in words] for sentence in noisy)
    texts = {" ".join(word.form for word in sentence) for sentence in noisy}
    assert {'" It \'s " :)', "“ it ’s ” :)", '" IT \'S " :)'} < texts
    assert {word.labels["upos"] for sentence in noisy for word in sentence[5:]} == {":)"}


def test_a_silver_cell_lists_tags_only_where_the_teacher_is_unsure():
    assert silver.tag_cell([("B", 0.99), ("A", 0.005)]) == "B"
    assert silver.tag_cell([("C", 0.84), ("A", 0.15), ("B", 0.01)]) == "C 0.84 A 0.15"


def test_the_most_doubted_new_sentences_are_labelled_first_and_once(trained, tmp_path):
    long = "a brother of mine wants to sell his two horses"
    held_out = [
        " ".join(f"{word}/X" for word in sentence.split()) for sentence in ("It rains .", long)
    ]
    (tmp_path / "held.txt").write_text("\n".join(held_out))
    easy = "Birds don't eat cakes."
    hard = "left right set close past like"
    lines = [easy, "it rains", f"So {long}!", "", hard, easy.upper()]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    options = ["--student", BUNDLED_PATH, "--held-out", tmp_path / "held.txt"]
    for words in (1, 1, 1000, 1000):
        run(label, trained, tmp_path / "a.txt", *options, "--words", words, "-o", tmp_path / "out")

    files = sorted((tmp_path / "out").iterdir())
    assert [[sentence.forms for sentence in read_silver(file)] for file in files] == [
        [hard.split()],
        [["Birds", "do", "n't", "eat", "cakes", "."]],
    ]
    cells = gzip.decompress(files[1].read_bytes()).decode().split("\n")[0].split("\t")
    assert [cell.split()[0] for cell in cells] == ["Birds", "NOUN", "NNS", "Number=Plur"]


def test_a_teacher_of_characters_tokenizes_the_text_again(training, tmp_path):
    treebank = tmp_path / "letters.txt"
    treebank.write_text("to/ADP he/PRON in/ADP\nhe/PRON a/DET to/ADP\nin/ADP a/DET he/PRON\n" * 10)
    model = training[training.index("--base") :]
    options = [treebank, "--dev", treebank, "--characters", *model, "--batch", 32]
    run(teacher, *options, "-o", tmp_path / "teacher")
    text = Teacher.load(tmp_path / "teacher").silver_text([["heato"], ["tohein"]])
    words = [re.findall(r"(?m)^(\w+)\t(\w+)", sentence) for sentence in text.split("\n\n")]
    assert [*map(dict, words[:2])] == [
        {"he": "PRON", "a": "DET", "to": "ADP"},
        {"to": "ADP", "he": "PRON", "in": "ADP"},
    ]


def test_only_latin_words_keep_the_spaces_between_them():
    assert (
        silver.join_unspaced(["他", "在", "New", "York", "，", "5", ",", "000"])
        == "他在New York，5,000"
    )
