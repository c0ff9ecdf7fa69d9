"""Reading lexicon files, which list words with their allowed tags and perhaps their lemmas."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from hinshi.errors import InputError
from hinshi.io.decoding import EncodingError
from hinshi.io.file_types import NOT_TEXT, NotTextError
from hinshi.io.files import FilePath
from hinshi.io.tables import WordTable, read_table

COLUMNS = ("form", "tag", "tag", "upos", "xpos", "lemma")  # A header may have both "pos" and "tag".
DEFAULT_ORDER = ("form", "tag", "lemma")

Tags = tuple[str, ...]
# A word, its tags and its lemma. Lexicons can be large, and a plain tuple is quick to make.
LexiconRow = tuple[str, Tags, str]


def read_lexicon(
    path: FilePath, known_tags: Collection[str], takes_bare_words: bool = False
) -> Iterator[LexiconRow]:
    """Yield the word, tags and lemma of each row. The tags or the lemma may be empty.

    Both may be empty only with `takes_bare_words`. A tag that is not in `known_tags` raises
    `InputError`.
    """

    def is_tag(cell: str) -> bool:
        tags = _split_tags(cell, known_tags)
        return bool(tags) and all(tag in known_tags for tag in tags)

    try:
        table = read_table(path, COLUMNS, DEFAULT_ORDER, is_tag)
        yield from _parse_rows(table, known_tags, takes_bare_words)
    except (EncodingError, NotTextError) as error:
        # These errors suggest --encoding, which does not apply to lexicons.
        cause = NOT_TEXT if isinstance(error, NotTextError) else error.fault
        raise InputError(error.source, error.line, f"{cause}; save the lexicon as UTF-8") from None


def _parse_rows(
    table: WordTable, known_tags: Collection[str], takes_bare_words: bool
) -> Iterator[LexiconRow]:
    parsed_tags: dict[str, Tags] = {}  # Few distinct cells occur, so each is parsed once.
    for line, word, tag_text, second_tag, upos, xpos, lemma in table:
        if second_tag or upos or xpos:
            tag_text = f"{tag_text} {second_tag} {upos} {xpos}"
        elif not tag_text and not lemma:
            # The row may have been typed with a space for its tab, as in "rust NOUN".
            first_word, _, rest = word.partition(" ")
            if not takes_bare_words or rest.isupper():
                word = first_word
                tag_text = rest

        tags = parsed_tags.get(tag_text)
        if tags is None:
            tags = _split_tags(tag_text, known_tags)
            _check_tags(table, line, tags, known_tags)
            parsed_tags[tag_text] = tags

        if lemma and lemma != word:
            if lemma == "_":
                lemma = ""
            elif table.header is None:
                _check_lemma(table, line, word, lemma, known_tags)
        if not word or not (tags or lemma or takes_bare_words):
            raise table.error(line, "expected a word, its tags and perhaps its lemma")
        yield word, tags, lemma


def _check_tags(table: WordTable, line: int, tags: Tags, known_tags: Collection[str]) -> None:
    for tag in tags:
        if tag not in known_tags:
            known = " ".join(sorted(known_tags))
            raise table.error(line, f"the model has no tag {tag!r}; it has {known}")


def _check_lemma(
    table: WordTable, line: int, word: str, lemma: str, known_tags: Collection[str]
) -> None:
    """Reject a third column that holds a second tag or a frequency rather than a lemma."""
    if lemma in known_tags:
        raise table.error(line, f"expected a lemma, found the tag {lemma!r}")
    if lemma.isdigit() and not any(map(str.isdigit, word)):
        raise table.error(line, f"expected a lemma, found a number, {lemma}")


def _split_tags(text: str, known_tags: Collection[str]) -> Tags:
    """Split a cell such as "noun, VERB" into tags, in the model's letter case."""
    tags: list[str] = []
    for item in text.split():
        if item in known_tags:  # The comma separates tags, but it is also a tag itself.
            tags.append(item)
        else:
            tags += item.split(",")
    return tuple(tag if tag in known_tags else tag.upper() for tag in tags if tag not in ("", "_"))
