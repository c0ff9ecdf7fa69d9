"""The options that several commands have: the model, and how files are read."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from hinshi.io.files import FilePath
from hinshi.tagger import EFFORTS, Tagger, load

MODEL_HELP = "an installed model's name, such as de, or a model file (default: en)"


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="M", help=MODEL_HELP)
    parser.add_argument(
        "--effort",
        type=str.lower,
        choices=EFFORTS,
        default=EFFORTS[0],
        help="fast skips the model's last stage (default: accurate)",
    )


def add_format_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add = parser.add_argument
    add(
        "--from",
        dest="format",
        metavar="F",
        type=str.lower,
        choices=formats,
        help=f"{', '.join(formats)} (default: by each file's extension or content)",
    )
    add("--encoding", metavar="E", help="of input that has no byte order mark (default: utf-8)")


def load_tagger(arguments: argparse.Namespace, lexicon: FilePath | None = None) -> Tagger:
    return load(arguments.model, effort=arguments.effort, lexicon=lexicon)
