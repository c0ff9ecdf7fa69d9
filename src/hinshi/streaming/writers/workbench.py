"""The Corpus Workbench's rules for names, and CQPweb's rules for <text> elements."""

from __future__ import annotations

import re
from unicodedata import normalize

from hinshi.io.unique_names import UniqueNames
from hinshi.streaming.notes import Notes
from hinshi.streaming.writers.escaping import to_attribute_value

# A <text> tag on its own line. Groups: the slash of </text>, the attributes, the slash of <text/>.
TEXT_TAG = re.compile(rb"\n[ \t]*<(/?)text((?: [^\t\n]*?)?)(/?)>(?=[ \t]*\n)")
ID_ATTRIBUTE = re.compile(rb"""\s(id=(?:"([^"]*)"|'([^']*)'))""")
MAX_ID_LENGTH = 200


def _remove_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", normalize("NFKD", text))


class WorkbenchNames(dict[str, str]):
    """Maps any name to one of the form [a-z_][a-z0-9_-]*, such as "Année 2" to "annee_2".

    A name without Latin letters is numbered after its `kind`, as in "field_1".
    """

    def __init__(self, kind: str, notes: Notes, make_unique: bool = False) -> None:
        super().__init__()
        self._kind = kind
        self._notes = notes
        self._unique_names = UniqueNames() if make_unique else None
        self._numbered_count = 0

    def __missing__(self, original: str) -> str:
        folded = _remove_accents(original).casefold()
        name = re.sub(r"[^-a-z0-9_]", "_", folded)
        if re.match("[-0-9]", folded):
            name = f"_{name}"
        is_unreadable = not re.search("[a-z]", name) and not folded.isdecimal()
        if is_unreadable:
            self._numbered_count += 1
            name = f"{self._kind}_{self._numbered_count}"
        unique = self._unique_names.add(name) if self._unique_names else name
        if is_unreadable or unique != name:
            reason = "as the Corpus Workbench allows only ASCII in lower case"
            self._notes.add(f"the {self._kind} {original!r} is written as {unique}, {reason}")
        self[original] = unique
        return unique


class TextElements:
    """Ensures that no <text> is inside another, and that each has a unique and valid id."""

    def __init__(self) -> None:
        self._ids = UniqueNames()
        self._depth = 0

    def start_file(self, source: str) -> bytes:
        """Return the start tag of the <text> that goes around a whole input."""
        self._depth = 1
        return f'<text id="{self._new_id(source)}" file="{to_attribute_value(source)}">\n'.encode()

    def end_file(self) -> bytes:
        self._depth = 0
        return b"</text>\n"

    def fix_input_tags(self, vertical: bytes, source: str) -> bytes:
        """Give an input's own <text> a valid id, or rename it <inner_text> inside another one."""

        def fix(tag: re.Match[bytes]) -> bytes:
            end_slash, attributes, empty_slash = tag.groups()
            if end_slash:
                self._depth = max(self._depth - 1, 0)
            name = b"inner_text" if self._depth else b"text"
            if not end_slash:
                if not self._depth:
                    attributes = self._fix_id(attributes, source)
                if not empty_slash:
                    self._depth += 1
            return b"\n<%b%b%b%b>" % (end_slash, name, attributes, empty_slash)

        if not re.search(rb"</?text", vertical):
            return vertical
        return TEXT_TAG.sub(fix, b"\n" + vertical)[1:]

    def _fix_id(self, attributes: bytes, source: str) -> bytes:
        """Add an id if there is no valid one. An invalid one is kept as `original_id`."""
        match = ID_ATTRIBUTE.search(attributes)
        old_id = (match[2] or match[3] or b"").decode() if match else None
        new_id = self._new_id(old_id or source)
        if new_id == old_id:
            return attributes
        if match:
            attributes = attributes.replace(match[0], b" original_" + match[1], 1)
        return f' id="{new_id}"'.encode() + attributes

    def _new_id(self, name: str) -> str:
        valid = re.sub(r"[^A-Za-z0-9_]+", "_", _remove_accents(name))
        return self._ids.add(valid[-MAX_ID_LENGTH:])  # The end of a path is its distinctive part.
