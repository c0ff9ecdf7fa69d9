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
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from hinshi.cli.input_options import add_input_arguments, get_read_options, printing_notes
from hinshi.cli.language_check import LanguageCheck
from hinshi.cli.options import load_tagger
from hinshi.display.terminal import token_table, wants_color
from hinshi.errors import HinshiError
from hinshi.io.byte_stream import Progress
from hinshi.io.files import STANDARD_STREAM, writing
from hinshi.streaming.inputs import Input, list_inputs
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import TARGET_FORMATS, ReadOptions, WriteOptions
from hinshi.streaming.outputs import (
    DEFAULT_FORMAT,
    check_output,
    is_output_folder,
    mirror_inputs,
    output_format,
)
from hinshi.streaming.readers import InputReader
from hinshi.streaming.run import Destination, tag_inputs
from hinshi.streaming.writers import make_writer
from hinshi.streaming.writers.base import Write
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS

if TYPE_CHECKING:
    from hinshi.streaming.writers.tokens import TokenBatch

PROGRESS_DELAY_SECONDS = 0.5  # A shorter run shows no progress bar.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        default=STANDARD_STREAM,
        help="the output file, or FOLDER/ to write one for each input (default: standard output)",
    )
    parser.add_argument(
        "--to",
        dest="target_format",
        metavar="FORMAT",
        type=str.lower,
        choices=TARGET_FORMATS,
        help=f"the output format: {', '.join(TARGET_FORMATS)} "
        "(default: from the extension of OUT, or conllu)",
    )
    add_input_arguments(parser)
    parser.add_argument(
        "--tagset",
        type=str.lower,
        choices=TAGSETS,
        help="the tag to write in inline and vertical output (default: upos)",
    )
    parser.add_argument(
        "--into",
        metavar="NAME",
        help="the field for the tokens in jsonl and parquet output (default: tokens)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace output files even if they have content"
    )


def run(arguments: argparse.Namespace) -> None:
    read_options = get_read_options(arguments)
    to_terminal = arguments.output == STANDARD_STREAM and sys.stdout.isatty()
    if to_terminal and arguments.target_format == "parquet":
        raise HinshiError("Parquet cannot be shown on a terminal; name a file with -o")
    tagger = load_tagger(arguments, arguments.lexicon)
    tagger.tags(arguments.tagset)  # This raises an error if the model lacks the tag set.

    with printing_notes() as notes:
        inputs = list_inputs(arguments.files, read_options, notes, arguments.output)
        from_terminal = any(input.file.is_terminal for input in inputs)
        if from_terminal:
            print("Type lines to tag; Ctrl-D ends (Ctrl-Z on Windows).", file=sys.stderr)
        if to_terminal and not arguments.target_format:
            _print_tables(tagger, inputs, read_options, notes)
            return

        format, destinations = _plan_outputs(arguments, inputs)
        read_options = read_options._replace(keep_elements=format == "vertical")
        write_options = WriteOptions(
            format=format,
            tagset=arguments.tagset or tagger.tagsets[0],
            into=arguments.into or _default_tokens_field(read_options.field),
            name_files=len(inputs) > 1 or inputs[0].folder is not None,
        )
        writer = make_writer(tagger, read_options, write_options, notes)
        shows_progress = sys.stderr.isatty() and not (from_terminal or to_terminal)
        progress_bar = _progress_bar(inputs) if shows_progress else nullcontext()
        with progress_bar as progress:
            reader = InputReader(tagger, read_options, notes, progress)
            tag_inputs(reader, writer, destinations, LanguageCheck(tagger).inspect)


def _plan_outputs(
    arguments: argparse.Namespace, inputs: Sequence[Input]
) -> tuple[str, list[Destination]]:
    """Return the output format and the destinations, after checking that all can be written."""
    output: str = arguments.output
    if not is_output_folder(output, inputs):
        format = arguments.target_format or output_format(output)
        check_output(output, inputs, arguments.force)
        return format, [Destination(inputs, partial(writing, output))]

    format = arguments.target_format or DEFAULT_FORMAT
    destinations = []
    for input, path in mirror_inputs(inputs, Path(output), format).items():
        check_output(path, inputs, arguments.force)
        destinations.append(Destination([input], partial(_open_in_folder, path)))
    return format, destinations


def _open_in_folder(path: Path) -> AbstractContextManager[Write]:
    path.parent.mkdir(parents=True, exist_ok=True)
    return writing(path)


def _default_tokens_field(tagged_field: str | None) -> str:
    """Return "tokens", unless that is the name of the field that is being tagged."""
    if tagged_field and tagged_field.lower() == "tokens":
        return "tagged"
    return "tokens"


@contextmanager
def _progress_bar(inputs: Sequence[Input]) -> Iterator[Progress]:
    from tqdm import tqdm

    total = None  # The size of a pipe is unknown.
    if all(input.paths for input in inputs):
        total = sum(path.stat().st_size for input in inputs for path in input.paths)
    with tqdm(
        total=total, unit="B", unit_scale=True, delay=PROGRESS_DELAY_SECONDS, leave=False
    ) as bar:
        yield bar.update


class _TableReport:
    """Shows each batch of sentences as a table for people to read."""

    def add(self, batch: TokenBatch) -> Iterable[str]:
        return [token_table(batch.sentences, color=wants_color())]

    def finish(self) -> Iterable[str]:
        return ()


def _print_tables(
    tagger: Tagger, inputs: Sequence[Input], read_options: ReadOptions, notes: Notes
) -> None:
    from hinshi.streaming.writers.tokens import TokenWriter

    def print_text(data: bytes) -> None:
        # A Windows console must be given text, which Python converts to its code page.
        print(data.decode(), end="", flush=True)

    reader = InputReader(tagger, read_options, notes)
    writer = TokenWriter(tagger, _TableReport(), read_options.sentence_per_line)
    terminal = Destination(inputs, open=lambda: nullcontext(print_text))
    tag_inputs(reader, writer, [terminal], LanguageCheck(tagger).inspect)
