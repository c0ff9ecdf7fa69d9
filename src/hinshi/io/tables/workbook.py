"""Excel and OpenDocument workbooks.

A few kilobytes can describe billions of cells, and the library aborts when memory runs out. So it
runs in a process of its own, `workbook_process.py`, whose memory is capped.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError
from hinshi.io.tables.sheet import IsHeader, Row, Sheet, sheet_of

# A workbook may unfold to this many bytes, and to so many more for each byte of its file.
BASE_BYTES, GROWTH = 256_000_000, 100


def read_workbook(
    chunks: Iterable[bytes | None], source: str, is_header: IsHeader
) -> Iterator[Sheet]:
    """The sheets that are not empty. They are named only if the workbook has several."""
    if not find_spec("python_calamine"):
        raise ModuleNotFoundError(name="python_calamine")
    if getattr(sys, "frozen", False):  # sys.executable is the application, which would start again.
        raise InputError(source, None, "a frozen application cannot read workbooks; save it as CSV")
    with TemporaryDirectory() as folder:
        path = Path(folder, "workbook")
        with path.open("wb") as file:
            file.writelines(filter(None, chunks))
        for name, parts in groupby(_parts(path, source), itemgetter(0)):
            rows = (row for _, part in parts for row in part)
            yield sheet_of(rows, f"{source}[{name}]" if name else source, is_header, name)


def _parts(path: Path, source: str) -> Iterator[tuple[str, list[Row]]]:
    limit = BASE_BYTES + GROWTH * path.stat().st_size
    too_large = f"the workbook unfolds to more than its limit of {limit // 10**6} MB"
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise InputError(source, None, f"{too_large}; save it as CSV")
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, str(script), str(path), str(limit)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as process:  # type: ignore[call-overload]
        try:
            while isinstance(part := pickle.load(process.stdout), tuple):
                yield part
        except (EOFError, pickle.UnpicklingError):
            part = too_large
        finally:
            process.kill()
    if part:
        raise FileTypeError(source, None, f"{part}; save it as CSV")
