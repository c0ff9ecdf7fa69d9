"""Write the vectors of a spaCy model as a word2vec binary file.

There is one entry for each word in lower case. The most useful come first, so any number of leading
entries makes a good vocabulary. An entry stands for all casings of its word, so a few values are
appended to its vector. They say how common the word is in each casing, and with each ending.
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
from recipes.vector_file import write_word2vec
from recipes.words import lines_of_words

# A word that the text lacks is kept only if it is letters, with none repeated four times. The
# tokenizer splits hyphenated words, and a number or an address is better known by its shape.
PLAIN_WORD = re.compile(r"(?!.*(.)\1{3})[^\W\d_]{1,24}")

USAGE_VALUES = 5  # `usage` returns this many values, plus one for each ending.
ZIPF_CONSTANT = 0.1  # The word of rank r is about `ZIPF_CONSTANT / r` of all text.


def find_vocabulary(package: Path) -> Path:
    """Return the `vocab` folder of a spaCy model."""
    found = sorted(package.rglob("key2row"))
    if not found:
        raise InputError(package, None, "expected the folder of a spaCy model, with vocab/key2row")
    return found[0].parent


def read_rows(vocabulary: Path) -> dict[str, int]:
    """Return each spelling's row in the table of vectors, with the most frequent spelling first."""
    strings = json.loads((vocabulary / "strings.json").read_text(encoding="utf-8"))
    single_words = [string for string in strings if string.split() == [string]]
    spellings = {hash_string(word): word for word in single_words}
    rows = srsly.read_msgpack(vocabulary / "key2row")
    return {spellings[key]: row for key, row in rows.items() if key in spellings}


def count_spellings(text: Iterable[Path], treebanks: Sequence[Path]) -> Counter[str]:
    counts = Counter(chain.from_iterable(lines_of_words(*text)))
    for treebank in treebanks:
        for sentence in read_tagged(treebank):
            counts.update(sentence.forms)
    return counts


def choose_words(ranks: Mapping[str, int], counts: Counter[str]) -> dict[str, list[str]]:
    """Return the spellings of each lowercase word, with the most useful word first.

    A word's usefulness is its frequency in the text, plus the frequency that its rank suggests.
    """
    spellings = defaultdict(list)
    for spelling in ranks:
        spellings[spelling.lower()].append(spelling)
    word_counts: Counter[str] = Counter()
    for spelling, count in counts.items():
        word_counts[spelling.lower()] += count

    text_size = counts.total()
    usefulness = {}
    for word, word_spellings in spellings.items():
        if word_counts[word] or PLAIN_WORD.fullmatch(word):
            best_rank = ranks[word_spellings[0]]
            usefulness[word] = word_counts[word] / text_size + ZIPF_CONSTANT / best_rank
    ranked = sorted(usefulness, key=lambda word: -usefulness[word])
    return {word: spellings[word] for word in ranked}


def commonness_of(ranks: Mapping[str, int]) -> dict[str, float]:
    """Return a log frequency for each spelling, which is just above 0 for the rarest."""
    return {spelling: math.log((len(ranks) + 1) / rank) for spelling, rank in ranks.items()}


def relatives(word: str, ending: str) -> list[str]:
    """Return the ways in which English may spell `word` with `ending`."""
    stems = [word, word + word[-1], word + "e", word.removesuffix("e")]
    if word.endswith("y"):
        stems += [word[:-1] + "i", word[:-1] + "ie"]
    return [stem + ending for stem in stems]


def usage(
    word: str, spellings: Sequence[str], endings: Sequence[str], commonness: Mapping[str, float]
) -> list[float]:
    """Return how common a word is, and then how common each casing and ending is beside it."""
    usual_casings = [word, word.capitalize(), word.upper()]
    groups = [[spelling] for spelling in usual_casings]
    groups.append([spelling for spelling in spellings if spelling not in usual_casings])
    groups += [relatives(word, ending) for ending in endings]

    word_commonness = max(commonness[spelling] for spelling in spellings)
    values = [word_commonness / 2]
    for group in groups:
        known = [commonness[spelling] for spelling in group if spelling in commonness]
        if known:  # The value is from 0 to 3. It is 2 for a spelling as common as the word.
            relative_commonness = 2 + (max(known) - word_commonness) / 2
            values.append(min(max(relative_commonness, 0), 3))
        else:
            values.append(0)
    return values


def write_vectors(options: argparse.Namespace) -> int:
    """Write the file, and return its number of words."""
    vocabulary = find_vocabulary(options.package)
    rows = read_rows(vocabulary)
    spacy_table = np.load(vocabulary / "vectors")
    counts = count_spellings(options.text, options.treebanks)
    ranks = {spelling: rank for rank, spelling in enumerate(rows, start=1)}
    commonness = commonness_of(ranks)
    spellings_by_word = choose_words(ranks, counts)
    words = list(spellings_by_word)[: options.words]

    width = spacy_table.shape[1]
    table = np.empty((len(words), width + USAGE_VALUES + len(options.endings)), np.float32)
    for word, row in zip(words, table, strict=True):
        spellings = spellings_by_word[word]
        weights = np.array([counts[spelling] for spelling in spellings], np.float32)
        weights[0] += 1  # If the text has none of them, spaCy's most frequent spelling decides.
        vectors = spacy_table[[rows[spelling] for spelling in spellings]]
        row[:width] = weights / weights.sum() @ vectors
        row[width:] = usage(word, spellings, options.endings, commonness)
    write_word2vec(words, table, options.output)
    return len(words)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of a spaCy model")
    parser.add_argument(
        "text", type=Path, nargs="+", help="text files or folders of them, to count words in"
    )
    parser.add_argument(
        "--treebanks", type=Path, nargs="+", default=[], help="training files to count too"
    )
    parser.add_argument(
        "--endings", nargs="+", default=[], help="endings that show a word's class, such as ing"
    )
    parser.add_argument("--words", type=int, help="write only this many words")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args(argv)
    word_count = write_vectors(options)
    print(f"wrote {word_count:,} words to {options.output}")


if __name__ == "__main__":
    main()
