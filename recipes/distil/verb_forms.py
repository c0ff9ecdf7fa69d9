"""A dictionary of verb forms, since a small treebank of news has few persons and irregular verbs.

A file of recipes/verbs has a rule on each line: `PATTERN > STEM... + ENDING...`. Every rule whose
regular expression matches an infinitive gives each stem with each ending, where `-` is none.
The rules make far too many forms, and only those that are known words are kept.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path

from hinshi.formats import read_tagged
from hinshi.io.files import read_lines, writing
from recipes.distil.silver import silver_rows

VERBS = ("VERB", "AUX")
LEAST_USES = 2  # A verb that is seen once may be a slip.


def count_infinitives(treebanks: Iterable[Path], silver: Iterable[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for sentence in chain.from_iterable(map(read_tagged, treebanks)):
        words = zip(sentence.lemmas, sentence.upos, strict=False)
        counts.update(lemma for lemma, upos in words if lemma and upos in VERBS)
    for rows in chain.from_iterable(map(silver_rows, silver)):
        counts.update(row[0].lower() for row in rows if row[3].endswith("VerbForm=Inf"))
    return counts


def conjugate(infinitive: str, rules: Sequence[str]) -> Iterator[str]:
    for rule in rules:
        pattern, _, rest = rule.partition(" > ")
        if match := re.fullmatch(pattern, infinitive):
            stems, _, endings = rest.partition(" + ")
            for stem, ending in product(map(match.expand, stems.split()), endings.split() or "-"):
                yield stem + ending.strip("-")


def write_verb_forms(
    rules: Path, infinitives: Counter[str], known: Container[str], output: Path
) -> None:
    lines = [line for line in read_lines(rules) if line and not line.startswith("#")]
    with writing(output) as write:
        write(b"form\tlemma\ttag\n")
        for verb, uses in sorted(infinitives.items()):
            if uses < LEAST_USES or verb not in known:
                continue
            if forms := sorted(form for form in set(conjugate(verb, lines)) if form in known):
                write("".join(f"{form}\t{verb}\tVERB\n" for form in [verb, *forms]).encode())
