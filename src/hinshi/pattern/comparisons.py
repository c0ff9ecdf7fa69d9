"""The smallest part of a pattern, such as `xpos="VB.*"`: an attribute of a word, and a value."""

from __future__ import annotations

import re
from collections.abc import Mapping
from unicodedata import normalize

from hinshi.feats import parse_feats
from hinshi.glossary import UPOS
from hinshi.pattern import regex
from hinshi.pattern.hyphens import HYPHENS

# The fields of a token that a pattern reads, by name.
TokenFields = Mapping[str, str | None]

BARE_TAG = ""  # The attribute of a tag that stands alone, which may be in either tag set.
# Maps each attribute to the fields of `Token` that it reads. Any other attribute is a feature.
ATTRIBUTE_FIELDS = {
    BARE_TAG: ("upos", "xpos"),
    "word": ("form",),
    "form": ("form",),
    "lemma": ("lemma",),
    "upos": ("upos",),
    "pos": ("xpos",),  # As in CQP, unless the value lists only UPOS tags.
    "xpos": ("xpos",),
    "tag": ("xpos",),
    "feats": ("feats",),
}
LEXICAL_FIELDS = ("form", "lemma")
TAG_FIELDS = ("upos", "xpos")
COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
MISPLACED_BOUNDARY = (
    r"\b works only at the start and end of a value, which is matched against the whole word; "
    r'for a part of one, write "(.*\W)?part(\W.*)?"'
)


class Comparison:
    """A test of one attribute of a word. Call it with the word's fields.

    Args:
        attribute: A key of `ATTRIBUTE_FIELDS`, or the name of a feature.
        value: A regular expression for the whole attribute. A bare tag is literal.
        flags: CQP's flags: "c" ignores case, "d" ignores accents, and "l" makes the value literal.
        attribute_position, value_position: Where the two are in the pattern, for error messages.

    Raises:
        ValueError: The value is not a valid regular expression, or is an unsupported one.
    """

    def __init__(
        self,
        attribute: str,
        value: str,
        flags: str = "",
        attribute_position: int = 0,
        value_position: int = 0,
    ) -> None:
        self.attribute = attribute
        self.value = value
        self.flags = flags
        self.attribute_position = attribute_position
        self.value_position = value_position
        self.is_feature = attribute not in ATTRIBUTE_FIELDS
        self.fields = ATTRIBUTE_FIELDS.get(attribute, ("feats",))
        if attribute == "pos" and _lists_only_upos(value, flags):
            self.fields = ("upos",)
        self.reads_tags = self.fields[0] in TAG_FIELDS
        self.is_lexical = self.fields[0] in LEXICAL_FIELDS
        self.names_hyphen = value == "HYPH" or value.lstrip("\\") in HYPHENS

        self.literal = self._normalize(value)
        # RE2's \b knows only ASCII, so it is taken out of the value and checked separately. These
        # are the indices, 0 or -1, at which it asks for a word character.
        self._word_boundaries: list[int] = []
        self.regex = None
        if attribute != BARE_TAG and (flags or regex.SPECIAL_CHARACTER.search(value)):
            prefix = "(?i)" if "c" in flags else ""
            self.regex = regex.compile_regex(prefix + self._regex_source())

    def __call__(self, word: TokenFields) -> bool:
        for field in self.fields:
            value = word[field]
            if value is None:
                continue
            if self.is_feature:
                feature_values = parse_feats(value).get(self.attribute, ())
                return any(map(self.accepts, feature_values))
            if self.accepts(value):
                return True
        return False

    def accepts(self, value: str) -> bool:
        """Return whether one value of the attribute matches."""
        value = self._normalize(value)
        if self.regex is None:
            return value == self.literal
        for index in self._word_boundaries:
            if not re.match(r"\w", value[index:]):
                return False
        return self.regex.fullmatch(value.encode(errors="replace")) is not None

    def _normalize(self, text: str) -> str:
        if "d" in self.flags:
            text = COMBINING_ACCENT.sub("", normalize("NFD", text))
        return normalize("NFC", text)

    def _regex_source(self) -> str:
        source = self.literal
        if "l" in self.flags:
            return regex.escape(source)
        if self.reads_tags:  # "." and "PRP$" are tags, so here those characters need no escape.
            source = r"\." if source == "." else re.sub(r"\\?\$", r"\\$", source)
        return regex.ESCAPE_OR_CLASS.sub(self._translate, source)

    def _translate(self, match: re.Match[str]) -> str:
        """Return RE2's form of an escape or class. A word boundary is recorded and left out."""
        if match[0] not in (r"\b", r"\B"):
            return regex.to_unicode_class(match[0])
        is_at_start = match.start() == 0
        is_at_end = match.end() == len(match.string)
        if match[0] == r"\B" or not (is_at_start or is_at_end):
            raise regex.UnsupportedRegexError(MISPLACED_BOUNDARY)
        self._word_boundaries.append(0 if is_at_start else -1)
        return ""


def _lists_only_upos(value: str, flags: str) -> bool:
    tags = value.upper() if "c" in flags else value
    return all(tag in UPOS for tag in tags.strip("()").split("|"))
