"""Turn WordNet's lemmas and irregular forms into a file for `hinshi train --dictionary`."""

from __future__ import annotations

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from hinshi.io.files import read_lines, writing
from hinshi.training.data.dictionary_file import read_dictionary

PARTS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
SENSE_KINDS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
ONE_WORD = re.compile(r"[A-Za-z]+")  # The tokeniser cuts the others apart.
PHRASAL = re.compile("[a-z]+_(out|up|down|off|in|on|away|over|around|about|through|back)")
SILENT_E = re.compile(r"(?<=.[^eoy])e$")
COMPOUNDS = {
    "noun": re.compile("(.+)(sis|child|tooth|foot|mouse|louse|wife|knife|leaf|shelf|wolf|life)"),
    "verb": re.compile("(re|un|up|in|mis|out|pre|off|over|fore|back|under|inter|counter)(.+)"),
}
COMMON_VERBS = 300
# Regular forms of which the treebanks have too few to teach the pattern: "ripest", "imperilled".
RARE_PATTERNS = {
    "noun": [(r".+[^sx]ful", 3, "sful")],
    "adj": [
        (r".{2,5}[^e]e", 0, "r st"),
        (r".{3,5}ey", 2, "ier iest"),
        (r".{3}[aeiou]l", 0, "ler lest"),
    ],
    "verb": [(r".{2,}[^aeiou][aeiou]l", 0, "led ling"), (r".+[^aeiou][aeiou]s", 0, "sed sing ses")],
}
CLASSICAL_ENDINGS = [("um", "a"), ("on", "a"), ("a", "ae"), ("us", "i"), ("is", "es")]
LISTED_FORMS = Path(__file__).with_name("forms.tsv")

Row = tuple[str, str, str, int]  # form, lemma, tag and count


def sense_counts(folder: Path) -> Counter[tuple[str, str]]:
    """How often each lemma and part of speech was seen in WordNet's tagged texts."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in read_lines(folder / "cntlist.rev"):
        key, _, count = line.split()
        lemma, sense = key.split("%")
        counts[lemma, SENSE_KINDS[sense[0]]] += int(count)
    return counts


def synsets(folder: Path, part: str) -> Iterator[set[str]]:
    """From the data file, since the index has no capitals."""
    for line in read_lines(folder / f"data.{part}"):
        if not line.startswith(" "):  # Such lines hold the licence.
            cells = line.split()
            words = (word.split("(")[0] for word in cells[4 : 4 + 2 * int(cells[3], 16) : 2])
            if part == "verb":  # "eke" is there only as "eke_out".
                words = (word.split("_")[0] if PHRASAL.fullmatch(word) else word for word in words)
            yield set(filter(ONE_WORD.fullmatch, words))


def classical_plurals(synonyms: set[str]) -> Iterator[tuple[str, str]]:
    """WordNet has "bacteria" as a synonym of "bacterium", and not as its plural."""
    for word in sorted(filter(str.islower, synonyms)):
        for singular, plural in CLASSICAL_ENDINGS:
            if word.endswith(singular) and word.removesuffix(singular) + plural in synonyms:
                yield word.removesuffix(singular) + plural, word


def dropped_g(verbs: list[str], irregular: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Forms such as "runnin'" and "makin", beside their full ones."""
    participles = {lemma: form for form, lemma in irregular if form.endswith("ing")}
    for verb in verbs:
        form = participles.get(verb) or SILENT_E.sub("", verb) + "ing"
        yield from ((form[:-1] + last, verb) for last in ("g", "", "'"))


def rare_regular_forms(lemmas: set[str], part: str) -> Iterator[tuple[str, str]]:
    for pattern, cut, endings in RARE_PATTERNS.get(part, ()):
        for lemma in sorted(filter(re.compile(pattern).fullmatch, filter(str.islower, lemmas))):
            yield from ((lemma[: len(lemma) - cut] + ending, lemma) for ending in endings.split())


def compounds(
    lemmas: set[str], irregular: list[tuple[str, str]], part: str
) -> Iterator[tuple[str, str]]:
    """WordNet's exceptions lack many forms that follow another's: "rewound", "eyeteeth"."""
    forms = defaultdict(list, {"sis": ["ses"]} if part == "noun" else {})
    for form, lemma in irregular:
        forms[lemma].append(form)
    for lemma in sorted(filter(str.islower, lemmas - forms.keys())):
        if match := COMPOUNDS[part].fullmatch(lemma):
            yield from ((match[1] + form, lemma) for form in forms.get(match[2], ()))


def rows(folder: Path) -> Iterator[Row]:
    counts = sense_counts(folder)
    for part, upos in PARTS.items():
        senses = list(synsets(folder, part))
        lemmas = set[str]().union(*senses)
        for lemma in sorted(lemmas):
            if part != "noun" or lemma.islower():
                yield lemma, lemma, upos, counts[lemma.lower(), part]
            elif lemma.isupper() and len(lemma) > 1:
                # An acronym may be either kind of noun. Other names need no entry.
                yield from ((lemma, lemma, tag, 0) for tag in ("NOUN", "PROPN"))
        irregular = [
            (form, base)
            for form, *bases in map(str.split, read_lines(folder / f"{part}.exc"))
            for base in bases
            if base in lemmas and ONE_WORD.fullmatch(form)
        ]
        if part in COMPOUNDS:
            irregular += compounds(lemmas, irregular, part)
        rare = [pair for pair in rare_regular_forms(lemmas, part) if pair[0] not in lemmas]
        yield from ((form, lemma, upos, 0) for form, lemma in irregular + rare)
        if part == "verb":
            common = sorted(lemmas, key=lambda lemma: (-counts[lemma, part], lemma))[:COMMON_VERBS]
            yield from ((form, lemma, "VBG", 0) for form, lemma in dropped_g(common, irregular))
        if part == "noun":
            for form, lemma in chain.from_iterable(map(classical_plurals, senses)):
                yield form, lemma, upos, counts[form, part]
    for row in read_dictionary(LISTED_FORMS).rows:
        yield row.form, row.lemma, row.tags.upos or row.tags.xpos, 0


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="its folder, such as /usr/share/wordnet")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args(argv)
    table = [("form", "lemma", "tag", "count"), *rows(arguments.wordnet)]
    with writing(arguments.output) as write:
        write("".join("\t".join(map(str, row)) + "\n" for row in table).encode())


if __name__ == "__main__":
    main()
