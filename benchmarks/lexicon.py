"""What a lexicon of a million entries costs to load, and then in tagging raw text.

python -m benchmarks.lexicon TEXT [--model M]
"""

from __future__ import annotations

import argparse
import resource
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import hinshi
from hinshi.tagger import EFFORTS

ENTRIES = 1_000_000
PART = 20_000  # characters


def entries(words: list[str]) -> Iterator[str]:
    """Names, codes and phrases of the text's own words, so that many nearly match."""
    random = Random(0)
    shapes = ("{}{}", "{} {}", "{}-{}", "{} of {}")
    while True:
        yield random.choice(shapes).format(*random.choices(words, k=2))


def seconds(tagger: hinshi.Tagger, text: str) -> float:
    start = time.process_time()
    for at in range(0, len(text), PART):
        tagger.tag_text(text[at : at + PART])
    return time.process_time() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # as Linux counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--effort", choices=EFFORTS, default=EFFORTS[0])
    parser.add_argument("--lemmas", action="store_true", help="give each entry a lemma too")
    arguments = parser.parse_args()

    text = arguments.text.read_text("utf-8")
    words = sorted(set(filter(str.isalpha, text.split())))
    plain = hinshi.load(arguments.model, effort=arguments.effort)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lexicon.tsv")
        line = "{0}\tPROPN\t{0}\n" if arguments.lemmas else "{0}\tPROPN\n"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(map(line.format, islice(entries(words), ENTRIES)))
        memory, start = peak_megabytes(), time.process_time()
        own = hinshi.Tagger(plain.model, path, arguments.effort)
    print(f"loading: {time.process_time() - start:.2f} s, {peak_megabytes() - memory:.0f} MB")
    rounds = [(seconds(plain, text), seconds(own, text)) for _ in range(5)]
    without, with_lexicon = map(min, zip(*rounds, strict=True))
    print(f"tagging: {with_lexicon / without:.3f} times as long")


if __name__ == "__main__":
    main()
