"""The int8 engine against the float network that it was exported from."""

import random
from dataclasses import asdict

import numpy as np
import pytest

import hinshi
from hinshi import _native
from hinshi.formats import read_tagged
from hinshi.training import assembly, restoration, selection, train
from hinshi.training.data import TrainingData
from hinshi.training.prediction import predict
from hinshi.training.presets import DISTILLED

THREE_LAYERS = [
    {"pooling": "l2", "units": 8, "group": 4},
    {"pooling": "maxout", "units": 20, "group": 3},
    {"pooling": "relu", "units": 24},
]
# With the presets' noise, so little data leaves many words in a tie that rounding may break.
WELL_FITTED = {"epochs": 3, "input_dropout": 0, "word_dropout": 0, "feature_dropout": 0}
SHAPES = {
    "paper-deep": ("paper-deep", {}),
    "paper-shallow": ("paper-shallow", {}),
    "default": ("default", {}),
    "short rare words": ("default", {"rare_values": 4, "blocks": ["neighbours"], "templates": []}),
    "three layers": ("paper-deep", {"layers": THREE_LAYERS}),
    "distilled": (
        "default",
        asdict(DISTILLED)
        | {
            "blocks": [],
            "least_count": 1,
            "direct_words": 20,
            "row_dropout": 0,
            "recasing": 0,
            "sparse_rate": 0.03,
            "rate": 0.01,
        },
    ),
    "second look": (
        "default",
        {"templates": [], "first_margin": 4, "second_margin": 3, "second_layers": THREE_LAYERS[1:]},
    ),
}


@pytest.fixture(scope="module")
def sentences(data):
    """The fixtures' sentences, with words swapped for others of their tag or for unseen ones."""
    gold = list(read_tagged(data / "train.conllu"))
    alike = {}
    for sentence in gold:
        for form, tag in zip(sentence.forms, sentence.xpos, strict=True):
            alike.setdefault(tag, []).append(form)
    draw = random.Random(0)
    return [
        ["un" * (draw.random() < 0.02) + draw.choice(alike[tag]) for tag in sentence.xpos]
        for sentence in gold * 15
    ]


def agreement(tagger, network, sentences, least_lead=0):
    """Among the words whose two best pairs are at least `least_lead` apart."""
    pairs, scores, _ = predict(network, sentences)
    best, runner_up = network.tags.pair_scores(scores).topk(2).values.T.numpy()
    is_clear = best - runner_up >= least_lead
    assert is_clear.mean() > 0.9
    expected = [network.tags.pair_names[pair] for pair in pairs]
    columns = [np.concatenate(tagger.tag_batch(sentences, name)) for name in ("upos", "xpos")]
    return (np.transpose(columns) == expected).all(1)[is_clear].mean()


@pytest.mark.parametrize("shape", SHAPES)
def test_trained_networks(shape, data, sentences, monkeypatch):
    networks, export = [], assembly.export

    def watched(network, *rest):
        networks.append(network)
        return export(network, *rest)

    monkeypatch.setattr(assembly, "export", watched)
    monkeypatch.setattr(selection, "LEAST_DIRECT_COUNT", 2)
    preset, changes = SHAPES[shape]
    tagger = train(
        data / "train.conllu",
        dev=data / "dev.conllu",
        preset=preset,
        settings=changes | WELL_FITTED,
        raw_text=False,
        report=None,
    )
    assert tagger.model.description["dev_accuracy"]["xpos"] > 70
    # This network leaves so many near ties on the fixture that rounding alone swaps 0.5%.
    least_lead = 0.05 if shape == "distilled" else 0
    assert agreement(tagger, networks[-1], sentences, least_lead) >= 0.995

    for kernel in _native.kernel_names():
        monkeypatch.setenv("HINSHI_KERNEL", kernel)
        other = hinshi.Tagger(tagger.model)
        assert all(other.best_tags(words) == tagger.best_tags(words) for words in sentences[:70])


@pytest.mark.parametrize("name", ["tagger", "small"])
def test_networks_restored_from_a_model(name, request, data, sentences):
    tagger, gold = request.getfixturevalue(name), list(read_tagged(data / "train.conllu"))
    known = TrainingData(gold, [], restoration.collected_tags(tagger.model), None)
    known.silver.close()
    network = restoration.restore(tagger.model, restoration.adapting_settings(tagger.model), known)
    assert agreement(tagger, network, sentences) >= 0.995
