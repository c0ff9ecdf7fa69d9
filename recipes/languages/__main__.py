"""Build the language packages. Run the same command again to resume."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from recipes.languages.build import LanguageBuild
from recipes.languages.language import Language, all_codes, read_settings
from recipes.languages.package import update_docs, write_package
from recipes.languages.portuguese import PortugueseBuild
from recipes.languages.results import reasons_not_to_ship
from recipes.languages.unspaced.chinese import ChineseBuild
from recipes.languages.unspaced.japanese import JapaneseBuild

ROOT = Path(__file__).parents[2]
SPECIAL_BUILDS = {"ja": JapaneseBuild, "pt": PortugueseBuild, "zh": ChineseBuild}


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m recipes.languages", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with languages/CODE/")
    parser.add_argument(
        "codes", nargs="*", default=all_codes(), metavar="CODE", help="default: all languages"
    )
    parser.add_argument(
        "--spacy-models", type=Path, required=True, help="the folder with spaCy's pipelines"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("work/languages"), help="a folder for each step's result"
    )
    parser.add_argument(
        "--checkout", type=Path, default=ROOT, help="the folder whose models/ and docs/ to update"
    )
    return parser.parse_intermixed_args(argv)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    models_folder = arguments.checkout / "models"
    failures = []
    for code in arguments.codes:
        language = Language(
            code,
            read_settings(code),
            data=arguments.data / "languages" / code,
            work=arguments.work / code,
        )
        build_class = SPECIAL_BUILDS.get(code, LanguageBuild)
        build = build_class(language, arguments.spacy_models)
        results = build.results()
        print(code, results)

        reasons = reasons_not_to_ship(results, language.settings)
        if reasons:
            failures += [f"{code} is not packaged: {reason}" for reason in reasons]
        else:
            write_package(code, build.model(), results, models_folder)

    update_docs(arguments.checkout / "docs" / "languages.md", models_folder)
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
