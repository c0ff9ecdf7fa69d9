"""Write unicode_tables.inc, the tables behind unicode.hpp, from Python's Unicode database.

The result is committed, so that tags do not depend on the Python that builds the package.
A newer version would change the tags of words with characters that this one leaves unassigned.
"""

import sys
import unicodedata
from pathlib import Path

VERSION = "14.0.0"  # That of Python 3.11.
EMOJI_BLOCKS = range(0x1F300, 0x1FB00)  # Their gaps are kept for the emoji of later versions.
LIGATURES = {0x132, 0x133, *range(0x1C4, 0x1CD), *range(0x1F1, 0x1F4), *range(0xFB00, 0xFB18)}
PAGE_SIZE = 128
# In the order of `Category` in unicode.hpp.
CATEGORIES = (
    *("Lu", "Lt", "Ll", "Lm", "Lo", "Mn", "Mc", "Me", "Nd", "Nl", "No"),
    *("Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po", "Sm", "Sc", "Sk", "So"),
    *("Zs", "Zl", "Zp", "Cc", "Cf", "Cs", "Co", "Cn"),
)


def describe(character: str) -> tuple[str, int]:
    """Return a character's category, and what to add to its code point to get its lower case."""
    category = unicodedata.category(character)
    if category == "Cn" and ord(character) in EMOJI_BLOCKS:
        category = "So"
    return category, ord(character.lower()[0]) - ord(character)


def compositions() -> str:
    """Return the sorted C++ rows for the pairs of characters that NFC composes into one."""
    rows = []
    for code in range(sys.maxunicode + 1):
        parts = unicodedata.decomposition(chr(code)).split()
        is_canonical_pair = len(parts) == 2 and "<" not in parts[0]
        if is_canonical_pair and unicodedata.is_normalized("NFC", chr(code)):
            rows.append((int(parts[0], 16), int(parts[1], 16), code))
    return ",".join(f"{{{base},{mark},{code}}}" for base, mark, code in sorted(rows))


def unfoldings() -> str:
    """Return the C++ rows for what ligatures, full-width and half-width forms stand for."""
    rows = []
    for code in range(0x10000):
        kind, *parts = unicodedata.decomposition(chr(code)).split() or [""]
        if kind in ("<wide>", "<narrow>") or (kind == "<compat>" and code in LIGATURES):
            plain = "".join(chr(int(part, 16)) for part in parts).replace("ſ", "s")
            codes = ",".join(str(ord(character)) for character in plain)
            rows.append(f"{{{code},{{{codes}}}}}")
    return ",".join(rows)


def source() -> str:
    """Return the text of unicode_tables.inc."""
    kinds: dict[tuple[str, int], int] = {}
    pages: dict[tuple[int, ...], int] = {}
    page_numbers = []
    for start in range(0, sys.maxunicode + 1, PAGE_SIZE):
        characters = map(chr, range(start, start + PAGE_SIZE))
        page = tuple(kinds.setdefault(kind, len(kinds)) for kind in map(describe, characters))
        page_numbers.append(pages.setdefault(page, len(pages)))
    rows = ",".join(f"{{Category({CATEGORIES.index(name)}),{shift}}}" for name, shift in kinds)
    cells = ",\n".join(",".join(map(str, page)) for page in pages)
    return f"""// Unicode {VERSION}, written by unicode_tables.py.
namespace hinshi::unicode_tables {{
const Kind kKinds[] = {{{rows}}};
const uint16_t kPages[] = {{{",".join(map(str, page_numbers))}}};
const uint8_t kCells[] = {{{cells}}};
const Composition kCompositions[] = {{{compositions()}}};
const size_t kCompositionCount = sizeof kCompositions / sizeof(Composition);
const Unfolding kUnfoldings[] = {{{unfoldings()}}};
const size_t kUnfoldingCount = sizeof kUnfoldings / sizeof(Unfolding);
}}
"""


if __name__ == "__main__":
    if unicodedata.unidata_version != VERSION:
        sys.exit(f"this Python has Unicode {unicodedata.unidata_version}, not {VERSION}")
    Path(__file__).with_suffix(".inc").write_text(source(), encoding="ascii")
