"""Prepare the treebanks: correct their lemmas, and bring them into one set of conventions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hinshi.formats import Sentence
from hinshi.io.files import read_lines, writing
from hinshi.training.data.conventions import in_first_conventions
from hinshi.training.reporting import report_nothing
from recipes.languages.silver import SilverSentence, best_label

# Columns of CoNLL-U.
ID = 0
FORM = 1
LEMMA = 2
UPOS = 3

# Inside a compound, a part may be this many letters shorter than its lemma.
MAX_SHORTENING = 3


def write_corrected_treebank(
    source: Path, output: Path, rules: dict[str, Any], keep_lemmas: bool
) -> None:
    """Copy a CoNLL-U file with its lemmas corrected by `rules`, or left out."""
    lines = []
    for line in read_lines(source):
        cells = line.split("\t")
        if cells[ID].isdigit():
            if keep_lemmas:
                cells[LEMMA] = correct_lemma(cells[FORM], cells[LEMMA], cells[UPOS], rules)
            else:
                cells[LEMMA] = "_"
        lines.append("\t".join(cells) + "\n")
    with writing(output) as write:
        write("".join(lines).encode())


def correct_lemma(form: str, lemma: str, upos: str, rules: dict[str, Any]) -> str:
    """Return the lemma to train on. `rules` is the table `lemmas` of a language's settings."""
    if rules["name_is_its_lemma"] and upos == "PROPN":
        return form
    is_spelled_out_acronym = form.isupper() and len(lemma) > 2 * len(form)
    if rules["acronym_is_its_lemma"] and is_spelled_out_acronym:
        return form

    # In other tokens, such as the hashtag "#talvi", a mark belongs to the lemma.
    if form.replace("-", "").isalpha():
        comment_mark = rules["comment_mark"]
        if comment_mark and not lemma.startswith(comment_mark):
            lemma = lemma.partition(comment_mark)[0]
        compound_mark = rules["compound_mark"]
        if compound_mark and compound_mark in lemma.strip(compound_mark):
            lemma = _join_compound(form.lower(), lemma.split(compound_mark), upos)

    plain_form = form.lower().replace("’", "'")
    for listed_lemma, forms in rules["words"].get(upos, {}).items():
        if plain_form in forms:
            return listed_lemma
    return lemma


def _join_compound(form: str, parts: list[str], upos: str) -> str:
    """Join the lemmas of a compound's parts, spelling all but the last as in the form.

    "parlementsleden" with the parts "parlement" and "lid" gives "parlementslid".
    """
    modifier = "".join(parts[:-1])
    head = parts[-1]
    if upos == "VERB":
        # A Dutch particle may stand elsewhere in the sentence, as in "sta ... op".
        return modifier + head if form.startswith(modifier) else head

    # Find the head in the form by its first two letters, or by one if its vowel changes.
    head_start = form.find(head[:2].lower(), max(len(modifier) - MAX_SHORTENING, 1))
    if head_start < 0:
        head_start = form.find(head[:1].lower(), len(modifier))
    if head_start <= 0:
        return modifier + head
    return modifier[:1] + form[1:head_start] + head  # The first letter keeps the lemma's case.


def in_main_conventions(
    main: list[Sentence], others: Sequence[Sentence], silver: Iterable[SilverSentence]
) -> list[Sentence]:
    """Return all the sentences, without the labels of `others` that `main` would not give.

    Most main treebanks are too small to show all their conventions. The silver text follows the
    same ones, so it is counted as part of the main treebank.
    """
    reference = main + [to_sentence(words, main[0].source) for words in silver]
    filtered = in_first_conventions([*reference, *others], report_nothing)[len(reference) :]
    known_xpos = {xpos for sentence in reference for xpos in sentence.xpos}
    known_feats = {feats for sentence in reference for feats in sentence.feats}

    sentences = list(main)
    for sentence in filtered:
        xpos = [tag if tag in known_xpos else None for tag in sentence.xpos]
        feats = [bundle if bundle in known_feats else None for bundle in sentence.feats]
        sentences.append(replace(sentence, xpos=xpos, feats=feats))
    return sentences


def to_sentence(words: SilverSentence, source: str) -> Sentence:
    """Turn a silver sentence into a tagged one, with each word's most probable labels."""
    return Sentence(
        forms=[word.form for word in words],
        upos=[best_label(word.upos) for word in words],
        xpos=[None if word.xpos == "_" else best_label(word.xpos) for word in words],
        feats=[best_label(word.feats) or None for word in words],
        source=source,
    )
