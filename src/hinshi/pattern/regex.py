"""Compiling regular expressions with RE2, and making its character classes work in any script."""

from __future__ import annotations

import re
from typing import Any

SPECIAL_CHARACTER = re.compile(r"[\\.^$*+?()\[\]{}|]")
# An escape such as \w, or a whole class such as [a-z].
ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]\\])*\]?", re.DOTALL)
# An escape, or a named class such as [:alpha:], inside a class.
CLASS_MEMBER = re.compile(r"\\.|\[:\^?\w+:\]")

# RE2's own classes match only ASCII. These replace them, between square brackets.
WORD_CHARACTERS = r"\pL\pM\pN_"
UNICODE_CLASSES = {
    r"\w": WORD_CHARACTERS,
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": r"\s\pZ",
    "[:word:]": WORD_CHARACTERS,
    "[:alpha:]": r"\pL\pM",
    "[:alnum:]": r"\pL\pM\pN",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
    "[:digit:]": r"\p{Nd}",
    "[:space:]": r"\s\pZ",
    "[:punct:]": r"[:punct:]\pP",
    "[:graph:]": r"\pL\pM\pN\pP\pS",
    "[:print:]": r"\PC",
}
# \W cannot be translated inside a class, so its usual idioms are translated whole.
NEGATED_WORD_CLASSES = {
    r"\W": f"[^{WORD_CHARACTERS}]",
    r"[^\W]": f"[{WORD_CHARACTERS}]",
    r"[^\W\d_]": r"[\pL\pM]",
    r"[^\W_\d]": r"[\pL\pM]",
}


class UnsupportedRegexError(ValueError):
    """A regular expression would not mean here what it means in CQP."""


def compile_regex(source: str, longest: bool = False) -> Any:
    """Return an RE2 regex for UTF-8 bytes, or raise `ValueError` with RE2's message."""
    import re2  # It is slow to import, and only a pattern needs it.

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.dot_nl = True
    options.longest_match = longest
    try:
        return re2.compile(source.encode(errors="replace"), options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None


def escape(text: str) -> str:
    """Return a regular expression that matches exactly this text."""
    return SPECIAL_CHARACTER.sub(r"\\\g<0>", text)


def to_unicode_class(source: str) -> str:
    """Rewrite a match of `ESCAPE_OR_CLASS` so that it also matches characters outside ASCII."""
    if source in NEGATED_WORD_CLASSES:
        return NEGATED_WORD_CLASSES[source]
    if source.startswith("[:") and source.endswith(":]"):
        raise UnsupportedRegexError(f"a class needs two pairs of brackets; write [{source}]")
    if source.startswith("["):
        return CLASS_MEMBER.sub(_to_unicode_member, source)
    if source in UNICODE_CLASSES:
        return f"[{UNICODE_CLASSES[source]}]"
    return source


def _to_unicode_member(match: re.Match[str]) -> str:
    member = match[0]
    if member == r"\W" or member.startswith("[:^"):
        raise UnsupportedRegexError(f"{member} in a class is only for ASCII; negate the class")
    return UNICODE_CLASSES.get(member, member)
