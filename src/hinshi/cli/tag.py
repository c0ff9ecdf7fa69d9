"""Tag text, documents, tables or a corpus.

examples:
  echo "Dogs don't bark." | hinshi tag
  hinshi tag book.txt -o book.conllu
  hinshi tag corpus/ -o tagged/ --to vertical
  hinshi tag posts.csv --field body -o tokens.csv
  hinshi tag --from tokens --to inline --tagset xpos sentences.txt
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from hinshi.cli.input_options import add_input_arguments, print_notes, reading_of
from hinshi.cli.language_check import LanguageCheck
from hinshi.cli.options import load_tagger
from hinshi.errors import HinshiError
from hinshi.io.files import STANDARD_STREAM, Progress, writing
from hinshi.streaming import run as streaming
from hinshi.streaming.inputs import Input, list_inputs
from hinshi.streaming.options import TARGET_FORMATS, Notes, Reading, Writing
from hinshi.streaming.outputs import check_output, is_folder, mirrored, target_format
from hinshi.streaming.readers import Reader
from hinshi.streaming.writers import writer_for
from hinshi.streaming.writers.base import Write
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        metavar="OUT",
        default=STANDARD_STREAM,
        help="a file, or FOLDER/ for a file for each input (default: standard output)",
    )
    add(
        "--to",
        dest="target_format",
        metavar="F",
        type=str.lower,
        choices=TARGET_FORMATS,
        help=f"{', '.join(TARGET_FORMATS)} (default: by the output's extension, or conllu)",
    )
    add_input_arguments(parser)
    add("--tagset", type=str.lower, choices=TAGSETS, help="the tag of inline and vertical output")
    add("--into", metavar="NAME", help="the field added to jsonl or parquet (default: tokens)")
    add("--force", action="store_true", help="replace output files that exist")


def run(arguments: argparse.Namespace) -> None:
    reading = reading_of(arguments)
    to_terminal = arguments.output == STANDARD_STREAM and sys.stdout.isatty()
    if to_terminal and arguments.target_format == "parquet":
        raise HinshiError("Parquet is not for a terminal; name a file with -o")
    tagger = load_tagger(arguments, arguments.lexicon)
    tagger.tags(arguments.tagset)  # Refuses a tag set that the model lacks.
    notes = Notes()
    try:
        inputs = list_inputs(arguments.files, reading, notes, arguments.output)
        is_typed = any(input.file.is_typed for input in inputs)
        if is_typed:
            print("Type lines to tag; Ctrl-D ends (Ctrl-Z on Windows).", file=sys.stderr)
        if to_terminal and not arguments.target_format:
            _show(tagger, inputs, reading, notes)
            return
        with _progress(inputs, sys.stderr.isatty() and not (is_typed or to_terminal)) as progress:
            _write(tagger, inputs, arguments, reading, notes, progress)
    finally:
        print_notes(notes)


def _show(tagger: Tagger, inputs: Sequence[Input], reading: Reading, notes: Notes) -> None:
    from hinshi.display.terminal import token_table, wants_color
    from hinshi.streaming.writers.tokens import TokenWriter

    def open_terminal() -> nullcontext[Write]:
        # A Windows console takes text, in whatever code page it has.
        return nullcontext(lambda data: print(data.decode(), end="", flush=True))

    writer = TokenWriter(
        tagger, reading, lambda batch: [token_table(batch.sentences, wants_color())]
    )
    reader = Reader(tagger, reading, notes)
    streaming.run(reader, writer, [(inputs, open_terminal)], LanguageCheck(tagger))


def _write(
    tagger: Tagger,
    inputs: Sequence[Input],
    arguments: argparse.Namespace,
    reading: Reading,
    notes: Notes,
    progress: Progress,
) -> None:
    output: str = arguments.output
    has_folder = any(input.folder or input.parts for input in inputs)
    is_new_name = output != STANDARD_STREAM and not (Path(output).suffix or Path(output).exists())
    plan: list[tuple[Sequence[Input], streaming.OpenOutput]] = []
    if is_folder(output) or (has_folder and is_new_name):
        format = arguments.target_format or "conllu"
        for input, path in mirrored(inputs, Path(output), format):
            check_output(path, inputs, arguments.force)
            plan.append(([input], partial(_writing_in_tree, path)))
    else:
        format = arguments.target_format or target_format(output)
        check_output(output, inputs, arguments.force)
        plan.append((inputs, partial(writing, output)))

    into = arguments.into or ("tagged" if (reading.field or "").lower() == "tokens" else "tokens")
    names_files = len(inputs) > 1 or inputs[0].folder is not None
    options = Writing(format, arguments.tagset or tagger.tagsets[0], into, names_files)
    reading = reading._replace(keeps_elements=format == "vertical")
    reader = Reader(tagger, reading, notes, progress)
    streaming.run(reader, writer_for(tagger, reading, options, notes), plan, LanguageCheck(tagger))


def _writing_in_tree(path: Path) -> AbstractContextManager[Write]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return writing(path)


@contextmanager
def _progress(inputs: Sequence[Input], shown: bool) -> Iterator[Progress]:
    if not shown:
        yield None
        return
    from tqdm import tqdm

    size = sum(file.stat().st_size for input in inputs for file in input.paths)
    total = size if all(input.paths for input in inputs) else None
    with tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
