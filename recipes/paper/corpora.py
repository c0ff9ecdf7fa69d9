"""Read the training, dev and test sets, from three files or from a copy of the Penn Treebank."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import NamedTuple

from hinshi.errors import HinshiError
from hinshi.formats import Sentence, read_tagged

WSJ_FILE_NAME = re.compile(r"wsj_(?P<section>\d\d)\d\d\.mrg(\.gz)?", re.IGNORECASE)
STANDARD_WSJ_SPLIT = [range(0, 19), range(19, 22), range(22, 25)]


class DataSplit(NamedTuple):
    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--files", type=Path, nargs=3, metavar=("TRAIN", "DEV", "TEST"))
    source.add_argument("--penn", type=Path, help="a folder with wsj_*.mrg files at any depth")
    parser.add_argument(
        "--split",
        type=_parse_sections,
        nargs=3,
        default=STANDARD_WSJ_SPLIT,
        help="with --penn, the sections of each set (default: 0-18 19-21 22-24)",
    )
    parser.add_argument(
        "--trees", type=Path, nargs="+", help="the training set in CoNLL-X, for supertags"
    )


def read_split(arguments: argparse.Namespace) -> DataSplit:
    if arguments.files:
        train, dev, test = ([path] for path in arguments.files)
    else:
        train, dev, test = (_wsj_files(arguments.penn, sections) for sections in arguments.split)
    return DataSplit(_read(arguments.trees or train), _read(dev), _read(test))


def _read(paths: list[Path]) -> list[Sentence]:
    return [sentence for path in paths for sentence in read_tagged(path)]


def _parse_sections(text: str) -> range:
    """Parse "19-21" or "19"."""
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def _wsj_files(folder: Path, sections: range) -> list[Path]:
    paths = []
    missing = set(sections)
    for path in sorted(folder.rglob("*")):
        match = WSJ_FILE_NAME.fullmatch(path.name)
        if match and int(match["section"]) in sections:
            paths.append(path)
            missing.discard(int(match["section"]))
    if missing:
        raise HinshiError(f"{folder} has no wsj_*.mrg file of section {min(missing):02}")
    return paths
