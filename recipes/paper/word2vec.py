"""Train word2vec vectors on a folder of text: the second embedding set of the paper's tables."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from gensim.models import Word2Vec

from recipes.vector_file import write_word2vec
from recipes.words import lines_of_words


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a folder of .txt files")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a word2vec binary file")
    parser.add_argument("--dimensions", type=int, default=100)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--min-count", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)

    lines = [[sys.intern(word.lower()) for word in line] for line in lines_of_words(arguments.text)]
    vectors = Word2Vec(
        lines,
        vector_size=arguments.dimensions,
        window=2,  # A narrow window groups words by syntax, a wide one by topic.
        min_count=arguments.min_count,
        epochs=arguments.epochs,
        seed=arguments.seed,
        workers=1,  # More workers make the result depend on their timing.
    ).wv
    write_word2vec(vectors.index_to_key, vectors.vectors, arguments.output)
    print(f"wrote {len(vectors):,} words to {arguments.output}")


if __name__ == "__main__":
    main()
