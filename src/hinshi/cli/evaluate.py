"""Score a model, or another tagger's output, against gold tags.

examples:
  hinshi evaluate dev.conllu
  hinshi evaluate dev.conllu --raw --model my.hinshi
  hinshi evaluate dev.conllu --tagset xpos --per-tag --errors 20 --plot confusions.png
  hinshi evaluate dev.conllu --predicted other-tagger.conllu --train train.conllu
"""

from __future__ import annotations

import argparse
import gc
import json

from hinshi.cli.options import add_format_arguments, add_model_arguments, load_tagger
from hinshi.errors import HinshiError
from hinshi.evaluation import Evaluation, compare, evaluate
from hinshi.evaluation.report import as_data, as_text
from hinshi.formats import TAGGED_FORMATS, read_tagged
from hinshi.io.files import STANDARD_STREAM, check_replaceable, writing
from hinshi.tokens import TAGSETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file with the correct tags")
    add_format_arguments(parser, TAGGED_FORMATS)
    add_model_arguments(parser)
    parser.add_argument(
        "--raw",
        action="store_true",
        help="start from the raw text, and score tokenization and sentence splitting too",
    )
    parser.add_argument(
        "--predicted", metavar="FILE", help="score the tags in this file instead of a model"
    )
    parser.add_argument(
        "--train",
        metavar="FILE",
        action="append",
        default=[],
        help="with --predicted: the other tagger's training data, to identify unknown words",
    )
    parser.add_argument(
        "--tagset", type=str.lower, choices=TAGSETS, help="report only this tag set"
    )
    parser.add_argument(
        "--per-tag", action="store_true", help="show precision and recall for each tag"
    )
    parser.add_argument(
        "--errors",
        metavar="N",
        type=_whole_number,
        default=0,
        help="list the first N errors in context",
    )
    parser.add_argument(
        "--plot", metavar="IMAGE", help="draw the confusion matrix, as .png, .svg or .pdf"
    )
    parser.add_argument("--force", action="store_true", help="replace IMAGE even if it has content")
    parser.add_argument("--json", action="store_true", help="print all the scores as JSON")


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def run(arguments: argparse.Namespace) -> None:
    _check_arguments(arguments)
    gc.disable()  # A corpus has many lists but no cycles, so collections only waste time.
    try:
        evaluation = _evaluate(arguments)
    finally:
        gc.enable()
    if arguments.tagset:
        _keep_only_tagset(evaluation, arguments.tagset)
    if arguments.plot:
        _plot(evaluation, arguments.plot)
    if arguments.json:
        report = json.dumps(as_data(evaluation, arguments.errors), indent=2)
    else:
        report = as_text(evaluation, arguments.per_tag, arguments.errors)
    with writing(STANDARD_STREAM) as write:
        write(f"{report}\n".encode())


def _check_arguments(arguments: argparse.Namespace) -> None:
    """Reject conflicting options, and a plot that could not be saved, before any work is done."""
    if arguments.predicted and (arguments.model or arguments.raw or arguments.effort == "fast"):
        raise HinshiError(
            "--predicted scores a file as it is, so leave out --model, --effort and --raw"
        )
    if arguments.train and not arguments.predicted:
        raise HinshiError("--train goes with --predicted; a model knows its own training words")
    if arguments.plot:
        from hinshi.io.figures import image_format

        image_format(arguments.plot)  # This raises an error for an unsupported extension.
        if not arguments.force:
            check_replaceable(arguments.plot)


def _evaluate(arguments: argparse.Namespace) -> Evaluation:
    encoding = arguments.encoding
    gold = list(read_tagged(arguments.gold, arguments.format, encoding))
    if not arguments.predicted:
        return evaluate(load_tagger(arguments), gold, raw=arguments.raw)

    known_words: set[str] = set()
    for path in arguments.train:
        for sentence in read_tagged(path, encoding=encoding):
            known_words.update(sentence.forms)
    predicted = list(read_tagged(arguments.predicted, encoding=encoding))
    return compare(gold, predicted, knows=known_words.__contains__ if known_words else None)


def _keep_only_tagset(evaluation: Evaluation, tagset: str) -> None:
    if tagset not in evaluation.tagsets:
        raise HinshiError(f"the gold or the tagger has no {tagset} tags; leave out --tagset")
    evaluation.tagsets = {tagset: evaluation.tagsets[tagset]}
    if tagset != "feats":
        evaluation.features = {}


def _plot(evaluation: Evaluation, path: str) -> None:
    """Draw the confusion matrix of the first tag set."""
    from hinshi.evaluation.plot import plot_confusions

    tagset, scores = next(iter(evaluation.tagsets.items()))
    plot_confusions(scores, path, f"{tagset.upper()} confusions")
