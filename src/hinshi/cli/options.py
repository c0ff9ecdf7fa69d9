"""The options that several commands share: the model, and the format of the input."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from hinshi.io.files import FilePath
from hinshi.tagger import EFFORTS, Tagger, load

MODEL_HELP = "the name of an installed model, such as de, or a model file (default: en)"


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument(
        "--effort",
        type=str.lower,
        choices=EFFORTS,
        default="accurate",
        help="fast skips the model's last stage, at some cost in accuracy (default: accurate)",
    )


def add_format_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument(
        "--from",
        dest="format",
        metavar="FORMAT",
        type=str.lower,
        choices=formats,
        help=f"the input format: {', '.join(formats)} (default: detected for each file)",
    )
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="the encoding of input that has no byte order mark (default: utf-8)",
    )


def load_tagger(arguments: argparse.Namespace, lexicon: FilePath | None = None) -> Tagger:
    """Load the tagger that the options of `add_model_arguments` ask for."""
    return load(arguments.model, effort=arguments.effort, lexicon=lexicon)
