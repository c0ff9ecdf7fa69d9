"""Tagged sentences from files with a word, its tag and perhaps its lemma on each line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from sys import intern

from hinshi.corpus.columns import (
    FULL_STOPS,
    HEADER,
    UPOS,
    is_markup,
    items_of,
    one_tag_sentence,
    place_tags,
    resembles,
    share,
    value_of,
)
from hinshi.corpus.sentence import Sentence
from hinshi.errors import InputError

BLOCK_ELEMENTS = "s|p|doc|text"
ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
LINES_TO_JUDGE_BY = 2000
NOT_A_TAG = r"O|[BI]-.+|.+=.+|-?[0-9]+([.,][0-9]+)?"  # Chunks or names, features, numbers.


def marks_sentences(text: str) -> bool:
    """Whether <s> or blank lines divide these lines. If not, full stops have to."""
    return re.search(r"^[ \t]*<s[ >]|[^\s>][ \t]*\n[ \t]*\n\s*\S", text, re.MULTILINE) is not None


def is_spaced(lines: Sequence[str]) -> bool:
    """Whether spaces separate the columns, rather than the syllables of some words."""
    rows = [line.strip() for line in lines if line.strip() and not is_markup(line)]
    return not any("\t" in row for row in rows) and share(" " in row for row in rows) > 0.9


def read(lines: Iterable[str], source: str) -> list[Sentence]:
    lines = iter(lines)
    head = list(islice(lines, LINES_TO_JUDGE_BY))
    if _is_quoted(head):
        head, lines = list(map(_unquoted, head)), map(_unquoted, lines)
    first = next((at for at, line in enumerate(head) if line.strip()), 0)
    if head and re.match(HEADER, head[first]):
        head[first] = ""
    layout = _Layout(head, source)
    return place_tags(_sentences(chain(head, lines), layout, source))


def _is_quoted(lines: Sequence[str]) -> bool:
    """Whether a spreadsheet or a data frame has quoted every word, or else the quotation marks."""
    words = [line.partition("\t")[0] for line in lines if "\t" in line]
    if any(map(is_markup, lines)) or '"' in words:
        return False
    return '""""' in words or share(word[:1] == word[-1:] == '"' for word in words) > 0.9


def _unquoted(line: str) -> str:
    return "\t".join(
        cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell
        for cell in line.split("\t")
    )


class _Layout:
    """How a file's rows are divided, and what their third column is."""

    def __init__(self, head: Sequence[str], source: str) -> None:
        self.marked = marks_sentences("\n".join(head))
        numbered = [(number, line) for number, line in enumerate(head, 1) if _is_row(line)]
        self.tabbed = any("\t" in line.strip() for _, line in numbered)
        rows = [line.split("\t") if self.tabbed else items_of(line) for _, line in numbered]
        rows = [row for row in rows if len(row) > 1]
        self.width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 2
        self.tags = {row[1].strip() for row in rows if len(row) == self.width}
        if share(row[0].isdecimal() for row in rows) > 0.9:
            fault = "column 1 holds numbers; expected the word there, or CoNLL-U's 10 columns"
            raise InputError(source, numbered[0][0], fault)
        if self.width == 9:
            fault = "found 9 columns; if this is CoNLL-U, is the ID column missing?"
            raise InputError(source, numbered[0][0], fault)
        thirds = [(row[0], row[2]) for row in rows if len(row) > 2 and _lemma(row[2])]
        self.has_lemmas = share(resembles(form, lemma) for form, lemma in thirds) > 0.5
        pairs = [(row[1].strip(), row[2].strip()) for row in rows if len(row) > 2]
        self.has_both_tags = not self.has_lemmas and _are_upos_and_xpos(pairs)

    def cells(self, line: str) -> list[str]:
        """The word, the tag and the third column."""
        if self.tabbed and "\t" in line:
            cells = line.split("\t")
        else:
            cells = items_of(line)
            if len(cells) > (1 if self.tabbed else self.width):
                cells = self._with_spaced_word(cells)
        if not cells[0].strip():
            raise ValueError("the word in column 1 is empty; are the columns shifted?")
        return [*cells, "", ""]

    def _with_spaced_word(self, items: list[str]) -> list[str]:
        at = next((at for at in range(1, len(items)) if items[at] in self.tags), None)
        if at is not None:
            return [" ".join(items[:at]), items[at], " ".join(items[at + 1 :])]
        if self.tabbed:
            return [" ".join(items)]
        if self.width == 2 and items[-1].isupper():
            return [" ".join(items[:-1]), items[-1]]
        raise ValueError(
            f"expected {self.width} columns, found {len(items)} "
            "(if words hold spaces, separate the columns by tabs)"
        )


def _are_upos_and_xpos(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these are the two, in either order, and not UPOS with some other column."""
    is_upos = [share(pair[column] in UPOS for pair in pairs) > 0.5 for column in (0, 1)]
    if is_upos[0] == is_upos[1]:
        return False
    pairs = pairs if is_upos[0] else [(upos, xpos) for xpos, upos in pairs]
    # XPOS tags are few, unlike glosses, and nearly always tell the UPOS, unlike relations.
    likeliest = {xpos: upos for (upos, xpos), _ in reversed(Counter(pairs).most_common())}
    fitting = (
        likeliest[xpos] == upos and not re.fullmatch(NOT_A_TAG, xpos) for upos, xpos in pairs
    )
    return len(likeliest) <= 20 + len(pairs) / 5 and share(fitting) > 0.85


def _is_row(line: str) -> bool:
    if line.startswith("# ") and "\t" not in line:
        cells = line.split()[1:]  # A comment, unless it is the word # with a tag.
        return len(cells) == 1 or "#" in cells[:2] or "".join(cells[:1]).isupper()
    return bool(line.strip()) and not (is_markup(line) or line.startswith("-DOCSTART-"))


def _unescape(cell: str) -> str:
    if "&" not in cell:
        return cell
    return re.sub("|".join(ENTITIES), lambda entity: ENTITIES[entity[0]], cell)


def _lemma(cell: str) -> str | None:
    # TreeTagger writes these for unknown words and numbers.
    return None if cell.strip() in ("<unknown>", "@card@") else value_of(_unescape(cell))


def _sentences(lines: Iterable[str], layout: _Layout, source: str) -> Iterator[Sentence]:
    sentence = one_tag_sentence([], [], source, 0)
    for number, line in enumerate(lines, 1):
        if _is_row(line):
            try:
                form, tag, third = layout.cells(line)[:3]
            except ValueError as fault:
                raise InputError(source, number, str(fault)) from None
            sentence.line = sentence.line or number
            sentence.forms.append(intern(_unescape(form.strip())))
            sentence.upos.append(value_of(_unescape(third)) if layout.has_both_tags else None)
            sentence.xpos.append(value_of(_unescape(tag)))
            if layout.has_lemmas:
                sentence.lemmas.append(_lemma(third))
            ends = not layout.marked and sentence.forms[-1] in FULL_STOPS
        else:
            ends = re.match(rf"\s*($|</?({BLOCK_ELEMENTS})[ >])", line) is not None
        if ends and sentence.forms:
            yield sentence
            sentence = one_tag_sentence([], [], source, 0)
    if sentence.forms:
        yield sentence
