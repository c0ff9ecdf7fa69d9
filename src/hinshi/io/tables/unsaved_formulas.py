"""Finding formulas in an .xlsx file whose results were never saved.

Programs such as openpyxl write formulas without computing them. The library that reads workbooks
returns such a cell as empty, with no sign that its text is missing.
"""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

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


def find_unsaved_formula(path: Path, sheet_name: str) -> str | None:
    """Return the first such cell of a sheet, such as "B3". An empty name means the first sheet."""
    try:
        with ZipFile(path) as archive, archive.open(_sheet_path(archive, sheet_name)) as sheet:
            previous = b""
            while chunk := sheet.read(CHUNK_BYTES):
                xml = previous + chunk  # A cell may lie across two chunks.
                # Most sheets have no formulas at all, which is much quicker to see.
                if FORMULA_TAG.search(xml) and (match := UNSAVED_FORMULA.search(xml)):
                    return match[1].decode()
                previous = chunk
    except (BadZipFile, KeyError, ElementTree.ParseError):  # It is another kind of workbook.
        pass
    return None


def _sheet_path(archive: ZipFile, sheet_name: str) -> str:
    """Return the path of a sheet's XML in the archive, or raise `KeyError`."""
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {item.attrib["Id"]: item.attrib["Target"] for item in relationships}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        if not sheet_name or sheet.get("name") == sheet_name:
            target = targets[sheet.attrib[RELATIONSHIP_ID]]
            return posixpath.join("/xl", target).removeprefix("/")  # It may be absolute already.
    raise KeyError(sheet_name)
