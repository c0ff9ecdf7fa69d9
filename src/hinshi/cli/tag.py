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
from contextlib import contextmanager
from pathlib import Path

from hinshi.cli.input_options import (
    add_input_arguments,
    load_tagger_with_lexicon,
    print_notes,
    reading_of,
)
from hinshi.cli.language_check import with_language_check
from hinshi.errors import HinshiError
from hinshi.io.files import STANDARD_STREAM, FilePath, Progress, check_replaceable, writing
from hinshi.streaming.conversion import Conversion
from hinshi.streaming.inputs import list_inputs
from hinshi.streaming.options import TARGET_FORMATS, Input, Notes, Reading, Writing
from hinshi.streaming.outputs import (
    check_not_appended,
    is_folder,
    mirrored,
    target_format,
)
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
    reading, notes = reading_of(arguments), Notes()
    to_terminal = arguments.output == STANDARD_STREAM and sys.stdout.isatty()
    if to_terminal and arguments.target_format == "parquet":
        raise HinshiError("Parquet is not for a terminal; name a file with -o")
    tagger = load_tagger_with_lexicon(arguments)
    tagger.tags(arguments.tagset)  # Refuses a tag set that the model lacks.
    reading = with_language_check(reading, tagger)
    typed = STANDARD_STREAM in (arguments.files or [STANDARD_STREAM]) and sys.stdin.isatty()
    if typed:
        print("Type lines to tag; Ctrl-D ends (Ctrl-Z on Windows).", file=sys.stderr)
    try:
        if to_terminal and not arguments.target_format:
            _show(tagger, arguments.files, reading, notes)
        else:
            shows_progress = sys.stderr.isatty() and not typed and not to_terminal
            _write(tagger, arguments, reading, notes, shows_progress)
    finally:
        print_notes(notes)


def _show(tagger: Tagger, paths: Sequence[str], reading: Reading, notes: Notes) -> None:
    from hinshi.display import table, wants_colour
    from hinshi.ordered import run_in_order
    from hinshi.streaming.sentences import Batch, tagging_jobs

    def show(batch: Batch) -> None:
        print(table(batch.sentences, wants_colour()), end="", flush=True)

    jobs = tagging_jobs(tagger, list_inputs(paths, reading, notes), reading, notes)
    run_in_order(jobs, show, reading.threads)


def _write(
    tagger: Tagger, arguments: argparse.Namespace, reading: Reading, notes: Notes, shown: bool
) -> None:
    output: str = arguments.output
    inputs = list_inputs(arguments.files, reading, notes, output)
    has_folder = any(Path(path).is_dir() for path in arguments.files)
    is_mirror = is_folder(output) or (
        has_folder
        and output != STANDARD_STREAM
        and not (Path(output).suffix or Path(output).exists())
    )
    format = arguments.target_format or ("conllu" if is_mirror else target_format(output))
    plan: list[tuple[FilePath, Sequence[Input]]] = [(output, inputs)]
    if is_mirror:
        outputs = mirrored(inputs, Path(output), format)
        plan = [(path, [input]) for path, input in zip(outputs, inputs, strict=True)]
    for path, _ in plan:
        if path == STANDARD_STREAM:
            check_not_appended(inputs)
        elif not arguments.force:
            check_replaceable(path)

    into = arguments.into or ("tagged" if (reading.field or "").lower() == "tokens" else "tokens")
    options = Writing(format, arguments.tagset or tagger.tagsets[0], into)
    is_named = len(inputs) > 1 or (has_folder and not inputs[0].parts)
    with _progress(inputs, shown) as advance:
        conversion = Conversion(tagger, reading, options, notes, inputs, is_named, advance)
        for path, its_inputs in plan:
            if is_mirror:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            with writing(path) as write:
                conversion.write(its_inputs, write)


@contextmanager
def _progress(inputs: Sequence[Input], shown: bool) -> Iterator[Progress]:
    if not shown:
        yield None
        return
    from tqdm import tqdm

    size = sum(file.stat().st_size for input in inputs for file in input.files)
    total = size if all(input.files for input in inputs) else None
    with tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
