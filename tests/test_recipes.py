"""The English recipe's steps, on the small fixtures."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import srsly
from spacy.strings import hash_string

import hinshi
from hinshi.formats import read_tagged
from hinshi.training.data.vectors import read_vectors
from recipes import adaptation
from recipes.distil import __main__ as distil
from recipes.distil import vectors
from recipes.english import card
from recipes.english.silver_words import read_silver

TRAIN = Path(__file__).parent / "data" / "train.conllu"
LANGUAGES = Path(distil.__file__).parents[1] / "languages"


def run(step, *arguments):
    step.main([str(argument) for argument in arguments])


def text_folder(parent, **texts):
    folder = parent / "text"
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def spacy_model(tmp_path):
    spellings = ["zebra", "Dog", "dog", "12:59", "\n", "7", "aardvark", "a.com", "cat", "Zebra"]
    vocabulary = tmp_path / "package" / "vocab"
    vocabulary.mkdir(parents=True)
    (vocabulary / "strings.json").write_text(json.dumps(sorted(spellings)))
    rows = {hash_string(spelling): row for row, spelling in enumerate(spellings)}
    srsly.write_msgpack(vocabulary / "key2row", rows)
    with (vocabulary / "vectors").open("wb") as file:
        np.save(file, np.repeat(np.arange(10, dtype=np.float32), 2).reshape(10, 2))
    return vocabulary.parent


def test_spacy_vectors_are_merged_and_put_in_order(spacy_model, tmp_path):
    text = text_folder(tmp_path, a="cat cat cat cat Dog dog's dog 7 unknown")

    run(vectors, spacy_model, text, "-o", tmp_path / "vectors.bin")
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


def test_the_student_learns_from_silver_and_its_rewrites(spacy_model, tmp_path):
    rows = [map("\t".join, zip(s.forms, s.upos, s.xpos, strict=True)) for s in read_tagged(TRAIN)]
    plain = "".join("\n".join(words) + "\n\n" for words in rows)
    (tmp_path / "silver.tsv").write_text(plain * 5 + "“\tPUNCT\t''\n", encoding="utf-8")
    settings = json.loads((LANGUAGES / "en.json").read_text()) | {
        "treebanks": [TRAIN.name],
        "dev": [TRAIN.name],
        "text": [str(text_folder(tmp_path, a="cat"))],
        "hints": str(LANGUAGES / "../english/segmenter-hints.txt"),
        "student": {"epochs": 1},
    }
    (tmp_path / "en.json").write_text(json.dumps(settings))
    inputs = [tmp_path / "en.json", TRAIN.parent, "--silver", tmp_path / "silver.tsv"]
    outputs = ["--spacy-model", spacy_model, "--work", tmp_path, "-o", tmp_path / "m"]
    run(distil, *inputs, *outputs)

    [tokens] = hinshi.load(tmp_path / "m").tag_text("The dogs don't bark.")
    assert [token.form for token in tokens] == ["The", "dogs", "do", "n't", "bark", "."]
    assert (tokens[0].lemma, tokens[0].upos) == ("the", "DET")
    assert "“\tPUNCT\t``" in (tmp_path / "silver-plain.tsv").read_text("utf-8")
    odd = list(read_silver([tmp_path / "silver-odd.tsv"]))
    assert any(words[0].xpos == "VB" and words[0].form.istitle() for words in odd)
    assert any(word.xpos in ("ADD", "NFP") for words in odd for word in words)

    # Other silver text in the same folder is not passed over.
    (tmp_path / "silver.tsv").write_text(plain * 4, encoding="utf-8")
    with pytest.raises(hinshi.HinshiError, match="not a checkpoint of this data"):
        run(distil, *inputs, *outputs)


def test_adaptation_is_scored_before_and_after(capsys):
    run(
        adaptation,
        TRAIN,
        TRAIN.with_name("dev.conllu"),
        "--sentences",
        "10",
        "--model",
        TRAIN.parent / "format-1" / "default.hinshi",
    )
    rows = re.findall(r"\| (\w+) \| (\d+)\.\d+ / .* \| (\d+)\.", capsys.readouterr().out)
    assert [name for name, *_ in rows] == ["base", "adapted"]
    assert all(int(score) > 85 for _, *scores in rows for score in scores)


def test_the_model_cards_tables(capsys):
    run(card, TRAIN)
    output = capsys.readouterr().out
    words = sum(len(sentence.forms) for sentence in read_tagged(TRAIN))
    assert f"| train | {words} | 9" in output or f"| train | {words} | 100" in output
    shares = re.findall(r"to [\d.]+ \| ([\d.]+)%", output)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.3)
    word, window, sentence = map(float, re.findall(r"([\d.]+)%", output.partition("stages")[2]))
    assert word > window > sentence > 0
