"""Reading tagged sentences from the Penn Treebank's trees (.mrg) and chunked files (.pos)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from sys import intern

from hinshi.errors import InputError
from hinshi.formats.columns import assign_tagset, cell_value, single_tag_sentence
from hinshi.formats.inline_layout import InlineLayout, find_separator
from hinshi.formats.lines import split_items
from hinshi.formats.sentence import Sentence
from hinshi.io.files import InputFile

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
COPYRIGHT_PREFIX = "*x*"  # Each line of a file's copyright notice starts with this.
TREE_STARTS = ("( (", "((", "(ROOT", "(TOP")
CLOSING_TAGS = ("''", ")", "-RRB-", ".")  # These may follow a sentence's full stop.
HEAD_LINES = 500
MIN_SLASH_FRACTION = 0.6  # A file is chunked if this fraction of its items is word/TAG.


def read(file: InputFile) -> Iterator[Sentence]:
    """Yield the sentences of either kind of Penn Treebank file."""
    lines = ("" if line.startswith(COPYRIGHT_PREFIX) else line for line in file.lines())
    head = list(islice(lines, HEAD_LINES))
    if find_separator(head, MIN_SLASH_FRACTION) == "/":
        sentences = _read_chunked(chain(head, lines), file.name)
    else:
        sentences = _read_trees(chain(head, lines), file.name)
    return assign_tagset(sentences)


def _new_sentence(source: str, line: int = 0) -> Sentence:
    return single_tag_sentence(forms=[], tags=[], source=source, line=line)


def _add_word(sentence: Sentence, form: str, tag: str | None) -> None:
    form = BRACKETS.get(form) or form.replace("\\/", "/").replace("\\*", "*")
    if tag:
        # Where the annotators allowed two tags, as in JJ|NN, the first is used.
        tag = intern(tag.partition("|")[0])
    sentence.forms.append(intern(form))
    sentence.upos.append(None)
    sentence.xpos.append(tag)


def _read_trees(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    """Yield the leaves of each tree, such as ( (S (NP (NNS Dogs)) (VP (VBP bark))))."""
    sentence = _new_sentence(source)
    depth = 0
    atoms: list[str] = []  # The labels and words since the last bracket.
    is_leaf = False  # Whether the last bracket was an opening one.
    for line_number, line in enumerate(lines, 1):
        if depth and line.startswith(TREE_STARTS):
            break  # The next tree starts before this one has ended.
        for piece in re.findall(r"[()]|[^\s()]+", line):
            if piece == "(":
                if not depth:
                    sentence = _new_sentence(source, line_number)
                depth += 1
                atoms = []
                is_leaf = True
            elif not depth:
                raise InputError(source, line_number, f"{piece[:40]!r} is outside any tree")
            elif piece != ")":
                atoms.append(piece)
            else:
                if is_leaf and len(atoms) == 2:
                    tag, form = atoms
                    if tag != "-NONE-":
                        _add_word(sentence, form, tag)
                elif is_leaf or atoms:
                    found = " ".join(atoms)[:40]
                    raise InputError(source, line_number, f"expected (TAG word), found {found!r}")
                depth -= 1
                atoms = []
                is_leaf = False
                if not depth and sentence.forms:
                    yield sentence
    if depth:
        raise InputError(source, sentence.line, "this tree lacks a closing bracket")


def _read_chunked(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    """Yield the sentences of lines such as "[ The/DT dogs/NNS ]" and "bark/VBP ./.".

    A sentence ends after its full stop and any closing punctuation, at a rule (====), or at a blank
    line. A blank line that directly follows a chunk does not count, as it may be in a sentence.
    """
    layout = InlineLayout()
    sentence = _new_sentence(source)
    after_full_stop = False
    after_break = False
    after_chunk = False
    in_chunk = False
    for line_number, line in enumerate(lines, 1):
        is_rule = line.startswith("====")
        if is_rule or not line.strip():
            if is_rule or not after_chunk:
                after_break = True
            after_chunk = False
            continue
        for item in split_items(line):
            if item in ("[", "]"):
                in_chunk = item == "["
                after_chunk = item == "]"
                continue
            form, cell = layout.split_item(item)
            tag = cell_value(cell)
            starts_sentence = after_break
            if after_full_stop:  # Then closing punctuation still belongs to the sentence.
                starts_sentence = tag not in CLOSING_TAGS
            if starts_sentence and sentence.forms:
                yield sentence
                sentence = _new_sentence(source)
            if not sentence.forms:
                sentence.line = line_number
            _add_word(sentence, form, tag)
            if tag == "." and not in_chunk:
                after_full_stop = True
            elif tag not in CLOSING_TAGS:
                after_full_stop = False
            after_break = False
            after_chunk = False
    if sentence.forms:
        yield sentence
