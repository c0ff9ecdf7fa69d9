"""The recipes' steps, on the small fixtures and a tiny RoBERTa with random weights."""

import json
import lzma
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import srsly
import torch
from spacy.strings import hash_string
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaConfig, RobertaModel, RobertaTokenizerFast

import hinshi
from hinshi.errors import InputError
from hinshi.formats import read_tagged
from hinshi.training.labels import TagCollector
from hinshi.training.silver import Silver
from hinshi.training.vectors import read_vectors
from recipes import adaptation
from recipes.english import card, label, student, teacher, vectors
from recipes.english.roberta import Teacher
from recipes.english.silver_words import read_silver
from recipes.paper import table, word2vec

TRAIN = Path(__file__).parent / "data" / "train.conllu"


def run(step, *arguments):
    step.main([str(argument) for argument in arguments])


def text_folder(parent, **texts):
    folder = parent / "text"
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


def test_spacy_vectors_are_merged_and_put_in_order(tmp_path):
    spellings = ["zebra", "Dog", "dog", "12:59", "\n", "7", "aardvark", "a.com", "cat", "Zebra"]
    vocabulary = tmp_path / "package" / "vocab"
    vocabulary.mkdir(parents=True)
    (vocabulary / "strings.json").write_text(json.dumps(sorted(spellings)))
    rows = {hash_string(spelling): row for row, spelling in enumerate(spellings)}
    srsly.write_msgpack(vocabulary / "key2row", rows)
    with (vocabulary / "vectors").open("wb") as file:
        np.save(file, np.repeat(np.arange(10, dtype=np.float32), 2).reshape(10, 2))
    text = text_folder(tmp_path, a="cat cat cat cat Dog dog's dog 7 unknown")

    run(vectors, tmp_path / "package", text, "-o", tmp_path / "vectors.bin")
    found = read_vectors(tmp_path / "vectors.bin")
    assert found.words == ["cat", "dog", "7", "zebra", "aardvark"]
    assert found.values[:, 0].tolist() == [8, 1.5, 5, 0, 6]
    lower, capitalised, upper = found.values[found.words.index("dog"), 3:6]
    assert capitalised > lower > upper == 0


@pytest.mark.parametrize(
    ("word", "ending", "relative"),
    [
        ("stop", "ing", "stopping"),
        ("tape", "ed", "taped"),
        ("box", "s", "boxes"),
        ("happy", "ly", "happily"),
        ("fly", "s", "flies"),
    ],
)
def test_relatives_follow_english_spelling(word, ending, relative):
    assert relative in vectors.relatives(word, ending)


def test_word2vec_is_lower_cased_and_seeded(tmp_path):
    text = text_folder(tmp_path, a="Dogs don't bark.\n" * 3 + "Rarely.")
    for name in ("one", "two"):
        run(word2vec, text, "-o", tmp_path / name, "--dimensions", 8)
    found = read_vectors(tmp_path / "one")
    assert sorted(found.words) == [".", "bark", "do", "dogs", "n't"]
    assert found.values.shape == (5, 8)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    """The arguments that fine-tune a RoBERTa which takes only 40 subwords at once."""
    base = tmp_path_factory.mktemp("roberta")
    subwords = ByteLevelBPETokenizer(add_prefix_space=True)
    words = [form for sentence in read_tagged(TRAIN) for form in sentence.forms]
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    subwords.train_from_iterator(words, 1500, special_tokens=specials, show_progress=False)
    subwords.save_model(str(base))
    RobertaTokenizerFast.from_pretrained(base).save_pretrained(base)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 44}
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=1500, num_hidden_layers=1, num_attention_heads=2, **sizes)
    RobertaModel(config).save_pretrained(base)
    epochs = ["--mixed-epochs", 10, "--main-epochs", 10, "--steps", 60, "--learning-rate", 0.02]
    return [TRAIN, "--dev", TRAIN, "--base", base, *epochs, "--batch", 256]


@pytest.fixture(scope="module")
def trained(training, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    run(teacher, *training, "-o", folder)
    return folder


def test_the_teacher_learns_and_is_not_trained_twice(training, trained, capsys):
    run(teacher, *training, "-o", trained)
    output = capsys.readouterr().out
    assert "finished already" in output
    scores = [float(score) for score in re.findall(r"dev [UX]POS (\S+)", output)]
    assert len(scores) == 2
    assert min(scores) > 45


def test_a_resumed_run_gives_the_same_teacher(training, trained, tmp_path, monkeypatch):
    forward, calls = Teacher.forward, []

    def interrupted(self, batch):
        calls.append(self.training)
        if len(calls) == 30:
            raise KeyboardInterrupt
        return forward(self, batch)

    monkeypatch.setattr(Teacher, "forward", interrupted)
    arguments = [*training, "-o", tmp_path, "--checkpoint-steps", 25]
    with pytest.raises(KeyboardInterrupt):
        run(teacher, *arguments)
    with pytest.raises(InputError, match="other data or options"):
        run(teacher, *arguments, "--seed", 1)
    run(teacher, *arguments)
    assert sum(calls) == 30 + (60 - 25)
    for name in ("model.safetensors", "heads.safetensors"):
        assert (tmp_path / name).read_bytes() == (trained / name).read_bytes()


def test_batching_does_not_change_a_word_s_probabilities(trained):
    model = Teacher.load(trained)
    sentences = [["The", "dog", "barks"] * 50, ["<pad>", "x" * 999], ["I", "saw", "it", "."]]
    alone = torch.cat([model.probabilities([sentence])["xpos"] for sentence in sentences])
    assert torch.allclose(model.probabilities(sentences)["xpos"], alone, atol=0.03)
    assert torch.allclose(alone.sum(-1), torch.ones(156))


def test_a_silver_cell_lists_tags_only_where_the_teacher_is_unsure():
    probabilities = torch.tensor([[0.005, 0.99, 0.005], [0.15, 0.01, 0.84]])
    assert list(label.cells(probabilities, ["A", "B", "C"])) == ["B", "C 0.84 A 0.15"]


def test_text_is_labelled_on_our_tokens_and_only_once(trained, tmp_path):
    paragraphs = ["Dogs don't bark. Cats do.", "", "it goes on and " * 30]
    text, silver = text_folder(tmp_path, new="\n".join(paragraphs), old="Skip."), tmp_path / "out"
    silver.mkdir()
    (silver / "old.tsv.xz").write_bytes(b"kept")

    run(label, trained, text, "-o", silver)
    assert (silver / "old.tsv.xz").read_bytes() == b"kept"
    blocks = lzma.decompress((silver / "new.tsv.xz").read_bytes()).decode().split("\n\n")
    rows = [[line.split("\t") for line in block.split("\n")] for block in blocks[:-1]]
    sentences = [sentence for line in paragraphs for sentence in hinshi.load().tag_text(line)]
    assert [[form for form, _, _ in row] for row in rows] == [
        [token.form for token in sentence] for sentence in sentences
    ]
    with closing(Silver(TagCollector())) as for_training:
        for_training.add(silver / "new.tsv.xz")
        assert for_training.counts["goes"] == 30


def test_the_student_learns_from_silver_and_its_rewrites(tmp_path):
    rows = [map("\t".join, zip(s.forms, s.upos, s.xpos, strict=True)) for s in read_tagged(TRAIN)]
    plain = "".join("\n".join(words) + "\n\n" for words in rows)
    (tmp_path / "silver.tsv").write_text(plain * 5 + "“\tPUNCT\t''\n", encoding="utf-8")
    (tmp_path / "vectors.txt").write_text("dog 1 0\ncat 1 1\nwombat 0 1\n")
    (tmp_path / "quick.json").write_text('{"epochs": 1}')
    inputs = ["--silver", tmp_path / "silver.tsv", "--vectors", tmp_path / "vectors.txt"]
    outputs = ["--settings", tmp_path / "quick.json", "--work", tmp_path, "-o", tmp_path / "m"]
    run(student, TRAIN, "--dev", TRAIN, *inputs, *outputs)

    [tokens] = hinshi.load(tmp_path / "m").tag_text("The dogs don't bark.")
    assert [token.form for token in tokens] == ["The", "dogs", "do", "n't", "bark", "."]
    assert (tokens[0].lemma, tokens[0].upos) == ("the", "DET")
    assert "“\tPUNCT\t``" in (tmp_path / "silver-plain.tsv").read_text("utf-8")
    odd = list(read_silver([tmp_path / "silver-odd.tsv"]))
    assert any(words[0].xpos == "VB" and words[0].form.istitle() for words in odd)
    assert any(word.xpos in ("ADD", "NFP") for words in odd for word in words)


def test_the_papers_tables_from_penn_treebank_files(tmp_path, capsys):
    tree = "( (S (NP (DT The) (NN {}) (-NONE- *)) (VP (VBZ barks)) (. .)) )\n"
    for section, noun in (("00", "dog"), ("01", "fox")):
        (tmp_path / section).mkdir()
        (tmp_path / section / f"wsj_{section}01.mrg").write_text(tree.format(noun) * 4)
    (tmp_path / "quick.json").write_text('{"epochs": 1}')
    options = [
        "--penn",
        tmp_path,
        "--work",
        tmp_path / "work",
        "--settings",
        tmp_path / "quick.json",
    ]
    run(table, *options, "--split", "0", "1", "1", "--seeds", "2")

    output = capsys.readouterr().out
    assert "2,053,917" in output
    assert "695,533" in output
    assert output.count("±") == 8
    assert all(name in output for name in ("precomputed, float", "without tags", "Adam for FTRL"))
    with pytest.raises(hinshi.HinshiError, match="section 02"):
        run(table, *options)


def test_adaptation_is_scored_before_and_after(capsys):
    run(adaptation, TRAIN, TRAIN.with_name("dev.conllu"), "--sentences", "10")
    rows = re.findall(r"\| (\w+) \| (\d+)\.\d+ / .* \| (\d+)\.", capsys.readouterr().out)
    assert [name for name, *_ in rows] == ["bundled", "adapted"]
    assert all(int(score) > 85 for _, *scores in rows for score in scores)


def test_the_model_cards_tables(capsys):
    run(card, TRAIN)
    output = capsys.readouterr().out
    words = sum(len(sentence.forms) for sentence in read_tagged(TRAIN))
    assert f"| train | {words} | 9" in output or f"| train | {words} | 100" in output
    shares = re.findall(r"to [\d.]+ \| ([\d.]+)%", output)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.3)
    first, second = map(float, re.findall(r"([\d.]+)% (?:of words get|a second)", output))
    assert 0 < second < first < 50
