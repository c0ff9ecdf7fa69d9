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
from hinshi.formats import TAGGED_FORMATS, Sentence, read_tagged
from hinshi.io.files import STANDARD_STREAM, check_replaceable, writing
from hinshi.tokens import TAGSETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a tagged file; --from names its format")
    add_model_arguments(parser)
    add("--raw", action="store_true", help="start from the text; score words and sentences too")
    add("--predicted", metavar="FILE", help="score this tagged file in place of a model")
    add(
        "--train",
        metavar="FILE",
        action="append",
        help="with --predicted: that tagger's training data, which tells the unknown words",
    )
    add("--tagset", type=str.lower, choices=TAGSETS, help="report only this one")
    add("--per-tag", action="store_true", help="show precision and recall for each tag")
    add("--errors", metavar="N", type=_count, default=0, help="list the first N errors in context")
    add("--plot", metavar="IMAGE", help="draw the confusion matrix, as .png, .svg or .pdf")
    add("--force", action="store_true", help="replace IMAGE if it exists")
    add("--json", action="store_true", help="print every figure as JSON")
    add_format_arguments(parser, TAGGED_FORMATS)


def run(arguments: argparse.Namespace) -> None:
    if arguments.predicted and (arguments.model or arguments.raw or arguments.effort == "fast"):
        raise HinshiError(
            "--predicted scores a file as it is, so leave out --model, --effort and --raw"
        )
    if arguments.train and not arguments.predicted:
        raise HinshiError("--train goes with --predicted; a model knows its own training words")
    if arguments.plot:
        from hinshi.evaluation.plot import plot_confusions
        from hinshi.io.figures import image_format

        image_format(arguments.plot)
        if not arguments.force:
            check_replaceable(arguments.plot)

    gc.disable()  # A corpus is many lists and no cycles, which the collector would walk in vain.
    try:
        evaluation = _evaluate(arguments)
    finally:
        gc.enable()
    if tagset := arguments.tagset:
        if tagset not in evaluation.tagsets:
            raise HinshiError(f"the gold or the tagger has no {tagset} tags; leave out --tagset")
        evaluation.tagsets = {tagset: evaluation.tagsets[tagset]}
        evaluation.features = evaluation.features if tagset == "feats" else {}
    if arguments.plot:
        tagset, scores = next(iter(evaluation.tagsets.items()))
        plot_confusions(scores, arguments.plot, f"{tagset.upper()} confusions")
    if arguments.json:
        report = json.dumps(as_data(evaluation, arguments.errors), indent=2)
    else:
        report = as_text(evaluation, arguments.per_tag, arguments.errors)
    with writing(STANDARD_STREAM) as write:
        write(f"{report}\n".encode())


def _evaluate(arguments: argparse.Namespace) -> Evaluation:
    def read(path: str, format: str | None = None) -> list[Sentence]:
        return list(read_tagged(path, format, arguments.encoding))

    gold = read(arguments.gold, arguments.format)
    if not arguments.predicted:
        return evaluate(load_tagger(arguments), gold, raw=arguments.raw)
    known = {form for path in arguments.train or () for s in read(path) for form in s.forms}
    return compare(gold, read(arguments.predicted), knows=known.__contains__ if known else None)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)
