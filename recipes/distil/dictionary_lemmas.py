"""Lemmas for silver text, from simplemma's dictionaries of forms.

A teacher that has seen only a small treebank knows no more lemmas than the student's own rules do.
The dictionaries have no parts of speech, so a lemma is taken only if it ends as those of the
word's UPOS do: the German adjective "erhöhte" does not get the verb "erhöhen".
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from hinshi.files import read_lines, writing
from hinshi.formats import read_tagged

# Dictionaries and treebanks disagree on the lemmas of the others, and a treebank has most of them.
PARTS = ("NOUN", "VERB", "ADJ")
ENDING = 3  # letters
LEAST_FIT = 0.2  # against the part of speech that an ending is most typical of


def ending(lemma: str) -> tuple[bool, str]:
    return lemma[:1].isupper(), lemma[-ENDING:].lower()


def lemma_finder(language: str, treebanks: Iterable[Path]) -> Callable[[str, str], str]:
    """It takes a form and its UPOS, and gives the lemma or "_"."""
    dictionary = DefaultDictionaryFactory().get_dictionary(language)
    lemmas = defaultdict(set)
    for sentence in chain.from_iterable(map(read_tagged, treebanks)):
        for lemma, upos in zip(sentence.lemmas, sentence.upos, strict=False):
            lemmas[upos].add(lemma or "")
    endings = {upos: Counter(map(ending, lemmas[upos])) for upos in PARTS}
    capitals = {upos: 2 * sum(map(str.istitle, lemmas[upos])) > len(lemmas[upos]) for upos in PARTS}

    def fits(lemma: str, upos: str) -> bool:
        shares = {part: (endings[part][ending(lemma)] + 1) / len(lemmas[part]) for part in PARTS}
        is_typical = shares[upos] >= LEAST_FIT * max(shares.values())
        return lemma in lemmas[upos] or (is_typical and lemma[0].isupper() == capitals[upos])

    @cache
    def find(form: str, upos: str) -> str:
        if upos == "PROPN":
            lemma = dictionary.get(form, "")
            return lemma if lemma.istitle() and lemma.lower()[:3] == form.lower()[:3] else "_"
        upos = "VERB" if upos == "AUX" else upos
        found = map(dictionary.get, (form.lower(), form.capitalize()) if upos in PARTS else ())
        return next((lemma for lemma in found if lemma and fits(lemma, upos)), "_")

    return find


def with_lemmas(
    silver: Sequence[Path], language: str, treebanks: Iterable[Path], output: Path
) -> list[Path]:
    """One silver file in the place of all, in which only the lemmas differ."""
    find = lemma_finder(language, treebanks)

    def relabelled(line: str) -> str:
        if not line.strip():
            return "\n"
        form, upos, xpos, feats = f"{line}\t\t".split("\t")[:4]
        return f"{form}\t{upos}\t{xpos}\t{feats}\t{find(form, upos.partition(' ')[0])}\n"

    with writing(output) as write:
        for path in silver:
            write("".join(map(relabelled, chain(read_lines(path), [""]))).encode())
    return [output]
