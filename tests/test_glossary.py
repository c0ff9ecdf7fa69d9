"""The meanings of tags, and their copy in docs/tags.md."""

from pathlib import Path

import pytest

import hinshi
from hinshi.glossary import FEATURES, STTS, UPOS, XPOS

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("tag", "meaning"),
    [
        ("VBN", "verb, past participle (taken)"),
        ("VVPP", "verb, past participle (gegangen)"),
        ("PROPN", "proper noun (Mary, London)"),
        ("Case=Acc,Nom|Own=Yes", "case: accusative or nominative; Own=Yes"),
        ("Polarity", "polarity: Pos (affirmative), Neg (negative)"),
    ],
)
def test_explain(tag, meaning):
    assert hinshi.explain(tag) == meaning


@pytest.mark.parametrize("tag", ["NUON", "Tense=Soon", ""])
def test_explain_rejects_what_it_does_not_know(tag):
    with pytest.raises(hinshi.HinshiError, match="not a universal tag"):
        hinshi.explain(tag)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("models/*/*/model.hinshi")), ids=lambda path: path.parent.name
)
def test_every_feature_of_a_language_package_is_explained(path):
    for bundle in hinshi.load(path).tags("feats"):
        assert "=" not in hinshi.explain(bundle)


def table_under(heading):
    """Return the rows of the first table under a heading of docs/tags.md."""
    page = (ROOT / "docs" / "tags.md").read_text("utf-8")
    _, _, section = page.partition(f"# {heading}\n")
    _, _, after_header = section.partition("---|\n")
    table, _, _ = after_header.partition("\n\n")
    return table.splitlines()


@pytest.mark.parametrize(("heading", "tags"), [("UPOS", UPOS), ("English", XPOS), ("German", STTS)])
def test_the_docs_list_the_glossarys_tags(heading, tags):
    def as_code(tag):
        return f"``` {tag} ```" if "`" in tag else f"`{tag}`"

    assert table_under(heading) == [f"| {as_code(tag)} | {text} |" for tag, text in tags.items()]


def test_the_docs_list_the_glossarys_features():
    rows = []
    for name, (meaning, values) in FEATURES.items():
        listed = ", ".join(f"`{value}` {text}" for value, text in values.items())
        rows.append(f"| `{name}` | {meaning} | {listed.replace('`Yes` yes', '`Yes`')} |")
    assert table_under("Features") == rows
