"""The command line of `python -m benchmarks`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

# Each section is the module of that name in sections/.
DEFAULT_SECTIONS = (
    "accuracy",
    "raw-text",
    "speed",
    "latency",
    "kernels",
    "interfaces",
    "command",
    "formats",
    "phrases",
    "nltk",
    "footprint",
    "scaling",
    "lexicon",
)
# These are slow or need more data, so they run only when they are named.
OTHER_SECTIONS = (
    "packages",
    "package-accuracy",
    "everyday",
    "language-check",
    "lemmas",
    "treebanks",
    "training",
    "spark",
)
DEFAULT_TREEBANKS = ("fr_sequoia", "af_afribooms", "vi_vtb", "ja_gsd")
TRAINABLE_TAGGERS = ("hinshi", "crfsuite", "udpipe")


def parse_options(argv: Sequence[str] | None) -> argparse.Namespace:
    """Parse and check the arguments, so that a mistake shows before anything is measured."""
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description="Measure hinshi beside its peers."
    )
    _add_general_options(parser)
    _add_output_options(parser)
    _add_tagger_options(parser)
    _add_section_options(parser)
    options = parser.parse_args(argv)

    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    if options.tokens < 1000 or options.rounds < 1:
        parser.error("--tokens must be at least 1000, and --rounds at least 1")
    for page in options.update:
        if not page.is_file():
            parser.error(f"{page}: no such file")
    if options.chart:
        if options.chart.suffix not in (".svg", ".png"):
            parser.error("the chart's name must end in .svg or .png")
        options.sections = [*options.sections, "accuracy", "speed"]
    options.sections = list(dict.fromkeys(options.sections))
    options.json = options.json or options.work / "results.json"
    return options


def _add_general_options(parser: argparse.ArgumentParser) -> None:
    sections = DEFAULT_SECTIONS + OTHER_SECTIONS
    parser.add_argument("data", type=Path, help="the folder with treebanks/, unseen/, languages/")
    parser.add_argument(
        "--sections",
        nargs="+",
        choices=sections,
        default=DEFAULT_SECTIONS,
        metavar="NAME",
        help=f"default: {' '.join(DEFAULT_SECTIONS)}; others: {' '.join(OTHER_SECTIONS)}",
    )
    parser.add_argument(
        "--work", type=Path, default=Path("work/benchmarks"), help="a folder for trained models"
    )
    parser.add_argument("--tokens", type=int, default=1_000_000, help="the size of English inputs")
    parser.add_argument("--rounds", type=int, default=3, help="how often each time is measured")


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", type=Path, help="default: results.json in the work folder")
    group.add_argument("--chart", type=Path, help="plot accuracy against speed, as .svg or .png")
    group.add_argument(
        "--update",
        type=Path,
        nargs="+",
        default=[],
        metavar="PAGE",
        help="write the tables between their markers in these Markdown files",
    )


def _add_tagger_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("taggers")
    group.add_argument("--model", type=Path, help="an English model in place of the bundled one")
    group.add_argument("--baseline", type=Path, help="a folder with another build of hinshi")
    group.add_argument("--nltk-data", type=Path, help="the nltk_data folder; adds NLTK, fastnltk")
    group.add_argument(
        "--spacy-model",
        type=Path,
        nargs="+",
        default=[],
        metavar="FOLDER",
        help="folders with spaCy pipelines; adds spaCy for their languages",
    )


def _add_section_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("packages, package-accuracy, everyday and language-check")
    group.add_argument("--languages", nargs="+", metavar="CODE[=FILE]", help="default: all")
    group.add_argument("--part", choices=("dev", "test"), default="test", help="the set to score")

    group = parser.add_argument_group("treebanks")
    group.add_argument("--treebanks", nargs="+", default=DEFAULT_TREEBANKS, metavar="NAME")
    group.add_argument("--taggers", nargs="+", choices=TRAINABLE_TAGGERS, default=TRAINABLE_TAGGERS)
    group.add_argument(
        "--reuse-models", action="store_true", help="keep hinshi's models from an earlier run"
    )

    group = parser.add_argument_group("lemmas")
    group.add_argument("--dictionary", type=Path, help="the output of recipes.english.dictionary")
    group.add_argument("--silver", type=Path, nargs="+", default=[], help="model-labelled text")
    group.add_argument("--vectors", type=Path, help="word vectors; only their words are used")
