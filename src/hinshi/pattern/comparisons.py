"""The smallest part of a pattern, such as `xpos="VB.*"`: an attribute of a word, and a value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, Literal
from unicodedata import normalize

from hinshi.feats import parse_feats
from hinshi.glossary import UPOS
from hinshi.pattern.hyphens import HYPHENS
from hinshi.tokens import Token

Word = Mapping[str, "str | None"]  # those fields of a token that a pattern reads

BARE_TAG = ""  # The attribute of a tag that stands alone, which may be in either tag set.
FIELDS = {
    BARE_TAG: ("upos", "xpos"),
    "word": ("form",),
    "form": ("form",),
    "lemma": ("lemma",),
    "upos": ("upos",),
    "pos": ("xpos",),  # As in CQP, unless the value lists UPOS tags.
    "xpos": ("xpos",),
    "tag": ("xpos",),
    "feats": ("feats",),
}
FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]\\])*\]?", re.DOTALL)
# RE2's own classes are only ASCII. These go between square brackets.
WORD_CHARACTERS = r"\pL\pM\pN_"
CLASSES = {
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
NO_BOUNDARY = (
    r"\b works only at the start and end of a value, which is matched against the whole word; "
    r'for a part of one, write "(.*\W)?part(\W.*)?"'
)


class UnsupportedError(ValueError):
    """A regular expression that would not mean what it does in CQP."""


class Comparison:
    """An attribute that is not in `FIELDS` is a feature. The value is a regular expression.

    `flags` are CQP's: c ignores case, d ignores diacritics, and l makes the value literal.
    """

    def __init__(self, attribute: str, value: str, flags: str, places: tuple[int, int]) -> None:
        self.attribute = attribute
        self.value = value
        self.flags = flags
        self.places = places  # of the attribute and of the value, in the pattern
        self.is_feature = attribute not in FIELDS
        self.fields = FIELDS.get(attribute, ("feats",))
        if attribute == "pos" and _lists_upos(value, flags):
            self.fields = ("upos",)
        self.names_hyphen = value == "HYPH" or value.lstrip("\\") in HYPHENS
        self.literal = self._normal(value)
        self.regex = None
        self._word_edges: list[int] = []  # Where \b asks for a letter or digit.
        if attribute != BARE_TAG and (flags or SPECIAL.search(value)):
            self.regex = compile_regex(("(?i)" if "c" in flags else "") + self._regex_source())

    def _normal(self, text: str) -> str:
        if "d" in self.flags:
            text = re.sub("[\u0300-\u036f]", "", normalize("NFD", text))
        return normalize("NFC", text)

    def _regex_source(self) -> str:
        source = self.literal
        if "l" in self.flags:
            return SPECIAL.sub(r"\\\g<0>", source)
        if self.fields[0] in ("upos", "xpos"):  # Where PRP$ and the full stop are tags.
            source = r"\." if source == "." else re.sub(r"\\?\$", r"\\$", source)

        def translated(found: re.Match[str]) -> str:
            if found[0] not in (r"\b", r"\B"):
                return _for_any_script(found[0])
            if found[0] == r"\B" or (found.start() > 0 and found.end() < len(source)):
                raise UnsupportedError(NO_BOUNDARY)
            self._word_edges.append(-1 if found.start() else 0)
            return ""

        return ESCAPE_OR_CLASS.sub(translated, source)

    def __call__(self, word: Word) -> bool:
        values = [value for field in self.fields if (value := word[field]) is not None]
        if values and self.is_feature:
            values = list(parse_feats(values[0]).get(self.attribute, ()))
        return any(map(self.accepts, values))

    def accepts(self, value: str) -> bool:
        value = self._normal(value)
        if self.regex is None:
            return value == self.literal
        if self._word_edges and not all(re.match(r"\w", value[at:]) for at in self._word_edges):
            return False
        return self.regex.fullmatch(value.encode(errors="replace")) is not None


def reader_of(
    field: str, comparisons: Iterable[Comparison]
) -> Callable[[Iterable[Token]], Iterator[str | None]]:
    """What gives the field's value for each token of a sentence.

    Where the pattern only asks for certain words, any other reads as None. That leaves few
    different tokens to test.
    """
    value_of = itemgetter(Token._fields.index(field))
    own = [comparison for comparison in comparisons if field in comparison.fields]
    if field not in ("form", "lemma") or any(comparison.regex for comparison in own):
        return partial(map, value_of)
    wanted = {normalize(form, each.literal): each.literal for each in own for form in FORMS}
    return lambda sentence: map(wanted.get, map(value_of, sentence))


def compile_regex(source: str, longest: bool = False) -> Any:
    """RE2's, for UTF-8 bytes. Raises `ValueError` with its message."""
    import re2  # `import hinshi` is quicker without it.

    options = re2.Options()
    options.log_errors, options.never_capture, options.dot_nl = False, True, True
    options.longest_match = longest
    try:
        return re2.compile(source.encode(errors="replace"), options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None


def _lists_upos(value: str, flags: str) -> bool:
    tags = value.upper() if "c" in flags else value
    return all(tag in UPOS for tag in tags.strip("()").split("|"))


def _for_any_script(piece: str) -> str:
    """An escape or a class, with the meaning that it has outside ASCII too."""
    if piece == r"\W":
        return f"[^{WORD_CHARACTERS}]"
    if piece.startswith("[:") and piece.endswith(":]"):
        raise UnsupportedError(f"a class needs two pairs of brackets; write [{piece}]")
    if not piece.startswith("["):
        return f"[{CLASSES[piece]}]" if piece in CLASSES else piece
    if piece.startswith(r"[^\W"):  # As in [^\W\d_], which is a letter.
        others = piece[4:-1]
        if others in ("", r"\d_", r"_\d"):
            return r"[\pL\pM]" if others else f"[{WORD_CHARACTERS}]"

    def inside_class(found: re.Match[str]) -> str:
        if found[0] == r"\W" or found[0].startswith("[:^"):
            raise UnsupportedError(rf"{found[0]} in a class is only for ASCII; negate the class")
        return CLASSES.get(found[0], found[0])

    return re.sub(r"\\.|\[:\^?\w+:\]", inside_class, piece)
