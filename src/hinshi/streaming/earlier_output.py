"""Telling an earlier output of `hinshi tag`, which may be replaced, from a user's own file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from hinshi.file_types import COMPRESSIONS, PARQUET_START
from hinshi.files import read_bytes

CHUNKS_TO_JUDGE_BY = 64  # The first tokens may follow a long record.
LINES_TO_JUDGE_BY = 200
# One of these is enough.
SIGNS = (
    rb"(?m)^\d+\t[^\t\n]+\t[^\t\n]+\t(?!_\t_\t)([^\t\n]+\t){6}[^\t\n]+$",  # conllu
    rb"\A\s*# *global\.columns",
    rb"(?m)^<s>\n(<.*>\n)*[^\t\n]+\t|\A(<(text|doc)\b.*>\n|</(text|doc)>\n)+\Z",  # vertical
    rb'\{"form":"|[,{]"(tokens|tagged)":(null|\[\])\}\n',  # jsonl
    rb"\A.*\bform[,\t]upos[,\t]xpos[,\t]",  # csv and tsv
)
# Or else most lines must end as one of these, of which prose has a few by chance.
TAG = rb"([A-Z$.,:`'-]+[0-9]*|\w+=\S+)"
LEAST_LINES_OF_ENDING = {
    rb"\t%b\t[^\t]+\Z" % TAG: 1,  # A tag and a lemma.
    rb"\S \S+ %b \S+\Z" % TAG: 3,
    rb"(\A|/\S+ )(?!\w+://)\S+/[^\s/0-9][^\s/]*\Z": 1,  # inline
}
# These have no tags, so they can only be told from prose: by its blank lines and full stops.
UNLIKE = {"text": rb"\n\s*\n|\w[.?!] +[A-Z]\w+ [a-z]", "tokens": rb"(?m)[a-z]{4}[,.?!]( |$)"}
TREE = rb"(?m)^\d+(\t[^\t\n]+){5}\t\d+(\t[^\t\n]+){3}$"


def may_be_output(path: Path, inputs: Sequence[Path], format: str) -> bool:
    """`inputs` and `format` are those of the run that is to replace it."""
    start = _start(path)
    if start.startswith(PARQUET_START):
        with path.open("rb") as file:  # Its columns are named at its end.
            file.seek(max(path.stat().st_size - (1 << 20), 0))
            is_compressed = path.suffix.lower() in COMPRESSIONS
            return is_compressed or b"confidence" in file.read()
    if re.search(TREE, start):  # hinshi makes no trees, so these must be an input's.
        return any(_first_words(_start(file)) == _first_words(start) for file in inputs)
    if any(re.search(sign, start) for sign in SIGNS):
        return True
    lines = start.split(b"\n", LINES_TO_JUDGE_BY)[:-1]
    lines = [line[-200:] for line in lines if line and not line.startswith((b"<", b"# ", b"-DOC"))]
    for ending, least in LEAST_LINES_OF_ENDING.items():
        if sum(bool(re.search(ending, line)) for line in lines) >= max(0.6 * len(lines), least):
            return True
    return format in UNLIKE and b"\0" not in start and not re.search(UNLIKE[format], start)


def _start(path: Path) -> bytes:
    return b"".join(filter(None, islice(read_bytes(path), CHUNKS_TO_JUDGE_BY)))


def _first_words(conllu: bytes) -> list[bytes]:
    return [found[1] for found in islice(re.finditer(rb"(?m)^\d+\t([^\t\n]+)", conllu), 10)]
