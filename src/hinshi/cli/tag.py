"""Tag text, tokens or a corpus file.

examples:
  echo "Dogs don't bark." | hinshi tag
  hinshi tag book.txt -o book.conllu
  hinshi tag --from tokens --to inline --tagset xpos sentences.txt
  hinshi tag posts.jsonl.gz --field body -o tagged.jsonl.gz
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hinshi.cli.model_options import add_model_arguments, load_tagger
from hinshi.corpus.names import format_of
from hinshi.errors import HinshiError
from hinshi.files import STANDARD_STREAM, writing
from hinshi.streaming.conversion import FORMATS, Options, tag_files
from hinshi.tagger import Tagger
from hinshi.tokens import TAGSETS

MOST_THREADS = 256
ALL_FORMATS = (*FORMATS, "parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = ", ".join(ALL_FORMATS)
    add("files", nargs="*", metavar="FILE", help="may be compressed (default: standard input)")
    add("-o", "--output", metavar="OUT", default=STANDARD_STREAM, help="default: standard output")
    add_model_arguments(parser)
    add(
        "--from",
        dest="source_format",
        metavar="F",
        type=str.lower,
        choices=ALL_FORMATS,
        help=f"{names} (default: by each file's extension; text for standard input)",
    )
    add(
        "--to",
        dest="target_format",
        metavar="F",
        type=str.lower,
        choices=ALL_FORMATS,
        help=f"{names} (default: by the output's extension, or conllu)",
    )
    add("--tagset", type=str.lower, choices=TAGSETS, help="the tag of inline and vertical output")
    add("--threads", metavar="N", type=_thread_count, help="default: one for each core")
    add("--encoding", metavar="E", help="of input that has no byte order mark (default: utf-8)")
    add("--lexicon", metavar="FILE", help="on each line a word, then the tags that it may get")
    add("--field", metavar="NAME", help="the jsonl or parquet field to tag (default: text)")
    add("--into", metavar="NAME", help="the field that is added (default: tokens)")
    add("--sentence-per-line", action="store_true", help="make each line of text one sentence")


def run(arguments: argparse.Namespace) -> None:
    paths = arguments.files or [STANDARD_STREAM]
    if STANDARD_STREAM in paths and sys.stdin is None:
        raise HinshiError("standard input is closed; name a file to tag")
    size = _total_size(paths, arguments.output)
    tagger = _load(arguments)
    options = _options(arguments, tagger)
    typed = STANDARD_STREAM in paths and sys.stdin.isatty()
    if typed:
        print("Type lines to tag; Ctrl-D ends (Ctrl-Z on Windows).", file=sys.stderr)
    to_terminal = arguments.output == STANDARD_STREAM and sys.stdout.isatty()
    shown = sys.stderr.isatty() and not typed and not to_terminal
    with writing(arguments.output) as write, _progress(size, shown) as advance:
        if options.target_format != "parquet":
            notes = tag_files(tagger.pipeline, paths, write, options, advance)
        elif to_terminal:
            raise HinshiError("Parquet is not for a terminal; name a file with -o")
        else:
            from hinshi.streaming.parquet import tag_to_parquet

            notes = tag_to_parquet(tagger, paths, write, options, advance)
    for note in notes:
        print(f"hinshi: {note}", file=sys.stderr)


def _thread_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _total_size(paths: Sequence[str], output: str) -> int | None:
    """None if some input is a stream. A missing file is found here, before any work is done."""
    files = [Path(path).stat() for path in paths if path != STANDARD_STREAM]
    if output == STANDARD_STREAM:
        with suppress(OSError):  # Standard output may be no file at all.
            written = os.fstat(sys.stdout.fileno())
            if written.st_size and any(os.path.samestat(file, written) for file in files):
                raise HinshiError("standard output is appended to an input; use -o to replace it")
    sizes = [file.st_size for file in files]
    return sum(sizes) if len(sizes) == len(paths) and all(sizes) else None


def _load(arguments: argparse.Namespace) -> Tagger:
    tagger = load_tagger(arguments)
    if arguments.lexicon is None:
        return tagger
    from hinshi.streaming.lexicon import read_lexicon

    tags = {tag for tagset in tagger.tagsets for tag in tagger.tags(tagset)}
    return Tagger(tagger.model, read_lexicon(arguments.lexicon, tags), tagger.effort)


def _options(arguments: argparse.Namespace, tagger: Tagger) -> Options:
    tagger.tags(arguments.tagset)  # Refuses a tag set that the model lacks.
    # Text has no tags, so nobody who names the output tagged.txt means that format.
    named = format_of(arguments.output)
    field = arguments.field or "text"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    has_fields = arguments.field and "parquet" not in map(format_of, arguments.files)
    return Options(
        source_format=arguments.source_format or ("jsonl" if has_fields else None),
        target_format=arguments.target_format or (named if named and named != "text" else "conllu"),
        tagset=arguments.tagset or tagger.tagsets[0],
        encoding=arguments.encoding,
        sentence_per_line=arguments.sentence_per_line,
        field=field,
        into=arguments.into or ("tagged" if field == "tokens" else "tokens"),
        threads=min(arguments.threads or cores or 1, MOST_THREADS),
    )


@contextmanager
def _progress(size: int | None, shown: bool) -> Iterator[Callable[[int], object] | None]:
    if not shown:
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=size, unit="B", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
