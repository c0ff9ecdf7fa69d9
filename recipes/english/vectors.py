"""Write the CC0 vectors of spaCy's en_core_web_lg as a word2vec binary file.

There is one entry for each lower-cased word, the most useful first, so that any number of
leading entries makes a good vocabulary.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import srsly
from spacy.strings import hash_string

from hinshi.errors import InputError
from hinshi.files import replacing
from hinshi.formats import read_tagged
from recipes.words import lines_of_words

# Of the words that the text lacks, only these are kept. Tokenising splits hyphenated words, and
# the shape of a number, an address or a run of punctuation says more than its vector does.
PLAIN_WORD = re.compile(r"(?!.*(.)\1{3})[^\W\d_]{1,24}")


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


def count_spellings(text: Path, treebanks: Sequence[Path]) -> Counter[str]:
    counts = Counter(chain.from_iterable(lines_of_words(text)))
    for treebank in treebanks:
        counts.update(form for sentence in read_tagged(treebank) for form in sentence.forms)
    return counts


def choose_words(rows: Mapping[str, int], counts: Counter[str]) -> dict[str, list[str]]:
    """The spellings of each lower-cased word, by its count and then by spaCy's order."""
    spellings = defaultdict(list)
    for spelling in rows:
        spellings[spelling.lower()].append(spelling)
    totals: Counter[str] = Counter()
    for spelling, count in counts.items():
        totals[spelling.lower()] += count
    words = [word for word in spellings if totals[word] or PLAIN_WORD.fullmatch(word)]
    return {word: spellings[word] for word in sorted(words, key=lambda word: -totals[word])}


def write_vectors(package: Path, text: Path, treebanks: Sequence[Path], output: Path) -> int:
    vocabulary = find_vocabulary(package)
    rows, values = read_rows(vocabulary), np.load(vocabulary / "vectors")
    counts = count_spellings(text, treebanks)
    words = choose_words(rows, counts)
    with replacing(output) as file:
        file.write(b"%d %d\n" % (len(words), values.shape[1]))
        for word, spellings in words.items():
            weights = np.array([counts[spelling] for spelling in spellings], np.float32)
            weights[0] += 1  # With no count to go by, spaCy's most frequent spelling decides.
            vector = weights / weights.sum() @ values[[rows[spelling] for spelling in spellings]]
            file.write(b"%b %b\n" % (word.encode(), vector.astype("<f4").tobytes()))
    return len(words)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of en_core_web_lg")
    parser.add_argument("text", type=Path, help="a folder of .txt files, to count words in")
    parser.add_argument("treebanks", type=Path, nargs="*", help="training files, counted too")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args(argv)
    count = write_vectors(arguments.package, arguments.text, arguments.treebanks, arguments.output)
    print(f"wrote {count:,} words to {arguments.output}")


if __name__ == "__main__":
    main()
