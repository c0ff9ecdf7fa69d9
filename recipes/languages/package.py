"""Write a model's package, with its card and notice, and the docs' table of all packages."""

from __future__ import annotations

import csv
import json
import re
import shutil
import textwrap
from collections.abc import Callable
from pathlib import Path
from string import Template
from typing import Any

import hinshi
from recipes.languages.language import read_settings
from recipes.languages.results import Results
from recipes.markdown import markdown_table

CREDITS_FOLDER = Path(__file__).parent / "credits"
TEMPLATES_FOLDER = Path(__file__).parent / "templates"
PACKAGE_VERSION = "0.2.0"
# The other languages share one teacher, so their notices credit each other's data.
LANGUAGES_WITH_OWN_TEACHER = ("ja", "zh")
CARD_LINE_WIDTH = 105

# Maps the keys of results.json to the headings of the score tables.
SCORE_HEADINGS = {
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


def write_package(code: str, model: Path, results: Results, models_folder: Path) -> None:
    """Write the package in `models_folder`/`code`, by filling in the templates.

    Any .txt file that is already in that folder is a licence's text, and is shipped too.
    """
    settings = read_settings(code)
    folder = models_folder / code
    module = folder / f"hinshi_{code}"
    module.mkdir(parents=True, exist_ok=True)

    licences = ["NOTICE.md", *sorted(path.name for path in folder.glob("*.txt"))]
    fields = {
        "code": code,
        "name": settings["name"],
        "version": PACKAGE_VERSION,
        "licences": json.dumps(licences),
        **_card_fields(settings["card"], model, results),
        **notice_fields(code),
    }
    template_names = {
        folder / "README.md": "README.md",
        folder / "NOTICE.md": settings["card"]["notice"],
        folder / "pyproject.toml": "pyproject.txt",
        module / "__init__.py": "__init__.txt",
    }
    for path, name in template_names.items():
        template = Template((TEMPLATES_FOLDER / name).read_text(encoding="utf-8"))
        path.write_text(template.substitute(fields), encoding="utf-8")
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    shutil.copyfile(model, module / "model.hinshi")


def update_docs(page: Path, models_folder: Path) -> None:
    """Replace the table of scores in `page` with one of the packages in `models_folder`."""
    table = _results_table(models_folder)
    text = page.read_text(encoding="utf-8")
    page.write_text(TABLE_IN_DOCS.sub(lambda _: table, text), encoding="utf-8")


def notice_fields(code: str) -> dict[str, str]:
    """Return the tables of credits that fill in a language's NOTICE.md."""

    def is_own_source(codes: list[str]) -> bool:
        return code in codes

    def is_teacher_source(codes: list[str]) -> bool:
        return {code, *LANGUAGES_WITH_OWN_TEACHER}.isdisjoint(codes)

    kinds = ("treebanks", "dictionaries", "vectors", "text")
    fields = {kind: _credits_table(kind, is_own_source) for kind in kinds}
    word_tables = [fields["dictionaries"], fields["vectors"]]
    fields["words"] = "\n".join(table for table in word_tables if table)
    fields["other_treebanks"] = _credits_table("treebanks", is_teacher_source)
    fields["other_dictionaries"] = _credits_table("dictionaries", is_teacher_source)
    return fields


def _credits_table(kind: str, is_wanted: Callable[[list[str]], bool]) -> str:
    """Format some rows of a credits file. Its first column lists each source's languages."""
    with (CREDITS_FOLDER / f"{kind}.tsv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    wanted = [cells for codes, *cells in rows if is_wanted(codes.split())]
    return markdown_table(header[1:], wanted) if wanted else ""


def _card_fields(card: dict[str, Any], model: Path, results: Results) -> dict[str, str]:
    """Return the values that fill in a language's README.md."""
    [tokens] = hinshi.load(model).tag_text(card["example"])
    notes = list(card["notes"])
    if results["corrected_lemmas"] != results["lemmas"]:
        notes.append(
            "The lemma score is against the published test set. With the same corrections made "
            f"to it as to the training data, it is {results['corrected_lemmas']:.2f}."
        )
    bullets = [
        textwrap.fill(note, CARD_LINE_WIDTH, initial_indent="- ", subsequent_indent="  ")
        for note in notes
    ]
    return {
        "treebank": card["treebank"],
        "example": card["example"],
        "tagged": " ".join(f"{token.form}/{token.upos}" for token in tokens),
        "scores": markdown_table(list(SCORE_HEADINGS.values()), [_score_cells(results)]),
        "notes": "".join(f"{bullet}\n" for bullet in bullets),
    }


def _results_table(models_folder: Path) -> str:
    rows = []
    for path in sorted(models_folder.glob("*/results.json")):
        code = path.parent.name
        results = json.loads(path.read_text())
        settings = read_settings(code)
        card_link = f"[{settings['name']}](../models/{code}/README.md)"
        treebank = settings["card"]["treebank"]
        megabytes = f"{results['bytes'] / 1e6:.1f}"
        rows.append([f"`{code}`", card_link, treebank, megabytes, *_score_cells(results)])
    return markdown_table(["name", "card", "UD treebank", "MB", *SCORE_HEADINGS.values()], rows)


def _score_cells(results: Results) -> list[str]:
    return [f"{results[name]:.2f}" if results.get(name) else "-" for name in SCORE_HEADINGS]
