"""Tags do not depend on the Unicode version of the Python that builds or runs the package."""

import runpy
import unicodedata
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "native" / "core" / "unicode_tables.py"


@pytest.mark.parametrize("emoji", ["\U0001fae0", "\U0001fa77", "\U0001fae9"])  # Unicode 14 to 16
def test_new_emoji_are_symbols(tagger, emoji):
    [tokens] = tagger.tag_text(f"I love it{emoji}")
    assert [token.xpos for token in tokens] == ["PRP", "VBP", "PRP", "NFP"]


def test_the_committed_tables_are_what_the_script_writes():
    script = runpy.run_path(str(SCRIPT))
    if unicodedata.unidata_version != script["VERSION"]:
        pytest.skip(f"needs a Python with Unicode {script['VERSION']}")
    assert script["source"]() == SCRIPT.with_suffix(".inc").read_text("ascii")
