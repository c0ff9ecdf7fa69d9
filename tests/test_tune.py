import json

import optuna
import pytest

import hinshi
from hinshi.cli import main
from hinshi.formats import read_tagged
from hinshi.training import train
from hinshi.tuning import tune


@pytest.fixture(scope="module")
def gold(data):
    return list(read_tagged(data / "train.conllu"))[:8]


def run(*arguments):
    return main([str(argument) for argument in arguments])


def trials_of(model):
    return optuna.load_study(study_name="hinshi", storage=f"sqlite:///{model}.study").trials


def test_the_command_writes_settings_that_train_takes_back(data, tmp_path):
    (tmp_path / "quick.json").write_text('{"epochs": 1}')
    treebank = data / "dev.conllu"
    best = tmp_path / "best.hinshi"
    search = ["tune", treebank, "--dev", treebank, "--trials", 2]
    search += ["--settings", tmp_path / "quick.json"]
    assert run(*search, "-o", best) == 0

    # A study may replace its own model, but not that of another study or another program.
    assert run(*search, "-o", best) == 0
    assert run(*search, "-o", best, "--study", "another") == 1
    another = tmp_path / "another.hinshi"
    another.write_bytes(hinshi.load().model.to_bytes())
    assert run(*search, "-o", another, "--storage", f"{best}.study") == 1

    again = tmp_path / "again.hinshi"
    assert run("train", treebank, "--dev", treebank, "-o", again, "--settings", f"{best}.json") == 0
    assert hinshi.load(best).tag_text("A cat.") == hinshi.load(again).tag_text("A cat.")
    assert (tmp_path / "best.hinshi.png").read_bytes().startswith(b"\x89PNG")


def test_a_search_prunes_resumes_and_restores_a_lost_model(gold, tmp_path):
    model = tmp_path / "m"
    quick = {"epochs": 3, "stages.word.templates": [], "word.blocks": ["tags"]}
    options = {"preset": "paper-deep", "settings": quick, "report": None}
    tune(gold[:4], model, dev=gold, trials=4, **options)
    first = [trial.params for trial in trials_of(model)]
    model.unlink()
    settings = tune(gold[:4], model, dev=gold, trials=8, **options)

    trials = trials_of(model)
    assert [trial.params for trial in trials[:4]] == first
    assert len({json.dumps(trial.params) for trial in trials}) == 8
    assert max(trial.params["depth"] for trial in trials) >= 3
    assert any(trial.state.name == "PRUNED" for trial in trials)
    best = train(gold[:4], dev=gold, settings=settings, report=None).model.description
    assert hinshi.load(model).model.description["dev_accuracy"] == best["dev_accuracy"]
    with pytest.raises(hinshi.HinshiError, match="other data or settings"):
        tune(gold[:5], model, dev=gold, trials=9, **options)


def test_a_budget_in_minutes_still_gives_a_model(gold, tmp_path):
    tune(gold, tmp_path / "m", minutes=1e-6, settings={"epochs": 2}, report=None)
    assert len(trials_of(tmp_path / "m")) == 1
    assert len(hinshi.load(tmp_path / "m").tag(["A", "dog"])) == 2
