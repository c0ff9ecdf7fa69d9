"""The smallest part of a pattern, such as `xpos="VB.*"`: an attribute of a word, and a value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from operator import itemgetter
from typing import Any, Literal
from unicodedata import normalize

from hinshi.tokens import Token

Word = Mapping[str, "str | None"]  # those fields of a token that a pattern reads

BARE_TAG = ""  # The attribute of a tag that stands alone, which may be in either tag set.
FIELDS = {
    BARE_TAG: ("upos", "xpos"),
    "word": ("form",),
    "form": ("form",),
    "lemma": ("lemma",),
    "upos": ("upos",),
    "pos": ("upos",),
    "xpos": ("xpos",),
    "tag": ("xpos",),
    "feats": ("feats",),
}
FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
WORD_CHARACTERS = r"\pL\pM\pN_"
ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]?", re.DOTALL)


class Comparison:
    """An attribute that is not in `FIELDS` is a feature. The value is a regular expression."""

    def __init__(
        self, attribute: str, value: str, ignores_case: bool, places: tuple[int, int]
    ) -> None:
        self.attribute, self.value, self.ignores_case = attribute, value, ignores_case
        self.places = places  # of the attribute and of the value, in the pattern
        self.is_feature = attribute not in FIELDS
        self.fields = FIELDS.get(attribute, ("feats",))
        self.literal, self.regex = normalize("NFC", value), None
        source = self.literal
        if attribute == BARE_TAG:
            return
        if self.fields[0] in ("upos", "xpos"):  # Where PRP$ and the full stop are tags.
            source = r"\." if source == "." else re.sub(r"\\?\$", r"\\$", source)
        if ignores_case or SPECIAL.search(source):
            source = ESCAPE_OR_CLASS.sub(_for_any_script, source)
            self.regex = compile_regex(f"(?i){source}" if ignores_case else source)

    def __call__(self, word: Word) -> bool:
        values = [value for field in self.fields if (value := word[field]) is not None]
        if values and self.is_feature:
            values = features_of(values[0]).get(self.attribute, [])
        return any(map(self.accepts, values))

    def accepts(self, value: str) -> bool:
        value = normalize("NFC", value)
        if self.regex is None:
            return value == self.literal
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


def features_of(feats: str) -> dict[str, list[str]]:
    """A feature may have several values, as in "Case=Acc,Nom|Number=Sing"."""
    pairs = (feature.partition("=") for feature in feats.split("|"))
    return {name: values.split(",") for name, _, values in pairs if values}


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


def _for_any_script(match: re.Match[str]) -> str:
    r"""RE2's own \w is only ASCII."""
    if match[0].startswith("["):
        return re.sub(r"\\.", lambda m: WORD_CHARACTERS if m[0] == r"\w" else m[0], match[0])
    return {r"\w": f"[{WORD_CHARACTERS}]", r"\W": f"[^{WORD_CHARACTERS}]"}.get(match[0], match[0])
