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
from hinshi.training.settings.presets import PRESETS


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that `hinshi tune` has too."""
    add = parser.add_argument
    add("train", nargs="+", metavar="TRAIN", help="files of tagged sentences")
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add("--force", action="store_true", help="replace output files that exist")
    add("--dev", help="tagged sentences to choose by (default: a share of TRAIN)")
    add("--preset", choices=PRESETS, default="default", help="the kind of network")
    add("--settings", metavar="JSON", help="a file of changes to the preset, as tune writes")
    add("--vectors", action="append", default=[], metavar="FILE", help="word2vec or GloVe vectors")
    add("--text", action="append", default=[], metavar="FILE", help="unlabelled text")
    add("--silver", action="append", default=[], metavar="FILE", help="a teacher's probabilities")
    add("--dictionary", action="append", default=[], metavar="FILE", help="lemmas and their forms")
    add_format_arguments(parser, TAGGED_FORMATS)
    add("--seed", type=_seed, default=0, help="the same seed gives the same model (default: 0)")


def shared_options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = (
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
    return {name: getattr(arguments, name) for name in names}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument
    add("--hints", metavar="FILE", help="abbreviations and the like, for the tokeniser")
    add("--init", metavar="MODEL", help="a model to adapt: a name such as en, or a file")
    add("--checkpoint", metavar="FILE", help="saved after each epoch, and resumed if it exists")


def run(arguments: argparse.Namespace) -> None:
    if not (arguments.force or _resumes_own_draft(arguments)):
        check_replaceable(arguments.output)

    from hinshi.training import train

    train(
        arguments.train,
        arguments.output,
        hints=arguments.hints,
        init=arguments.init,
        checkpoint=arguments.checkpoint,
        **shared_options(arguments),
    )


def _resumes_own_draft(arguments: argparse.Namespace) -> bool:
    if not arguments.checkpoint:
        return False
    from hinshi.training.checkpoint import is_draft_of

    return is_draft_of(arguments.output, arguments.checkpoint)


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**32):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to {2**32 - 1}")
    return int(text)
