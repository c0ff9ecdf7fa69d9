"""The names that a header may give to the columns of a table of words."""

from __future__ import annotations

import re
from collections.abc import Sequence

# Patterns for each column, best first. They match a name in lower case, without its punctuation
# and spaces, so "Sentence #" and "sent_id" both name the column "sentence".
NAME_PATTERNS = {
    "form": ("forms?", "words?|wordforms?", "tokens?", "orth|surface|inflect(ion|ed)(form)?|text"),
    "lemma": ("lemma(s|ta)?|lemme|lema", "headword|base(form)?"),
    "upos": ("(upos|universalpos)(tag)?s?",),
    "xpos": ("xpos(tag)?s?",),
    "tag": ("c?pos(tag)?s?|partofspeech", "tags?", "labels?|category|msd", r"(?![ux]pos)\w*tags?"),
    "feats": ("feats|features|morph(ology)?",),
    "count": ("count|freq(uency)?",),
    "sentence": ("sent(ence)?(id|idx|index|no|num|number)?",),
    "document": ("doc(ument)?(id)?|file",),
    "position": ("start|position|(token|word)(id|idx|index|no)", "id"),
}
MAX_NAME_LENGTH = 100  # Any row may be tried as a header, and its cells may be long texts.


def columns_named(header: Sequence[str], column: str) -> list[int]:
    """Return the indices of the header cells that name `column`, with the best match first."""
    names = [re.sub(r"[\W_]", "", cell[:MAX_NAME_LENGTH]).lower() for cell in header]
    indices: list[int] = []
    for pattern in NAME_PATTERNS[column]:
        indices += [index for index, name in enumerate(names) if re.fullmatch(pattern, name)]
    return list(dict.fromkeys(indices))
