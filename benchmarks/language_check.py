"""How often the warning about a wrong language is right, for each model on each language."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import hinshi
from benchmarks.table import Row, Table
from hinshi.cli.language_check.judgement import UNLISTED, Judge
from hinshi.io.files import read_lines
from hinshi.model import registry
from recipes.words import UNSEEN_TEXTS

SIZES = (150, 1000, 4000)  # characters
OWN_SAMPLES = 100  # for each model
FOREIGN_SAMPLES = 5  # for each model and each other language


def text_of(data: Path, code: str) -> str:
    if code == registry.BUNDLED_NAME:
        paths = sorted((data / "unseen").glob("*.txt"))
    else:
        paths = [data / "languages" / code / "text" / f"{name}.txt.zst" for name in UNSEEN_TEXTS]
    return " ".join(line for path in paths for line in read_lines(path))


def measure(judges: Mapping[str, Judge], texts: Mapping[str, str], size: int) -> Row:
    random = Random(0)

    def verdict(judge: Judge, text: str) -> str | None:
        start = random.randrange(len(text) - size)
        return judge.foreign_language(text[start : start + size])

    false_alarms = 0
    outcomes = Counter(dict.fromkeys(["named", "not named", "missed", "misnamed"], 0))
    for model, judge in judges.items():
        false_alarms += sum(bool(verdict(judge, texts[model])) for _ in range(OWN_SAMPLES))
        for code in sorted(texts.keys() - {model}) * FOREIGN_SAMPLES:
            names = {code: "named", UNLISTED: "not named", None: "missed"}
            outcomes[names.get(verdict(judge, texts[code]), "misnamed")] += 1
    return {
        "characters": size,
        "own language: warned %": 100 * false_alarms / (OWN_SAMPLES * len(judges)),
        **{f"{name} %": 100 * count / outcomes.total() for name, count in outcomes.items()},
    }


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.language_check", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with languages/ and unseen/")
    data = parser.parse_args(argv).data
    texts = {code: text_of(data, code) for code in registry.READY_MADE}
    installed = [code for code in registry.installed() if code in texts]
    judges = {code: Judge(hinshi.load(code).knows) for code in installed}
    rows = [measure(judges, texts, size) for size in SIZES]
    print(Table("Text in the wrong language", rows, f"Models: {' '.join(judges)}.").markdown())


if __name__ == "__main__":
    main()
