"""What the bundled model owes to its recipe's rewrites and corrected labels."""

import pytest


def token(tagger, text, form):
    return next(t for sentence in tagger.tag_text(text) for t in sentence if t.form == form)


@pytest.mark.parametrize(
    ("text", "form", "xpos"),
    [
        ("Council cuts jobs as revenue falls", "cuts", "VBZ"),
        ("Council cuts jobs as revenue falls", "falls", "VBZ"),
        ("Storm forces airport closure", "forces", "VBZ"),
        ("Blood test results", "results", "NNS"),
        ("The lake freezes at -3 in winter.", "-", "SYM"),
        ("She ran a 3-mile race.", "-", "HYPH"),
    ],
)
def test_tags(tagger, text, form, xpos):
    assert token(tagger, text, form).xpos == xpos


@pytest.mark.parametrize(
    ("text", "person"),
    [("I was wondering why.", 1), ("Then I really was late.", 1), ("She was wondering why.", 3)],
)
def test_was_agrees_with_its_subject(tagger, text, person):
    assert f"Person={person}" in token(tagger, text, "was").feats
