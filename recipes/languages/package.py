"""A model's package, with its card and notice, and the table of all packages in the docs."""

from __future__ import annotations

import csv
import json
import re
import shutil
import textwrap
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from string import Template
from typing import Any

import hinshi
from recipes.languages.language import read_settings
from recipes.languages.results import Results

HERE = Path(__file__).parent
VERSION = "0.2.0"
OWN_TEACHERS = ("ja", "zh")  # The other languages share one.

# The columns of the docs' table, and of each card's.
HEADINGS = {
    "upos": "UPOS",
    "xpos": "XPOS",
    "feats": "features",
    "lemmas": "lemmas",
    "fast_upos": "fast: UPOS",
    "raw_words": "raw: words",
    "raw_sentences": "raw: sentences",
    "raw_upos": "raw: UPOS",
}
TABLE_IN_DOCS = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- end of results -->)", re.DOTALL)


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _scores(results: Results) -> list[str]:
    return [f"{results[name]:.2f}" if results.get(name) else "-" for name in HEADINGS]


def _credits(kind: str, is_wanted: Callable[[list[str]], bool]) -> str:
    """The rows of a file in credits/ whose list of languages `is_wanted`."""
    with (HERE / "credits" / f"{kind}.tsv").open(encoding="utf-8") as file:
        headings, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    wanted = [row[1:] for row in rows if is_wanted(row[0].split())]
    return markdown_table(headings[1:], wanted) if wanted else ""


def notice_parts(code: str) -> dict[str, str]:
    parts = {
        kind: _credits(kind, lambda codes: code in codes)
        for kind in ("treebanks", "dictionaries", "vectors", "text")
    }
    left_out = {code, *OWN_TEACHERS}
    return {
        **parts,
        "words": "\n".join(filter(None, [parts["dictionaries"], parts["vectors"]])),
        "other_treebanks": _credits("treebanks", left_out.isdisjoint),
        "other_dictionaries": _credits("dictionaries", left_out.isdisjoint),
    }


def _card_parts(card: dict[str, Any], model: Path, results: Results) -> dict[str, str]:
    [tokens] = hinshi.load(model).tag_text(card["example"])
    notes = list(card["notes"])
    if results["corrected_lemmas"] != results["lemmas"]:
        notes.append(
            "The lemma score is against the published test set. With the same corrections made "
            f"to it as to the training data, it is {results['corrected_lemmas']:.2f}."
        )
    return {
        "treebank": card["treebank"],
        "example": card["example"],
        "tagged": " ".join(f"{token.form}/{token.upos}" for token in tokens),
        "scores": markdown_table(list(HEADINGS.values()), [_scores(results)]),
        "notes": "".join(
            textwrap.fill(note, 105, initial_indent="- ", subsequent_indent="  ") + "\n"
            for note in notes
        ),
    }


def write_package(code: str, model: Path, results: Results, models: Path) -> None:
    """Fills in the files of templates/. A licence's text in the folder is shipped too."""
    settings = read_settings(code)
    folder = models / code
    module = folder / f"hinshi_{code}"
    module.mkdir(parents=True, exist_ok=True)
    licences = ["NOTICE.md", *sorted(path.name for path in folder.glob("*.txt"))]
    values = {
        "code": code,
        "name": settings["name"],
        "version": VERSION,
        "licences": json.dumps(licences),
        **_card_parts(settings["card"], model, results),
        **notice_parts(code),
    }
    files = {
        folder / "README.md": "README.md",
        folder / "NOTICE.md": settings["card"]["notice"],
        folder / "pyproject.toml": "pyproject.txt",
        module / "__init__.py": "__init__.txt",
    }
    for path, name in files.items():
        template = Template((HERE / "templates" / name).read_text(encoding="utf-8"))
        path.write_text(template.substitute(values), encoding="utf-8")
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    shutil.copyfile(model, module / "model.hinshi")


def results_table(models: Path) -> str:
    rows = []
    for path in sorted(models.glob("*/results.json")):
        code = path.parent.name
        results = json.loads(path.read_text())
        settings = read_settings(code)
        card = f"[{settings['name']}](../models/{code}/README.md)"
        size = f"{results['bytes'] / 1e6:.1f}"
        rows.append([f"`{code}`", card, settings["card"]["treebank"], size, *_scores(results)])
    return markdown_table(["name", "card", "UD treebank", "MB", *HEADINGS.values()], rows)


def update_docs(page: Path, models: Path) -> None:
    text = page.read_text(encoding="utf-8")
    page.write_text(TABLE_IN_DOCS.sub(lambda _: results_table(models), text), encoding="utf-8")
