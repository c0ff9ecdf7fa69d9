"""How many inflected English forms get the right lemma, if that lemma was held out of training.

The forms are LemmInflect's (`pip install --no-deps lemminflect`), and each is given its right tag.
Lemmas are held out a part at a time, chosen by a checksum: no word of the treebanks with such a
lemma is learned from. The second row of the table holds them out of the dictionary too.
"""

from __future__ import annotations

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path

from hinshi import _native
from hinshi.formats import read_tagged
from hinshi.io.files import read_lines
from hinshi.training.arrays import to_tensors
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.dictionary_file import Row, read_dictionary
from hinshi.training.data.labels import TagCollector
from hinshi.training.data.vectors import read_vectors
from hinshi.training.lemmas import LemmaSources, learn_lemmatizer
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.normal_form import normal_form_arrays

TAGS = {"NOUN": ["NNS"], "VERB": ["VBD", "VBN", "VBG", "VBZ"], "ADJ": ["JJR", "JJS"]}
COMMON = 2  # occurrences in the treebanks, with that part of speech
Form = tuple[str, str, str]  # with its UPOS and XPOS


def inflections() -> dict[Form, set[str]]:
    """The lemmas that each form may have."""
    table = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    lemmas = defaultdict(set)
    for line in read_lines(str(table)):
        lemma, part, *cells = line.split(",")
        if part == "verb" and len(cells) > 1:
            cells[1] = cells[1] or cells[0]  # A participle like the past tense is left out.
        for xpos, cell in zip(TAGS.get(part.upper(), ()), cells, strict=False):
            for form in cell.split("/"):
                if form.isalpha() and form.islower() and form != lemma:
                    lemmas[form, part.upper(), xpos].add(lemma)
    return lemmas


def dictionaries(rows: list[Row], held_out: Callable[[str], bool]) -> dict[str, list[Row]]:
    smaller = [row for row in rows if not held_out(row.lemma)]
    return {"the treebanks": rows, "the dictionary too": smaller}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument(
        "--dictionary", type=Path, required=True, help="recipes.english.dictionary's"
    )
    parser.add_argument("--silver", type=Path, nargs="+", default=[], help="it has no lemmas")
    parser.add_argument("--vectors", type=Path, help="only their words are used")
    parser.add_argument("--parts", type=int, default=3, help="of the lemmas (default: 3)")
    arguments = parser.parse_args(argv)

    sentences = [each for path in arguments.treebanks for each in read_tagged(path)]
    counts = Counter(pair for s in sentences for pair in zip(s.lemmas, s.upos, strict=True))
    seen = Counter(
        (upos or "_", xpos or "_", feats or "_")
        for each in sentences
        for upos, xpos, feats in zip(each.upos, each.xpos, each.feats, strict=True)
    )
    analyses = [analysis for analysis, _ in seen.most_common()]
    usual = {analysis[:2]: number for number, analysis in reversed(list(enumerate(analyses)))}
    word_list = read_vectors(arguments.vectors).words if arguments.vectors else []
    silver_words = Corpus(sentences, arguments.silver, TagCollector(), None).count_silver_words()
    rows = read_dictionary(arguments.dictionary).rows
    model = Analyses(analyses).to_arrays() | normal_form_arrays()
    forms = inflections()
    tested: set[Form] = set()
    right: dict[str, set[Form]] = defaultdict(set)
    for part in range(arguments.parts):

        def held_out(lemma: str | None, part: int = part) -> bool:
            return zlib.crc32((lemma or "").lower().encode()) % arguments.parts == part

        training = [
            replace(each, lemmas=[None if held_out(lemma) else lemma for lemma in each.lemmas])
            for each in sentences
        ]
        keys = [key for key, lemmas in forms.items() if all(map(held_out, lemmas))]
        tested.update(keys)
        for name, dictionary in dictionaries(rows, held_out).items():
            sources = LemmaSources(training, dictionary, silver_words, word_list=word_list)
            arrays, _ = learn_lemmatizer(sources, analyses)
            lemmatiser = _native.Lemmatizer(to_tensors(arrays | model))
            found = lemmatiser.lemmas([key[0] for key in keys], [usual[key[1:]] for key in keys])
            right[name].update(
                key for key, each in zip(keys, found, strict=True) if each in forms[key]
            )

    common = {key for key in tested if any(counts[each, key[1]] >= COMMON for each in forms[key])}
    columns = {upos: {key for key in common if key[1] == upos} for upos in TAGS}
    columns |= {"all three": common, "with rare lemmas": tested}
    print("| held out of |", *(f"{name} ({len(keys):,}) |" for name, keys in columns.items()))
    print("|---" * (len(columns) + 1) + "|")
    for name, hits in right.items():
        shares = (100 * len(each & hits) / len(each) for each in columns.values())
        print(f"| {name} |", *(f"{share:.2f} |" for share in shares))


if __name__ == "__main__":
    main()
