"""What a header may call the columns of a table of words."""

from __future__ import annotations

import re
from collections.abc import Sequence

# In lower case, and with only their letters. The earlier name is preferred.
NAMES = {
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
MAX_NAME_LENGTH = 100


def columns_named(header: Sequence[str], column: str) -> list[int]:
    """The indices of the cells that name this column, the preferred one first."""
    names = [re.sub(r"[\W_]", "", cell[:MAX_NAME_LENGTH]).lower() for cell in header]
    found = (
        index
        for pattern in NAMES[column]
        for index, name in enumerate(names)
        if re.fullmatch(pattern, name)
    )
    return list(dict.fromkeys(found))
