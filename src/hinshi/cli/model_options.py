"""The options that choose a model, for every command that tags."""

from __future__ import annotations

import argparse

from hinshi.files import FilePath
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


def load_tagger(arguments: argparse.Namespace, lexicon: FilePath | None = None) -> Tagger:
    return load(arguments.model, effort=arguments.effort, lexicon=lexicon)
