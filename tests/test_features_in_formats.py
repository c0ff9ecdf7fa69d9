"""Every format carries the features that the tagger gives."""

import csv
import json

import pyarrow.parquet as pq
import pytest

import hinshi
from hinshi.arrow import tag_array
from hinshi.cli import main
from hinshi.formats import read_tagged

TEXT = "The dogs were sleeping ."
WORDS = TEXT.split()


@pytest.fixture(scope="module")
def model(small, tmp_path_factory):
    path = tmp_path_factory.mktemp("features") / "small.hinshi"
    small.model.write(path)
    return path


@pytest.fixture(scope="module")
def feats(small):
    feats = small.tag(WORDS, "feats")
    assert len(set(feats)) > 2
    return feats


@pytest.fixture
def tagged(model, tmp_path):
    def tagged(output, *options, text=TEXT, name="a.tokens", model=model):
        (tmp_path / name).write_text(text)
        arguments = [tmp_path / name, "-o", tmp_path / output, "--model", model, *options]
        assert main(["tag", *map(str, arguments)]) == 0
        return tmp_path / output

    return tagged


def test_formats_with_every_column(tagged, feats):
    for name in ("b.conllu", "b.csv", "b.tsv"):
        (sentence,) = read_tagged(tagged(name))
        assert sentence.feats == feats
    for tokens in (
        json.loads(tagged("b.jsonl").read_text())["tokens"],
        pq.read_table(tagged("b.parquet"))["tokens"][0].as_py(),
        csv.DictReader(tagged("c.csv").read_text("utf-8-sig").splitlines()),
    ):
        assert [token["feats"] for token in tokens] == feats


def test_formats_with_one_tag(tagged, feats):
    items = tagged("b.inline", "--tagset", "feats").read_text().split()
    assert items == [f"{word}/{tag}" for word, tag in zip(WORDS, feats, strict=True)]
    rows = tagged("b.vert", "--tagset", "feats").read_text().splitlines()[1:-1]
    assert [row.split("\t")[1] for row in rows] == feats


@pytest.mark.parametrize("format", ["inline", "vertical"])
def test_features_as_the_one_tag_are_read_back_as_features(tagged, feats, capsys, format):
    path = tagged("b.txt", "--tagset", "feats", "--to", format)
    (sentence,) = read_tagged(path)
    assert (sentence.feats, sentence.upos, sentence.xpos) == (feats, [None] * 5, [None] * 5)
    path.write_text(path.read_text().replace(feats[0], "Own=Yes"))
    assert main(["search", '[Own="Yes"]', str(path), "--count"]) == 0
    assert capsys.readouterr().out == "1  The\n"


def test_tokens_and_arrow(small, feats):
    assert [token.feats for token in small.tag_text(TEXT)[0]] == feats
    assert tag_array([WORDS], small, tagset="feats").to_pylist() == [feats]
    assert [token["feats"] for token in tag_array([WORDS], small, full=True)[0].as_py()] == feats


def conllu(upos):
    rows = enumerate(zip(WORDS, upos, strict=True), 1)
    return "".join(f"{id}\t{word}\t_\t{tag}\t_\tOld=Yes\t_\t_\t_\t_\n" for id, (word, tag) in rows)


def test_a_model_with_features_replaces_a_files(tagged, small, feats):
    (sentence,) = read_tagged(tagged("b.conllu", text=conllu(small.tag(WORDS)), name="a.conllu"))
    assert sentence.feats == feats


def test_a_model_without_features_keeps_those_of_unchanged_tags(tagged, data):
    model = data / "format-1" / "default.hinshi"
    text = conllu([*hinshi.load(model).tag(WORDS)[:-1], "INTJ"])
    (sentence,) = read_tagged(tagged("b.conllu", text=text, name="a.conllu", model=model))
    assert sentence.feats == ["Old=Yes"] * 4 + ["_"]
