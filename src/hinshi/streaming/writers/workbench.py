"""The Corpus Workbench's rules for names, and CQPweb's for <text> elements."""

from __future__ import annotations

import re
from unicodedata import normalize

from hinshi.io.tables.sheet import UniqueNames
from hinshi.streaming.options import Notes
from hinshi.streaming.writers.escaping import attribute_value

TEXT_TAG = re.compile(rb"\n[ \t]*<(/?)text((?: [^\t\n]*?)?)(/?)>(?=[ \t]*\n)")
ID = re.compile(rb"""\sid=(?:"([^"]*)"|'([^']*)')""")
MAX_ID_LENGTH = 200


def _without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", normalize("NFKD", text))


class Names(dict[str, str]):
    """Maps any name to one of the form [a-z_][a-z0-9_-]*."""

    def __init__(self, kind: str, notes: Notes, are_unique: bool = True) -> None:
        super().__init__()
        self._kind = kind
        self._notes = notes
        self._numbering = UniqueNames() if are_unique else None
        self._unspellable = 0

    def __missing__(self, given: str) -> str:
        plain = _without_accents(given).casefold()
        name = re.sub(r"^(?=[-0-9])|[^-a-z0-9_]", "_", plain)
        is_unspellable = not re.search("[a-z]", name) and not plain.isdecimal()
        if is_unspellable:
            self._unspellable += 1
            name = f"{self._kind}_{self._unspellable}"
        self[given] = unique = self._numbering.add(name) if self._numbering else name
        if is_unspellable or unique != name:
            reason = "as the Corpus Workbench allows only ASCII in lower case"
            self._notes[f"the {self._kind} {given!r} is written as {unique}, {reason}"] = 0
        return unique


class Texts:
    """Each <text> has a unique id of ASCII letters, digits and _, and lies in no other."""

    def __init__(self) -> None:
        self._ids = UniqueNames()
        self._depth = 0

    def opening(self, file: str) -> bytes:
        """The start tag of the <text> that goes around a whole input."""
        self._depth = 1
        return f'<text id="{self._id(file)}" file="{attribute_value(file)}">\n'.encode()

    def closing(self) -> bytes:
        self._depth = 0
        return b"</text>\n"

    def checked(self, vertical: bytes, file: str) -> bytes:
        """An input's own <text> gets a valid id, or inside another becomes <inner_text>."""

        def mended(tag: re.Match[bytes]) -> bytes:
            slash, attributes, is_empty = tag.groups()
            if slash:
                self._depth = max(self._depth - 1, 0)
            name = b"inner_text" if self._depth else b"text"
            if not slash and not self._depth:
                attributes = self._with_id(attributes, file)
            if not slash and not is_empty:
                self._depth += 1
            return b"\n<%b%b%b%b>" % (slash, name, attributes, is_empty)

        if not re.search(rb"</?text", vertical):
            return vertical
        return TEXT_TAG.sub(mended, b"\n" + vertical)[1:]

    def _with_id(self, attributes: bytes, file: str) -> bytes:
        found = ID.search(attributes)
        given = (found[1] or found[2] or b"").decode() if found else None
        id = self._id(given or file)
        if id == given:
            return attributes
        if found:
            attributes = attributes.replace(found[0], b" original_" + found[0][1:], 1)
        return f' id="{id}"'.encode() + attributes

    def _id(self, name: str) -> str:
        plain = re.sub(r"[^A-Za-z0-9_]+", "_", _without_accents(name))
        return self._ids.add(plain[-MAX_ID_LENGTH:])
