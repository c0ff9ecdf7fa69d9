"""The facts that the vocabulary can record about a token."""

from enum import IntFlag


class Trait(IntFlag):
    """The bits of `WordInfo::traits` in native/segmenting/raw_token.hpp."""

    NONE = 0
    SEEN_LOWER = 1  # It is often in lower case inside a sentence.
    SEEN_CAPITAL = 2  # It is often capitalized inside a sentence.
    STARTER = 4  # With a capital, it mostly starts a sentence, as "However" does.
    VERB = 8
    ABBREVIATION = 16
    NEEDS_CAPITAL = 32  # "Sat." is an abbreviation, but "sat." is not.
    NEEDS_NUMBER = 64  # "No." is an abbreviation only before a number.
    TITLE = 128  # "Dr." is followed by a name.
