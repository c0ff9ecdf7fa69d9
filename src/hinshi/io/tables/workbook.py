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
from hinshi.io.tables.unsaved_formulas import find_unsaved_formula

# A workbook may expand to BASE_LIMIT_BYTES plus MAX_EXPANSION times the size of its file.
BASE_LIMIT_BYTES = 256_000_000
MAX_EXPANSION = 100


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
        for name, batches in groupby(_read_batches(path, file.name), attrgetter("sheet_name")):
            rows = chain.from_iterable(batch.rows for batch in batches)
            source = sheet_source(file.name, name)
            sheet = make_sheet(rows, source, is_header, name)
            if sheet.columns is not None:  # A sheet without the right header is not read anyway.
                _check_formulas(path, name, source)
            yield sheet


def _check_formulas(path: Path, sheet_name: str, source: str) -> None:
    cell = find_unsaved_formula(path, sheet_name)
    if cell:
        problem = f"cell {cell} holds a formula whose result was not saved"
        advice = "open and save the workbook in a spreadsheet program, or export the data as CSV"
        raise FileTypeError(source, None, f"{problem}; {advice}")


def _read_batches(path: Path, source: str) -> Iterator[_RowBatch]:
    """Start the process that reads the workbook, and yield the rows that it sends."""
    limit = BASE_LIMIT_BYTES + MAX_EXPANSION * path.stat().st_size
    too_large = f"the workbook expands to more than its limit of {limit // 10**6} MB"
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:  # .xls is not an archive.
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise InputError(source, None, f"{too_large}; save it as CSV")

    script = Path(__file__).with_name("workbook_process.py")
    with subprocess.Popen(
        [sys.executable, str(script), str(path), str(limit)],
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
            error_message = too_large
        finally:
            process.kill()
    if error_message:
        raise FileTypeError(source, None, f"{error_message}; save it as CSV")
