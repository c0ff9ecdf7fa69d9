"""Write the vectors of a spaCy model as a word2vec binary file.

There is one entry for each lower-cased word, the most useful first, so that any number of
leading entries makes a good vocabulary. An entry stands for every case, so it is followed by
what the order of spaCy's words tells: how common the word is in each case, and with each ending.
"""

from __future__ import annotations

import argparse
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import srsly
from spacy.strings import hash_string

from hinshi.errors import InputError
from hinshi.formats import read_tagged
from hinshi.io.files import replacing
from recipes.words import lines_of_words

# Of the words that the text lacks, only these are kept. Tokenising splits hyphenated words, and
# the shape of a number, an address or a run of punctuation says more than its vector does.
PLAIN_WORD = re.compile(r"(?!.*(.)\1{3})[^\W\d_]{1,24}")

USAGE_VALUES = 5  # Beside one for each ending.
ZIPF = 0.1  # The word of rank r is about ZIPF / r of all text.


def find_vocabulary(package: Path) -> Path:
    for rows in sorted(package.rglob("key2row")):
        return rows.parent
    raise InputError(package, None, "expected the folder of a spaCy model, with vocab/key2row")


def read_rows(vocabulary: Path) -> dict[str, int]:
    """Each spelling's row. The rows are shuffled, but the keys are stored most frequent first."""
    strings = json.loads((vocabulary / "strings.json").read_text(encoding="utf-8"))
    spellings = {hash_string(string): string for string in strings if string.split() == [string]}
    rows = srsly.read_msgpack(vocabulary / "key2row")
    return {spellings[key]: row for key, row in rows.items() if key in spellings}


def count_spellings(text: Iterable[Path], treebanks: Sequence[Path]) -> Counter[str]:
    counts = Counter(chain.from_iterable(lines_of_words(*text)))
    for treebank in treebanks:
        counts.update(form for sentence in read_tagged(treebank) for form in sentence.forms)
    return counts


def choose_words(ranks: Mapping[str, int], counts: Counter[str]) -> dict[str, list[str]]:
    """The spellings of each lower-cased word, by its share of the text plus that of its rank."""
    spellings = defaultdict(list)
    for spelling in ranks:
        spellings[spelling.lower()].append(spelling)
    totals: Counter[str] = Counter()
    for spelling, count in counts.items():
        totals[spelling.lower()] += count
    size = counts.total()
    shares = {
        word: totals[word] / size + ZIPF / ranks[own[0]]
        for word, own in spellings.items()
        if totals[word] or PLAIN_WORD.fullmatch(word)
    }
    return {word: spellings[word] for word in sorted(shares, key=lambda word: -shares[word])}


def relatives(word: str, ending: str) -> list[str]:
    """The ways in which English may spell `word` with `ending`."""
    stems = [word, word + word[-1], word + "e", word.removesuffix("e")]
    if word.endswith("y"):
        stems += [word[:-1] + "i", word[:-1] + "ie"]
    return [stem + ending for stem in stems]


def usage(
    word: str, spellings: Sequence[str], endings: Sequence[str], commonness: Mapping[str, float]
) -> list[float]:
    """How common the word is, and against that each of its cases and relatives."""
    usual = [word, word.capitalize(), word.upper()]
    groups = [[spelling] for spelling in usual] + [[s for s in spellings if s not in usual]]
    groups += [relatives(word, ending) for ending in endings]
    own = max(commonness[spelling] for spelling in spellings)
    others = [max([0, *(commonness.get(each, 0) for each in group)]) for group in groups]
    return [own / 2, *(min(max(2 + (other - own) / 2, 0), 3) * (other > 0) for other in others)]


def write_vectors(options: argparse.Namespace) -> int:
    vocabulary = find_vocabulary(options.package)
    rows, values = read_rows(vocabulary), np.load(vocabulary / "vectors")
    counts = count_spellings(options.text, options.treebanks)
    ranks = {each: rank for rank, each in enumerate(rows, 1)}
    words = list(choose_words(ranks, counts).items())[: options.words]
    commonness = {each: math.log((len(rows) + 1) / rank) for each, rank in ranks.items()}
    width = values.shape[1] + USAGE_VALUES + len(options.endings)
    with replacing(options.output) as file:
        file.write(b"%d %d\n" % (len(words), width))
        for word, spellings in words:
            weights = np.array([counts[spelling] for spelling in spellings], np.float32)
            weights[0] += 1  # With no count to go by, spaCy's most frequent spelling decides.
            vector = weights / weights.sum() @ values[[rows[spelling] for spelling in spellings]]
            vector = np.append(vector, usage(word, spellings, options.endings, commonness))
            file.write(b"%b %b\n" % (word.encode(), vector.astype("<f4").tobytes()))
    return len(words)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("package", type=Path, help="the folder of a spaCy model")
    add("text", type=Path, nargs="+", help="text files or folders of them, to count words in")
    add("--treebanks", type=Path, nargs="+", default=[], help="training files, counted too")
    add("--endings", nargs="+", default=[], help="those that tell a word's class, such as ing")
    add("--words", type=int, help="write only so many")
    add("-o", "--output", type=Path, required=True)
    options = parser.parse_args(argv)
    print(f"wrote {write_vectors(options):,} words to {options.output}")


if __name__ == "__main__":
    main()
