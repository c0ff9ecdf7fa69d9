"""Reading Excel and OpenDocument workbooks.

A file of a few kilobytes can describe billions of cells, and the library that reads it aborts when
memory runs out. So it runs in a separate process, `workbook_process.py`, with a cap on memory.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple, cast

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.io.tables.sheet import IsHeader, NumberedRow, Sheet, make_sheet, sheet_source
from hinshi.io.tables.unsaved_formulas import find_unsaved_formulas

# A workbook may expand to BASE_LIMIT_BYTES plus MAX_EXPANSION times the size of its file.
BASE_LIMIT_BYTES = 256_000_000
MAX_EXPANSION = 100
FORMULA_ADVICE = "open and save the workbook in a spreadsheet program, or export the data as CSV"


class _RowBatch(NamedTuple):
    sheet_name: str
    rows: list[NumberedRow]


def read_workbook(file: InputFile, is_header: IsHeader) -> Iterator[Sheet]:
    """Yield the sheets that are not empty. They have names only if the workbook has several."""
    if not find_spec("python_calamine"):
        raise ModuleNotFoundError(name="python_calamine")
    if getattr(sys, "frozen", False):  # sys.executable is the application, which would start again.
        message = "a frozen application cannot read workbooks; save it as CSV"
        raise InputError(file.name, None, message)
    with TemporaryDirectory() as folder:
        path = Path(folder, "workbook")
        with path.open("wb") as copy:
            file.copy_to(copy)
        _check_size(path, file.name)
        _check_formulas(path, file.name, is_header)
        yield from _read_sheets(path, file.name, is_header)


def _size_limit(path: Path) -> int:
    return BASE_LIMIT_BYTES + MAX_EXPANSION * path.stat().st_size


def _describe_too_large(path: Path) -> str:
    return f"the workbook expands to more than its limit of {_size_limit(path) // 10**6} MB"


def _check_size(path: Path, source: str) -> None:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:  # .xls is not an archive.
        if sum(member.file_size for member in archive.infolist()) > _size_limit(path):
            raise InputError(source, None, f"{_describe_too_large(path)}; save it as CSV")


def _check_formulas(path: Path, source: str, is_header: IsHeader) -> None:
    """Reject unsaved formulas before any sheet is used, so that a folder can skip the file."""
    cell_of_sheet = find_unsaved_formulas(path)
    if not cell_of_sheet:
        return
    for sheet in _read_sheets(path, source, is_header):
        cell = cell_of_sheet.get(sheet.name)
        if cell and sheet.columns is not None:  # A sheet without the right header is not read.
            message = f"cell {cell} holds a formula whose result was not saved; {FORMULA_ADVICE}"
            raise FileTypeError(sheet_source(source, sheet.name), None, message)


def _read_sheets(path: Path, source: str, is_header: IsHeader) -> Iterator[Sheet]:
    for name, batches in groupby(_read_batches(path, source), attrgetter("sheet_name")):
        rows = chain.from_iterable(batch.rows for batch in batches)
        yield make_sheet(rows, sheet_source(source, name), is_header, name)


def _read_batches(path: Path, source: str) -> Iterator[_RowBatch]:
    """Start the process that reads the workbook, and yield the rows that it sends."""
    script = Path(__file__).with_name("workbook_process.py")
    with subprocess.Popen(
        [sys.executable, str(script), str(path), str(_size_limit(path))],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            while True:
                message = pickle.load(cast(IO[bytes], process.stdout))
                if isinstance(message, str):
                    error_message = message
                    break
                yield _RowBatch(*message)
        except (EOFError, pickle.UnpicklingError):  # The process has run out of memory.
            error_message = _describe_too_large(path)
        finally:
            process.kill()
    if error_message:
        raise FileTypeError(source, None, f"{error_message}; save it as CSV")
