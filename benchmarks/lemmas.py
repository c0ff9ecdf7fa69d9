"""How many inflected English forms get the right lemma, if that lemma was held out of training.

The forms are LemmInflect's (`pip install --no-deps lemminflect`), and each is given its right tag.
Lemmas are held out a part at a time, chosen by a checksum: no word of the treebanks with such a
lemma is learned from. The second row of the table holds them out of the dictionary too.
"""

from __future__ import annotations

import argparse
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from hinshi import _native
from hinshi.formats import read_tagged
from hinshi.io.files import read_lines
from hinshi.training.arrays import Arrays, pack_strings, to_tensors
from hinshi.training.data.vectors import read_vectors
from hinshi.training.lemmas import learn_lemmatiser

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


def tag_tensors(analyses: Sequence[tuple[str, str, str]]) -> Arrays:
    names = [sorted(set(column)) for column in zip(*analyses, strict=True)]
    numbers = np.array([list(map(list.index, names, each)) for each in analyses], np.uint16)
    columns = zip(("tags.upos", "tags.xpos", "tags.feats"), map(pack_strings, names), strict=True)
    return {"tags.analyses": numbers, **dict(columns)}


def dictionaries(path: Path, held_out: Callable[[str], bool]) -> Iterator[tuple[str, Path]]:
    yield "the treebanks", path
    heading, *rows = read_lines(path)
    with TemporaryDirectory() as folder:
        kept = [heading, *(row for row in rows if not held_out(row.split("\t")[1]))]
        smaller = Path(folder, "dictionary.tsv")
        smaller.write_text("\n".join(kept), "utf-8")
        yield "the dictionary too", smaller


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument(
        "--dictionary", type=Path, required=True, help="recipes.english.dictionary's"
    )
    parser.add_argument("--vectors", type=Path, required=True, help="only their words are used")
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
    known_words = read_vectors(arguments.vectors).words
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
        for name, path in dictionaries(arguments.dictionary, held_out):
            arrays = learn_lemmatiser(training, analyses, known_words, [path])
            lemmatiser = _native.Lemmatiser(to_tensors(arrays | tag_tensors(analyses)))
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
