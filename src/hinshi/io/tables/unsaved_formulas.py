"""Finding formulas in an .xlsx file whose results were never saved.

Programs such as openpyxl write formulas without computing them. The library that reads workbooks
returns such a cell as empty, with no sign that its text is missing.
"""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

CHUNK_BYTES = 1 << 20
RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
FORMULA_TAG = re.compile(rb"f[ >/](?<=[<:]f.)")
UNSAVED_FORMULA = re.compile(
    rb"""
    <(?:\w+:)?c (?![^<>]*t="str") [^<>]*? \sr="(\w+)" [^<>]*> \s*  # Only a string may be empty.
    <(?:\w+:)?f (?:[^<>]*/> | [^<>]*>[^<]*</(?:\w+:)?f>) \s*
    (?: <(?:\w+:)?v\s*/> | <(?:\w+:)?v></(?:\w+:)?v> )? \s*         # The value is empty or absent.
    </(?:\w+:)?c>
    """,
    re.VERBOSE,
)


def find_unsaved_formulas(path: Path) -> dict[str, str]:
    """Map the name of each sheet that has such a formula to the first one's cell, such as "B3".

    If the workbook has only one sheet, its name is "".
    """
    cells = {}
    # An error means that the workbook is of another kind, or is damaged. Reading it reports that.
    with suppress(Exception), ZipFile(path) as archive:
        sheet_paths = _sheet_paths(archive)
        for name, sheet_path in sheet_paths.items():
            with archive.open(sheet_path) as sheet:
                cell = _first_unsaved_formula(sheet)
            if cell:
                cells[name if len(sheet_paths) > 1 else ""] = cell
    return cells


def _first_unsaved_formula(sheet: IO[bytes]) -> str | None:
    previous = b""
    while chunk := sheet.read(CHUNK_BYTES):
        xml = previous + chunk  # A cell may lie across two chunks.
        # Most sheets have no formulas at all, which is much quicker to see.
        if FORMULA_TAG.search(xml) and (match := UNSAVED_FORMULA.search(xml)):
            return match[1].decode()
        previous = chunk
    return None


def _sheet_paths(archive: ZipFile) -> dict[str, str]:
    """Map each sheet's name to the path of its XML in the archive."""
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {item.attrib["Id"]: item.attrib["Target"] for item in relationships}
    paths = {}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        target = targets[sheet.attrib[RELATIONSHIP_ID]]  # It may be relative or absolute.
        paths[sheet.attrib["name"]] = posixpath.join("/xl", target).removeprefix("/")
    return paths
