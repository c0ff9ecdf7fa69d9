"""A lexicon as a file: on each line a word, the tags that it may get, and perhaps its lemma."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from hinshi.errors import InputError
from hinshi.io.decoding import EncodingError
from hinshi.io.file_types import NOT_TEXT, NotTextError
from hinshi.io.files import FilePath
from hinshi.io.tables import WordTable, read_table

WANTED = ("form", "tag", "tag", "upos", "xpos", "lemma")
ORDER = ("form", "tag", "lemma")

Tags = tuple[str, ...]


def read_lexicon(
    path: FilePath, known_tags: Collection[str], takes_bare_words: bool = False
) -> Iterator[tuple[str, Tags, str]]:
    """Each line's word, tags and lemma. Either of the last two may be empty, or both."""

    def is_tag(cell: str) -> bool:
        tags = _split_tags(cell, known_tags)
        return bool(tags) and all(tag in known_tags for tag in tags)

    try:
        yield from _entries(read_table(path, WANTED, ORDER, is_tag), known_tags, takes_bare_words)
    except (EncodingError, NotTextError) as error:  # Their advice, --encoding, is not for lexicons.
        cause = NOT_TEXT if isinstance(error, NotTextError) else error.fault
        raise InputError(error.source, error.line, f"{cause}; save the lexicon as UTF-8") from None


def _entries(
    table: WordTable, known_tags: Collection[str], takes_bare_words: bool
) -> Iterator[tuple[str, Tags, str]]:
    parsed: dict[str, Tags] = {}
    for line, word, text, second_text, upos, xpos, lemma in table:
        if second_text or upos or xpos:
            text = f"{text} {second_text} {upos} {xpos}"
        elif not text and not lemma:  # This line was typed with spaces.
            start, _, rest = word.partition(" ")
            if not takes_bare_words or rest.isupper():
                word, text = start, rest
        tags = parsed.get(text)
        if tags is None:
            tags = parsed[text] = _split_tags(text, known_tags)
            if unknown := next((tag for tag in tags if tag not in known_tags), None):
                known = " ".join(sorted(known_tags))
                raise table.error(line, f"the model has no tag {unknown!r}; it has {known}")
        if lemma and lemma != word:
            if lemma == "_":
                lemma = ""
            elif table.header is None and lemma in known_tags:
                raise table.error(line, f"expected a lemma, found the tag {lemma!r}")
            elif table.header is None and lemma.isdigit() and not any(map(str.isdigit, word)):
                raise table.error(line, f"expected a lemma, found a number, {lemma}")
        if not word or not (tags or lemma or takes_bare_words):
            raise table.error(line, "expected a word, its tags and perhaps its lemma")
        yield word, tags, lemma


def _split_tags(text: str, known_tags: Collection[str]) -> Tags:
    tags: list[str] = []
    for item in text.split():
        # The comma is a tag itself, and may also separate them.
        tags += [item] if item in known_tags else item.split(",")
    return tuple(tag if tag in known_tags else tag.upper() for tag in tags if tag not in ("", "_"))
