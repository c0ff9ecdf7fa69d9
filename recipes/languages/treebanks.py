"""The gold sentences: with their lemmas put right, and in the main treebank's conventions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hinshi.formats import Sentence
from hinshi.io.files import read_lines, writing
from hinshi.training.data.conventions import in_first_conventions
from recipes.languages.silver import Words, likeliest

FORM, LEMMA, UPOS = 1, 2, 3  # columns of CoNLL-U


def corrected_lemma(form: str, lemma: str, upos: str, rules: dict[str, Any]) -> str:
    """`rules` is a language's table `lemmas`."""
    if upos == "PROPN" and rules["name_is_its_lemma"]:
        return form
    if form.isupper() and rules["acronym_is_its_lemma"] and len(lemma) > 2 * len(form):
        return form
    if form.replace("-", "").isalpha():
        if mark := rules["comment_mark"]:
            lemma = lemma.partition(mark)[0] or lemma
        if (mark := rules["compound_mark"]) and mark in lemma.strip(mark):
            lemma = _joined(form.lower(), lemma.split(mark), upos)
    for right, forms in rules["words"].get(upos, {}).items():
        if form.lower().replace("’", "'") in forms:
            return right
    return lemma


def _joined(form: str, parts: list[str], upos: str) -> str:
    """A compound's lemma has the start of its form: "parlement_lid" is "parlementslid"."""
    head = "".join(parts[:-1])
    last = parts[-1]
    if upos == "VERB":  # A Dutch particle may stand elsewhere in the sentence.
        return head + last if form.startswith(head) else last
    start = form.find(last[:2].lower(), max(len(head) - 3, 1))
    if start < 0:
        start = form.find(last[:1].lower(), len(head))
    return head[:1] + form[1:start] + last if start > 0 else head + last


def write_corrected(source: Path, output: Path, rules: dict[str, Any], has_lemmas: bool) -> None:
    lines = []
    for line in read_lines(source):
        cells = line.split("\t")
        if cells[0].isdigit():
            lemma = corrected_lemma(cells[FORM], cells[LEMMA], cells[UPOS], rules)
            cells[LEMMA] = lemma if has_lemmas else "_"
        lines.append("\t".join(cells) + "\n")
    with writing(output) as write:
        write("".join(lines).encode())


def in_main_conventions(
    main: list[Sentence], others: Sequence[Sentence], silver: Iterable[Words]
) -> list[Sentence]:
    """Leaves out those labels of the other treebanks that the main one would not give.

    Most main treebanks are too small to tell, so the silver text, which follows their
    conventions, is counted with them.
    """
    reference = [*main, *(as_sentence(words, main[0].source) for words in silver)]
    judged = in_first_conventions([*reference, *others], lambda _: None)[len(reference) :]
    xpos = {tag for sentence in reference for tag in sentence.xpos}
    feats = {tag for sentence in reference for tag in sentence.feats}
    return main + [
        replace(
            sentence,
            xpos=[tag if tag in xpos else None for tag in sentence.xpos],
            feats=[tag if tag in feats else None for tag in sentence.feats],
        )
        for sentence in judged
    ]


def as_sentence(words: Words, source: str) -> Sentence:
    return Sentence(
        [word.form for word in words],
        [likeliest(word.upos) for word in words],
        [None if word.xpos == "_" else likeliest(word.xpos) for word in words],
        feats=[likeliest(word.feats) or None for word in words],
        source=source,
    )
