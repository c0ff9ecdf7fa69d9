"""What adapting a model to a few hundred sentences of a domain gains, and loses."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

import hinshi
from hinshi.evaluation import evaluate
from hinshi.formats import read_tagged
from hinshi.training import train


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", type=Path, help="tagged sentences: the first ones are learnt")
    parser.add_argument("general", type=Path, help="tagged sentences to measure the loss on")
    parser.add_argument("--sentences", type=int, default=400, help="how many to learn from")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    arguments = parser.parse_args(argv)

    domain, general = list(read_tagged(arguments.domain)), list(read_tagged(arguments.general))
    learnt, rest = domain[: arguments.sentences], domain[arguments.sentences :]
    base = hinshi.load(arguments.model)
    print("| model | rest of the domain | general |\n|---|---|---|")
    for name, tagger in (("base", base), ("adapted", train(learnt, init=base))):
        scores = [evaluate(tagger, gold).tagsets.values() for gold in (rest, general)]
        cells = [" / ".join(f"{each.words.f1:.2f}" for each in tagsets) for tagsets in scores]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
