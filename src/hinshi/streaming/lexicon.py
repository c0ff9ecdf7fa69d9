"""A user's lexicon as a file: on each line a word, and then the tags that it may get."""

from __future__ import annotations

import re
from collections.abc import Collection

from hinshi.corpus.columns import HEADER
from hinshi.corpus.lines import items_of
from hinshi.errors import InputError
from hinshi.files import FilePath, read_lines, source_name


def read_lexicon(
    path: FilePath, known_tags: Collection[str], encoding: str | None = None
) -> dict[str, list[str]]:
    """A tab after the word lets it hold spaces. The lines of one word add up."""
    lexicon: dict[str, list[str]] = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not (line := line.strip()) or (not lexicon and re.match(HEADER, line)):
            continue
        word, tab, rest = line.partition("\t")
        word, *tags = [word.strip(), *items_of(rest)] if tab else items_of(line)
        # The comma is a tag itself, and may also separate them.
        tags = [part for tag in tags for part in ([tag] if tag in known_tags else tag.split(","))]
        tags = [tag if tag in known_tags else tag.upper() for tag in tags if tag]
        unknown = next((tag for tag in tags if tag not in known_tags), None)
        if tags and not unknown:
            lexicon.setdefault(word, []).extend(tags)
        elif not line.startswith("#"):
            fault = "expected a word and its tags, separated by a tab or spaces"
            if unknown:
                fault = f"the model has no tag {unknown!r}; it has {' '.join(sorted(known_tags))}"
            raise InputError(source_name(path), number, fault)
    return lexicon
