"""The recipe for the paper's tables, on tiny files."""

import json

import pytest

import hinshi
from hinshi.training.data.vectors import read_vectors
from recipes.paper import search, table, word2vec


def run(step, *arguments):
    step.main([str(argument) for argument in arguments])


def test_word2vec_is_lower_cased_and_seeded(tmp_path):
    (tmp_path / "a.txt").write_text("Dogs don't bark.\n" * 3 + "Rarely.")
    for name in ("one", "two"):
        run(word2vec, tmp_path, "-o", tmp_path / name, "--dimensions", 8)
    found = read_vectors(tmp_path / "one")
    assert sorted(found.words) == [".", "bark", "do", "dogs", "n't"]
    assert found.values.shape == (5, 8)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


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


def test_the_search_compares_both_samplers_and_resumes(data, tmp_path, capsys):
    (tmp_path / "quick.json").write_text('{"epochs": 1, "stages.word.templates": []}')
    options = ["--treebank", data / "dev.conllu", data / "dev.conllu", "--work", tmp_path]
    options += ["--settings", tmp_path / "quick.json", "--trials", 3, "--repeats", 1, "--seeds", 1]
    run(search, *options, "--plot", tmp_path / "search.svg")
    assert "TPE" in (tmp_path / "search.svg").read_text("utf-8")

    # A finished search is read back, so the table must show the best of these scores so far.
    trials = json.loads((tmp_path / "tpe-0.json").read_text())
    settings = [settings for _, settings in trials]
    assert len({json.dumps(item) for item in settings}) == 3
    (tmp_path / "tpe-0.json").write_text(json.dumps(list(zip([50, 90, 70], settings, strict=True))))
    capsys.readouterr()
    run(search, *options)
    assert "| TPE | 50.00 | 90.00 | 70.00 |" in capsys.readouterr().out
    with pytest.raises(hinshi.HinshiError, match="the results of other options"):
        run(search, *options, "--trials", 4)
