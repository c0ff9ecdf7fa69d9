"""Measure what a model gains and loses by adapting to a few hundred sentences of a domain."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

import hinshi
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence, read_tagged
from hinshi.training import train


def format_scores(tagger: hinshi.Tagger, gold: list[Sentence]) -> str:
    """Return the accuracy in each column that the gold sentences have: "97.69 / 97.42"."""
    tagsets = evaluate(tagger, gold).tagsets.values()
    return " / ".join(f"{scores.words.f1:.2f}" for scores in tagsets)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", type=Path, help="tagged sentences: the first ones are learned")
    parser.add_argument("general", type=Path, help="tagged sentences to measure the loss on")
    parser.add_argument("--sentences", type=int, default=400, help="how many to learn from")
    parser.add_argument("--model", type=Path, help="default: the bundled model")
    arguments = parser.parse_args(argv)

    domain = list(read_tagged(arguments.domain))
    general = list(read_tagged(arguments.general))
    rest_of_domain = domain[arguments.sentences :]
    base = hinshi.load(arguments.model)
    adapted = train(domain[: arguments.sentences], init=base)

    print("| model | rest of the domain | general |")
    print("|---|---|---|")
    for name, tagger in (("base", base), ("adapted", adapted)):
        domain_scores = format_scores(tagger, rest_of_domain)
        general_scores = format_scores(tagger, general)
        print(f"| {name} | {domain_scores} | {general_scores} |")


if __name__ == "__main__":
    main()
