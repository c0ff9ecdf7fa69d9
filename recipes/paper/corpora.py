"""The training, dev and test sentences: three files, or a copy of the Penn Treebank."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from hinshi.errors import HinshiError
from hinshi.formats import Sentence, read_tagged

PARTS = ("train", "dev", "test")
WSJ_FILE = re.compile(r"wsj_(\d\d)\d\d\.mrg(\.gz)?", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--files", type=Path, nargs=3, metavar=tuple(map(str.upper, PARTS)))
    source.add_argument("--penn", type=Path, help="a folder with wsj_*.mrg files at any depth")
    parser.add_argument(
        "--split",
        type=_sections,
        nargs=3,
        default=[range(0, 19), range(19, 22), range(22, 25)],
        help="with --penn, the sections of each part (default: 0-18 19-21 22-24)",
    )
    parser.add_argument(
        "--trees", type=Path, nargs="+", help="the training part in CoNLL-X, for supertags"
    )


def read(arguments: argparse.Namespace) -> dict[str, list[Sentence]]:
    if arguments.files:
        files = [[path] for path in arguments.files]
    else:
        files = [_wsj_files(arguments.penn, sections) for sections in arguments.split]
    files[0] = arguments.trees or files[0]
    return {
        part: [sentence for path in paths for sentence in read_tagged(path)]
        for part, paths in zip(PARTS, files, strict=True)
    }


def _sections(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def _wsj_files(folder: Path, sections: range) -> list[Path]:
    named = {path: WSJ_FILE.fullmatch(path.name) for path in sorted(folder.rglob("*"))}
    found = {
        path: int(name[1]) for path, name in named.items() if name and int(name[1]) in sections
    }
    if missing := sorted(set(sections) - set(found.values())):
        raise HinshiError(f"{folder} has no wsj_*.mrg file of section {missing[0]:02}")
    return list(found)
