"""Turn WordNet's lemmas and irregular forms into a file for `hinshi train --dictionary`."""

from __future__ import annotations

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import read_lines, writing
from hinshi.training.data.dictionary_file import read_dictionary

EXTRA_FORMS = Path(__file__).with_name("forms.tsv")

# WordNet's names of the parts of speech, and the digits that stand for them in a sense key.
UPOS_OF_PART = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
PART_OF_DIGIT = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# The tokenizer splits any other lemma into several words.
SINGLE_WORD = re.compile(r"[A-Za-z]+")
PHRASAL_VERB = re.compile("[a-z]+_(out|up|down|off|in|on|away|over|around|about|through|back)")
SILENT_E = re.compile(r"(?<=.[^eoy])e$")
# A compound's two parts. It inflects as its second part does.
COMPOUNDS = {
    "noun": re.compile("(.+)(sis|child|tooth|foot|mouse|louse|wife|knife|leaf|shelf|wolf|life)"),
    "verb": re.compile("(re|un|up|in|mis|out|pre|off|over|fore|back|under|inter|counter)(.+)"),
}
# The endings of Latin and Greek nouns, in the singular and the plural.
CLASSICAL_ENDINGS = [("um", "a"), ("on", "a"), ("a", "ae"), ("us", "i"), ("is", "es")]
# Only this many of the commonest verbs get colloquial forms such as "runnin'".
COLLOQUIAL_VERBS = 300


class InflectionPattern(NamedTuple):
    lemmas: str  # a regular expression
    removed: str
    endings: list[str]


# Regular forms of which the treebanks have too few to teach the pattern.
RARE_PATTERNS = {
    "noun": [InflectionPattern(r".+[^sx]ful", "ful", ["sful"])],  # cupsful
    "adj": [
        InflectionPattern(r".{2,5}[^e]e", "", ["r", "st"]),  # ripest
        InflectionPattern(r".{3,5}ey", "ey", ["ier", "iest"]),  # dicier
        InflectionPattern(r".{3}[aeiou]l", "", ["ler", "lest"]),  # crueller
    ],
    "verb": [
        InflectionPattern(r".{2,}[^aeiou][aeiou]l", "", ["led", "ling"]),  # imperilled
        InflectionPattern(r".+[^aeiou][aeiou]s", "", ["sed", "sing", "ses"]),  # focussed
    ],
}


class FormAndLemma(NamedTuple):
    form: str
    lemma: str


class OutputRow(NamedTuple):
    form: str
    lemma: str
    tag: str
    frequency: int = 0


def read_counts(folder: Path) -> dict[str, Counter[str]]:
    """Return, for each part of speech, how often WordNet's tagged texts have each lemma."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in read_lines(folder / "cntlist.rev"):
        sense_key, _, count = line.split()
        lemma, sense = sense_key.split("%")
        counts[PART_OF_DIGIT[sense[0]]][lemma] += int(count)
    return counts


def read_synsets(folder: Path, part: str) -> Iterator[set[str]]:
    """Yield each set of synonyms. They come from the data file, as the index has no capitals."""
    for line in read_lines(folder / f"data.{part}"):
        if line.startswith(" "):  # These lines hold the licence.
            continue
        # After three other fields come a hexadecimal count of words, and each word with a number.
        _, _, _, count, *fields = line.split()
        synonyms = set()
        for field in fields[: 2 * int(count, 16) : 2]:
            word, _, _ = field.partition("(")  # An adjective may have a note, such as "(p)".
            if part == "verb" and PHRASAL_VERB.fullmatch(word):  # "eke" is only in "eke_out".
                word, _, _ = word.partition("_")
            if SINGLE_WORD.fullmatch(word):
                synonyms.add(word)
        yield synonyms


def read_irregular_forms(folder: Path, part: str, lemmas: set[str]) -> Iterator[FormAndLemma]:
    for line in read_lines(folder / f"{part}.exc"):
        form, *form_lemmas = line.split()
        for lemma in form_lemmas:
            if lemma in lemmas and SINGLE_WORD.fullmatch(form):
                yield FormAndLemma(form, lemma)


def compound_forms(
    lemmas: set[str], irregular: list[FormAndLemma], part: str
) -> Iterator[FormAndLemma]:
    """Yield the irregular forms of compounds, many of which WordNet lacks: "rewound"."""
    forms_of = defaultdict(list)
    if part == "noun":
        forms_of["sis"].append("ses")  # It is no word, but "analysis" inflects as if it were.
    for form, lemma in irregular:
        forms_of[lemma].append(form)
    for lemma in sorted(lemmas - forms_of.keys()):
        compound = COMPOUNDS[part].fullmatch(lemma)
        if compound and lemma.islower():
            first_part, second_part = compound.groups()
            for form in forms_of.get(second_part, []):
                yield FormAndLemma(first_part + form, lemma)


def rare_regular_forms(lemmas: set[str], part: str) -> Iterator[FormAndLemma]:
    """Yield the forms that `RARE_PATTERNS` gives, unless they are lemmas themselves."""
    lower_case = sorted(lemma for lemma in lemmas if lemma.islower())
    for pattern in RARE_PATTERNS.get(part, []):
        for lemma in filter(re.compile(pattern.lemmas).fullmatch, lower_case):
            for ending in pattern.endings:
                form = lemma.removesuffix(pattern.removed) + ending
                if form not in lemmas:
                    yield FormAndLemma(form, lemma)


def colloquial_participles(
    verbs: list[str], irregular: list[FormAndLemma]
) -> Iterator[FormAndLemma]:
    """Yield "running", "runnin" and "runnin'" for "run"."""
    participles = {lemma: form for form, lemma in irregular if form.endswith("ing")}
    for verb in verbs:
        participle = participles.get(verb) or SILENT_E.sub("", verb) + "ing"
        for last_letter in ("g", "", "'"):
            yield FormAndLemma(participle[:-1] + last_letter, verb)


def classical_plurals(synonyms: set[str]) -> Iterator[FormAndLemma]:
    """Yield plurals such as "bacteria", which WordNet lists as a synonym of "bacterium"."""
    for word in sorted(synonyms):
        for singular_ending, plural_ending in CLASSICAL_ENDINGS:
            if word.islower() and word.endswith(singular_ending):
                plural = word.removesuffix(singular_ending) + plural_ending
                if plural in synonyms:
                    yield FormAndLemma(plural, word)


def lemma_rows(lemmas: set[str], part: str, counts: Counter[str]) -> Iterator[OutputRow]:
    for lemma in sorted(lemmas):
        if part != "noun" or lemma.islower():
            yield OutputRow(lemma, lemma, UPOS_OF_PART[part], counts[lemma.lower()])
        elif lemma.isupper() and len(lemma) > 1:
            # An acronym may be either kind of noun. Other names need no row.
            yield OutputRow(lemma, lemma, "NOUN")
            yield OutputRow(lemma, lemma, "PROPN")


def rows_of_part(folder: Path, part: str, counts: Counter[str]) -> Iterator[OutputRow]:
    """Yield the lemmas of one part of speech, and then their forms."""
    upos = UPOS_OF_PART[part]
    synsets = list(read_synsets(folder, part))
    lemmas = {lemma for synonyms in synsets for lemma in synonyms}
    yield from lemma_rows(lemmas, part, counts)

    irregular = list(read_irregular_forms(folder, part, lemmas))
    if part in COMPOUNDS:
        irregular += list(compound_forms(lemmas, irregular, part))
    for form, lemma in [*irregular, *rare_regular_forms(lemmas, part)]:
        yield OutputRow(form, lemma, upos)

    if part == "verb":
        by_frequency = sorted(lemmas, key=lambda lemma: (-counts[lemma], lemma))
        for form, lemma in colloquial_participles(by_frequency[:COLLOQUIAL_VERBS], irregular):
            yield OutputRow(form, lemma, "VBG")
    elif part == "noun":
        for synonyms in synsets:
            for form, lemma in classical_plurals(synonyms):
                yield OutputRow(form, lemma, upos, counts[form])


def all_rows(folder: Path) -> Iterator[OutputRow]:
    counts = read_counts(folder)
    for part in UPOS_OF_PART:
        yield from rows_of_part(folder, part, counts[part])
    for row in read_dictionary(EXTRA_FORMS).rows:
        yield OutputRow(row.form, row.lemma, row.tags.upos or row.tags.xpos)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="its folder, such as /usr/share/wordnet")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the file to write")
    arguments = parser.parse_args(argv)
    lines = ["form\tlemma\ttag\tcount\n"]
    for form, lemma, tag, frequency in all_rows(arguments.wordnet):
        lines.append(f"{form}\t{lemma}\t{tag}\t{frequency}\n")
    with writing(arguments.output) as write:
        write("".join(lines).encode())


if __name__ == "__main__":
    main()
