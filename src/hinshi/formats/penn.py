"""Tagged sentences from the Penn Treebank's trees (.mrg) and its chunked word/TAG files (.pos)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from sys import intern

from hinshi.errors import InputError
from hinshi.formats.columns import one_tag_sentence, place_tags, value_of
from hinshi.formats.inline_layout import InlineLayout, separator_of
from hinshi.formats.lines import items_of
from hinshi.formats.sentence import Sentence
from hinshi.io.files import InputFile

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
NOTICE = "*x*"  # Begins each line of a file's copyright notice.
CLOSING_TAGS = ("''", ")", "-RRB-", ".")


def read(file: InputFile) -> Iterator[Sentence]:
    lines = ("" if line.startswith(NOTICE) else line for line in file.lines())
    head = list(islice(lines, 500))
    sentences = _chunked_sentences if separator_of(head, 0.6) == "/" else _tree_sentences
    return place_tags(sentences(chain(head, lines), file.name))


def _add(sentence: Sentence, form: str, tag: str | None) -> None:
    form = BRACKETS.get(form) or form.replace("\\/", "/").replace("\\*", "*")
    sentence.forms.append(intern(form))
    sentence.upos.append(None)
    # Where the annotators allowed two tags, as in JJ|NN, the first is taken.
    sentence.xpos.append(tag and intern(tag.partition("|")[0]))


def _tree_sentences(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    sentence = one_tag_sentence([], [], source, 0)
    depth, labels, innermost = 0, list[str](), False
    for number, line in enumerate(lines, 1):
        if depth and line.startswith(("( (", "((", "(ROOT", "(TOP")):
            break  # The next tree begins inside this one.
        for piece in re.findall(r"[()]|[^\s()]+", line):
            if piece == "(":
                if not depth:
                    sentence = one_tag_sentence([], [], source, number)
                depth, labels, innermost = depth + 1, [], True
            elif not depth:
                raise InputError(source, number, f"{piece[:40]!r} is outside any tree")
            elif piece != ")":
                labels.append(piece)
            else:
                if len(labels) != (2 if innermost else 0):
                    found = " ".join(labels)[:40]
                    raise InputError(source, number, f"expected (TAG word), found {found!r}")
                if innermost and labels[0] != "-NONE-":
                    _add(sentence, labels[1], labels[0])
                depth, labels, innermost = depth - 1, [], False
                if not depth and sentence.forms:
                    yield sentence
    if depth:
        raise InputError(source, sentence.line, "this tree lacks a closing bracket")


def _chunked_sentences(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    """A blank line after a chunk may fall inside a sentence, so there the full stops decide."""
    sentence = one_tag_sentence([], [], source, 0)
    stopped = ended = in_chunk = after_chunk = False
    for number, line in enumerate(lines, 1):
        if line.startswith("====") or not line.strip():
            ended = ended or bool(line.strip()) or not after_chunk
            after_chunk = False
            continue
        for item in items_of(line):
            if item in ("[", "]"):
                in_chunk, after_chunk = item == "[", item == "]"
                continue
            form, cell = InlineLayout().parts(item)
            tag = value_of(cell)
            if sentence.forms and (tag not in CLOSING_TAGS if stopped else ended):
                yield sentence
                sentence = one_tag_sentence([], [], source, 0)
            sentence.line = sentence.line or number
            _add(sentence, form, tag)
            stopped = (tag == "." and not in_chunk) or (stopped and tag in CLOSING_TAGS)
            ended = after_chunk = False
    if sentence.forms:
        yield sentence
