"""Build the language packages. Run the same command again to resume."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from recipes.languages.build import Build
from recipes.languages.language import Language, all_codes, read_settings
from recipes.languages.package import update_docs, write_package
from recipes.languages.portuguese import PortugueseBuild
from recipes.languages.results import shortfalls
from recipes.languages.unspaced.chinese import ChineseBuild
from recipes.languages.unspaced.japanese import JapaneseBuild

ROOT = Path(__file__).parents[2]
BUILDS = {"ja": JapaneseBuild, "pt": PortugueseBuild, "zh": ChineseBuild}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m recipes.languages", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with languages/CODE/")
    add("codes", nargs="*", default=all_codes(), metavar="CODE", help="default: all")
    add("--spacy-models", type=Path, required=True, help="a folder of them, for their vectors")
    add("--work", type=Path, default=Path("work/languages"), help="for each step's results")
    add("--checkout", type=Path, default=ROOT, help="where models/ and docs/ are updated")
    options = parser.parse_intermixed_args(argv)

    models = options.checkout / "models"
    failures = []
    for code in options.codes:
        data = options.data / "languages" / code
        language = Language(code, read_settings(code), data, options.work / code)
        build = BUILDS.get(code, Build)(language, options.spacy_models)
        results = build.results()
        print(code, results)
        if missed := shortfalls(results, language.settings):
            failures += [f"{code} is not packaged: {reason}" for reason in missed]
        else:
            write_package(code, build.model(), results, models)
    update_docs(options.checkout / "docs" / "languages.md", models)
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
