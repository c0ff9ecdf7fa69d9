"""Train a model on tagged sentences: CoNLL-U, word/TAG, vertical or Penn Treebank files.

hinshi train data.conllu -o my.hinshi
hinshi train mine.conllu --init english -o adapted.hinshi
"""

from __future__ import annotations

import argparse
from typing import Any

from hinshi.cli.options import add_format_arguments
from hinshi.formats import TAGGED_FORMATS
from hinshi.io.files import check_replaceable

# The keys of `hinshi.training.PRESETS`. Importing those would make `--help` need PyTorch.
PRESET_NAMES = ("default", "distilled", "paper-deep", "paper-shallow")
MAX_SEED = 2**32 - 1
# The options that `hinshi train` and `hinshi tune` pass on to their functions by name.
SHARED_OPTIONS = (
    "dev",
    "preset",
    "settings",
    "vectors",
    "text",
    "silver",
    "dictionary",
    "format",
    "encoding",
    "seed",
    "force",
)
REPEATABLE_FILE_OPTIONS = {
    "--vectors": "word vectors in word2vec or GloVe format",
    "--text": "unlabelled text",
    "--silver": "text that a teacher model has labelled",
    "--dictionary": "lemmas and their forms",
}


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `hinshi train` and `hinshi tune` have in common."""
    parser.add_argument("train", nargs="+", metavar="TRAIN", help="files of tagged sentences")
    parser.add_argument(
        "-o", "--output", required=True, metavar="MODEL", help="the model file to write"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace output files even if they have content"
    )
    parser.add_argument(
        "--dev",
        metavar="FILE",
        help="tagged sentences to choose the best epoch on (default: 5%% of TRAIN)",
    )
    parser.add_argument(
        "--preset", choices=PRESET_NAMES, default="default", help="the kind of network"
    )
    parser.add_argument("--settings", metavar="JSON", help="a JSON file of changes to the preset")
    for option, description in REPEATABLE_FILE_OPTIONS.items():
        parser.add_argument(
            option,
            action="append",
            default=[],
            metavar="FILE",
            help=f"{description}; may be repeated",
        )
    add_format_arguments(parser, TAGGED_FORMATS)
    parser.add_argument(
        "--seed",
        type=_parse_seed,
        default=0,
        help="the same seed gives the same model (default: 0)",
    )


def shared_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in SHARED_OPTIONS}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    parser.add_argument(
        "--hints", metavar="FILE", help="abbreviations and similar tokens, for the tokenizer"
    )
    parser.add_argument(
        "--init", metavar="MODEL", help="a model to adapt: a name such as en, or a file"
    )
    parser.add_argument(
        "--checkpoint",
        metavar="FILE",
        help="save the run here after each epoch, and resume it if the file exists",
    )


def run(arguments: argparse.Namespace) -> None:
    if not arguments.force and not _resumes_own_draft(arguments):
        check_replaceable(arguments.output)

    from hinshi.training import train  # This imports PyTorch, which is slow.

    train(
        arguments.train,
        arguments.output,
        hints=arguments.hints,
        init=arguments.init,
        checkpoint=arguments.checkpoint,
        **shared_options(arguments),
    )


def _resumes_own_draft(arguments: argparse.Namespace) -> bool:
    """Return whether the output is the unfinished model of the run that is being resumed."""
    if not arguments.checkpoint:
        return False
    from hinshi.training.checkpoint import is_draft_of

    return is_draft_of(arguments.output, arguments.checkpoint)


def _parse_seed(text: str) -> int:
    if not text.isdecimal() or int(text) > MAX_SEED:
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to {MAX_SEED}")
    return int(text)
