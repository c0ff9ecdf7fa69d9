"""The int8 engine against the float network that it was exported from."""

import random

import numpy as np
import pytest
import safetensors.numpy
import torch

import hinshi
from hinshi import _native
from hinshi.formats import read_tagged
from hinshi.training import train
from hinshi.training.export import assembly
from hinshi.training.features import selection
from hinshi.training.network.scan import gated_scans
from hinshi.training.validation.prediction import predict

THREE_LAYERS = [
    {"pooling": "l2", "units": 8, "group": 4},
    {"pooling": "maxout", "units": 20, "group": 3},
    {"pooling": "relu", "units": 24},
]
WELL_FITTED = {"epochs": 3, "word.input_dropout": 0, "word.word_dropout": 0}
SHAPES = {
    "paper-deep": ("paper-deep", {}),
    "paper-shallow": ("paper-shallow", {}),
    "three layers": ("paper-deep", {"stages.window.layers": THREE_LAYERS}),
    "default": ("default", {}),
    "context": (
        "default",
        {
            "word": {"rare_units": 4, "blocks": ["embeddings", "neighbours"]},
            "stages.window.margin": 2,
            "stages.context": {"margin": 3, "hidden_radius": 2, "layers": THREE_LAYERS[1:]},
            "stages.sentence": None,
        },
    ),
    # The shipped kind: vectors, direct rows, an exit gate and both efforts.
    "distilled": (
        "distilled",
        {"word": {"least_count": 2, "direct_words": 20}, "optimiser.sparse_rate": 0.03},
    ),
}
# How far rounding may move a tag's probability: at worst, and on average.
MAX_ERROR = 0.15
MAX_MEAN_ERROR = 0.01


@pytest.fixture(scope="module")
def sentences(data):
    """The fixtures' sentences, with words swapped for others of their tag or for unseen ones."""
    gold = list(read_tagged(data / "train.conllu"))
    alike = {}
    for sentence in gold:
        for form, tag in zip(sentence.forms, sentence.xpos, strict=True):
            alike.setdefault(tag, []).append(form)
    rng = random.Random(0)

    def random_word(tag):
        prefix = "un" if rng.random() < 0.02 else ""
        return prefix + rng.choice(alike[tag])

    short = [[random_word(tag) for tag in sentence.xpos] for sentence in gold * 8]
    long = [word for words in short[:110] for word in words]  # The engine reads this in pieces.
    return [*short, long]


@pytest.fixture(scope="module")
def vectors(sentences, tmp_path_factory):
    rng = random.Random(0)
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    words = sorted({word.lower() for words in sentences for word in words})
    path.write_text(
        "".join(f"{w} {' '.join(f'{rng.gauss(0, 1):.2f}' for _ in range(9))}\n" for w in words)
    )
    return path


def check_agreement(tagger, network, encoder, sentences):
    expected = predict(network, encoder, sentences, tagger.effort)
    effort = tagger.effort if network.settings.stages.sentence else "fast"
    stages = np.concatenate([tagger.engine.deciding_stages(words) for words in sentences])
    is_same_stage = stages == expected.stages.numpy()
    assert is_same_stage.mean() > 0.97
    margins = list(network.settings.stages.cascades()[effort].values())
    # A stage decides some words if it is the last, or if the next one has a margin.
    deciding = {index for index, margin in enumerate(margins[1:]) if margin is not None}
    deciding.add(len(margins) - 1)
    assert set(stages) == deciding

    has_other_tag = other_tags(tagger, network, expected, sentences)
    assert has_other_tag.mean() < 0.005
    is_comparable = is_same_stage
    if encoder.templates.need_history.any():
        # After a near tie that rounding broke, the next three words have another tag history.
        has_other_history = np.convolve(has_other_tag, [0, 1, 1, 1])[: len(stages)] > 0
        is_comparable = is_same_stage & ~has_other_history

    arrays = safetensors.numpy.load(tagger.model.to_bytes())
    temperatures = torch.tensor(arrays[f"cascades.{effort}.temperatures"])[expected.stages, None]
    of_pairs = (network.pair_scores(expected.scores) / temperatures).softmax(1).numpy()
    for column, tagset in enumerate(("upos", "xpos")):
        names = network.tags.names[column]
        wanted = of_pairs @ np.eye(len(names))[network.tags.pairs[:, column]]
        errors = abs(engine_probabilities(tagger, sentences, tagset, names) - wanted).max(axis=1)
        assert errors.mean() < MAX_MEAN_ERROR
        assert errors[is_comparable].max() < MAX_ERROR

    feats = [network.tags.analysis_names[analysis][2] for analysis in expected.analyses]
    assert (np.concatenate(tagger.tag_batch(sentences, "feats")) == feats).mean() > 0.99


def engine_probabilities(tagger, sentences, tagset, names):
    """Return [words, names]: the probability that the engine gives to each tag."""
    rows = []
    for words in sentences:
        for best in tagger.best_tags(words, 99, tagset):
            probabilities = dict(best)
            rows.append([probabilities.get(name, 0) for name in names])
    return np.array(rows)


def other_tags(tagger, network, expected, sentences):
    """For each word, whether the engine's UPOS or XPOS differs from the network's."""
    pairs = [network.tags.analysis_names[analysis][:2] for analysis in expected.analyses]
    found = np.transpose([np.concatenate(tagger.tag_batch(sentences, n)) for n in ("upos", "xpos")])
    return (found != pairs).any(1)


@pytest.mark.parametrize("shape", SHAPES)
def test_trained_networks(shape, data, sentences, vectors, monkeypatch):
    trained = []
    export = assembly.export_network

    def watched(network, encoder, sample):
        trained[:] = network, encoder
        return export(network, encoder, sample)

    monkeypatch.setattr(assembly, "export_network", watched)
    monkeypatch.setattr(selection, "MIN_DIRECT_COUNT", 2)
    preset, changes = SHAPES[shape]
    files = {"dev": data / "dev.conllu", "vectors": vectors}
    options = {
        "preset": preset,
        "settings": WELL_FITTED | changes,
        "raw_text": False,
        "report": None,
    }
    model = train(data / "train.conllu", **files, **options).model
    assert model.description["dev_accuracy"]["xpos"] > 70
    for effort in ("accurate", "fast"):
        tagger = hinshi.Tagger(model, effort=effort)
        check_agreement(tagger, *trained, sentences)
        for kernel in _native.kernel_names():
            with monkeypatch.context() as patch:
                patch.setenv("HINSHI_KERNEL", kernel)
                other = hinshi.Tagger(model, effort=effort)
            for words in sentences[:70]:
                assert other.best_tags(words, 3, "feats") == tagger.best_tags(words, 3, "feats")


def test_scans_follow_their_formula_and_its_gradient():
    torch.manual_seed(0)
    lengths = [1, 5, 300, 2, 17]
    units = 3
    sums = torch.randn(sum(lengths), 4 * units, requires_grad=True)
    expected = []
    for sentence in sums.split(lengths):
        gates, inputs = (half.view(-1, 2, units) for half in sentence.chunk(2, 1))
        sides = []
        for side, order in enumerate((range(len(sentence)), reversed(range(len(sentence))))):
            state = torch.zeros(units)
            before = {}
            for t in order:
                before[t] = state
                kept = gates[t, side].sigmoid()
                state = kept * state + (1 - kept) * inputs[t, side]
            sides.append(torch.stack([before[t] for t in sorted(before)]))
        expected.append(torch.cat(sides, 1))
    is_last = torch.zeros(len(sums), dtype=torch.bool)
    is_last[torch.tensor(lengths).cumsum(0) - 1] = True
    wanted = torch.cat(expected)
    found = gated_scans(sums, is_last)
    torch.testing.assert_close(wanted, found)
    upstream = torch.randn(len(sums), 2 * units)
    [wanted_gradient] = torch.autograd.grad(wanted, sums, upstream)
    [found_gradient] = torch.autograd.grad(found, sums, upstream)
    torch.testing.assert_close(wanted_gradient, found_gradient)
