"""Tags do not depend on the Unicode version of the Python that builds or runs the package."""

import runpy
import unicodedata
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "native" / "core" / "unicode_tables.py"


def test_an_emoji_that_python_3_10_lacks_is_a_symbol(tagger):
    [tokens] = tagger.tag_text("I love it\U0001fae0")
    assert [token.xpos for token in tokens] == ["PRP", "VBP", "PRP", "NFP"]


def test_the_committed_tables_are_what_the_script_writes():
    script = runpy.run_path(str(SCRIPT))
    if unicodedata.unidata_version != script["VERSION"]:
        pytest.skip(f"needs a Python with Unicode {script['VERSION']}")
    assert script["source"]() == SCRIPT.with_suffix(".inc").read_text("ascii")
