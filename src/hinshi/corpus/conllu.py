"""Tagged sentences from CoNLL-U, and from CoNLL-X, whose first eight columns are the same."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from sys import intern

from hinshi.corpus.columns import place_tags, value_of
from hinshi.corpus.sentence import Sentence, SurfaceToken
from hinshi.errors import InputError

COLUMNS = 10


def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    sentence = Sentence([], [], [], source=source, starts_paragraph=True)
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            if sentence.forms:
                yield _finished(sentence)
                sentence = Sentence([], [], [], source=source)
        elif line[0] == "#":
            _add_comment(sentence, line)
        else:
            try:
                _add_row(sentence, line.split("\t"))
            except ValueError as fault:
                raise InputError(source, number, str(fault)) from None
            sentence.line = sentence.line or number
    if sentence.forms:
        yield _finished(sentence)


def read_conllx(lines: Iterable[str], source: str) -> list[Sentence]:
    """As CoNLL-U, but the last two columns may be left out, and two may hold one tag set."""
    padded = (line + "\t_\t_" if line.count("\t") == COLUMNS - 3 else line for line in lines)
    sentences = list(read(padded, source))
    if any(any(s.upos) and any(s.xpos) and s.upos != s.xpos for s in sentences):
        return sentences
    for sentence in sentences:
        sentence.xpos = sentence.xpos if any(sentence.xpos) else sentence.upos
        sentence.upos = [None] * len(sentence.forms)
    return place_tags(sentences)


def _add_comment(sentence: Sentence, line: str) -> None:
    key, _, value = line[1:].partition("=")
    if key.strip() == "text":
        sentence.text = value.strip()
    elif key.strip().startswith(("newpar", "newdoc")):
        sentence.starts_paragraph = True


def _add_row(sentence: Sentence, cells: list[str]) -> None:
    if len(cells) != COLUMNS and (len(cells) < COLUMNS or "".join(cells[COLUMNS:]).strip()):
        hint = " (are they separated by spaces?)" if " " in cells[0] else ""
        if len(cells) == COLUMNS - 1 and not cells[0][:1].isdecimal():
            hint = " (is the ID column missing?)"
        raise ValueError(f"expected {COLUMNS} tab-separated columns, found {len(cells)}{hint}")
    index, form, lemma, upos, xpos, feats, head, relation, _, misc = cells[:COLUMNS]
    count, spaced = len(sentence.forms), "SpaceAfter=No" not in misc
    if index != str(count + 1):
        first, dash, last = index.partition("-")
        if dash and first == str(count + 1) and last.isdecimal() and int(last) > count + 1:
            sentence.multiword_tokens.append(SurfaceToken(intern(form), count, int(last), spaced))
        elif not index.startswith(f"{count}."):  # An empty node has no form in the text.
            hint = " (is a blank line missing above it?)" if index == "1" else ""
            raise ValueError(f"expected ID {count + 1} in column 1, found {index[:40]!r}{hint}")
        return
    if not form:
        raise ValueError("the word in column 2 is empty")
    if not head.isdecimal() and value_of(head):
        raise ValueError(f"expected a head's number or _ in column 7, found {head[:40]!r}")
    sentence.forms.append(intern(form))
    sentence.lemmas.append("_" if lemma == form == "_" else value_of(lemma))
    sentence.upos.append(value_of(upos))
    sentence.xpos.append(value_of(xpos))
    sentence.feats.append(value_of(feats) or "_")
    sentence.heads.append(int(head) if head.isdecimal() else None)
    sentence.relations.append(value_of(relation))
    sentence.space_after.append(spaced)


def _finished(sentence: Sentence) -> Sentence:
    count = len(sentence.forms)
    if any(token.stop > count for token in sentence.multiword_tokens):
        fault = f"a range in this sentence runs past its last word, {count}"
        raise InputError(sentence.source, sentence.line, fault)
    if (head := max(filter(None, sentence.heads), default=0)) > count:
        fault = f"a head in this sentence is {head}, but it has only {count} words"
        raise InputError(sentence.source, sentence.line, fault)
    return sentence
