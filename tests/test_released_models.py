"""Models that were saved by a release open for ever, with the results that they gave then."""

import json
from pathlib import Path

import pytest

import hinshi
from hinshi.formats import Sentence

FROZEN = Path(__file__).parent / "data"
NAMES = [f"format-1/{name}" for name in ("default", "paper-deep", "distilled", "adapted")]
NAMES += [f"format-2/{name}" for name in ("default", "distilled", "adapted", "unspaced")]


def recorded(name):
    """Return a text, and its sentences as the release tagged them."""
    text, *sentences = map(json.loads, (FROZEN / f"{name}.jsonl").read_bytes().splitlines())
    return text, [[hinshi.Token(*fields) for fields in sentence] for sentence in sentences]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("saved_again", [False, True])
def test_tokens_tags_features_lemmas_and_confidences_are_the_same(name, saved_again, tmp_path):
    tagger = hinshi.load(FROZEN / f"{name}.hinshi")
    if saved_again:
        tagger.model.write(tmp_path / "again.hinshi")
        tagger = hinshi.load(tmp_path / "again.hinshi")
    text, sentences = recorded(name)
    first = sentences[0][0]
    assert tagger.tagsets == tuple(
        name for name in ("upos", "xpos", "feats") if getattr(first, name)
    )
    # Only a confidence's last bits may differ, with the C library's exp.
    assert tagger.tag_text(text) == [
        [token._replace(confidence=pytest.approx(token.confidence, abs=1e-6)) for token in sentence]
        for sentence in sentences
    ]
    forms = [[token.form for token in sentence] for sentence in sentences]
    for tagset in tagger.tagsets:
        tags = [[getattr(token, tagset) for token in sentence] for sentence in sentences]
        assert tagger.tag_batch(forms, tagset) == tags


@pytest.mark.parametrize("name", [name for name in NAMES if "unspaced" not in name])
def test_they_can_be_adapted(name):
    from hinshi.training import train

    text, sentences = recorded(name)
    examples = [
        Sentence(
            forms=[token.form for token in sentence],
            upos=[token.upos for token in sentence],
            xpos=[token.xpos for token in sentence],
        )
        for sentence in sentences
    ]
    new = Sentence(["The", "zorb", "sleeps"], ["DET", "PROPN", "VERB"], ["DT", "NNP", "VBZ"])
    assert hinshi.load(FROZEN / f"{name}.hinshi").tag(new.forms) != new.upos
    adapted = train(examples + [new] * 30, init=FROZEN / f"{name}.hinshi", report=None)
    assert adapted.tag(new.forms) == new.upos
    old = [token for sentence in sentences for token in sentence]
    now = [token for sentence in adapted.tag_text(text) for token in sentence]
    assert [token.form for token in now] == [token.form for token in old]
    assert sum(a.upos == b.upos for a, b in zip(old, now, strict=True)) > 0.9 * len(old)
