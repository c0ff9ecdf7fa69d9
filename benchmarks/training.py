"""How fast the distilled network trains on one core, against another build of hinshi.

python -m benchmarks.training TREEBANK SILVER VECTORS --baseline FOLDER

Both builds train the shape that format 1 had, without features or a sentence stage. SILVER has
three columns, and at least 400,000 words. The second epoch of twenty is timed, in CPU seconds.
"""

from __future__ import annotations

import argparse
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.contenders import run_python

FORMAT_1_SHAPE = {
    "word": {"least_count": 5, "lexical_units": 32, "rare_units": 16, "mix_units": 64},
    "stages.sentence": None,
    "optimiser": {"rate": 0.006, "sparse_rate": 0.003, "l2": 0.05},
    "gold_share": 0,
    "recasing": 0.12,
}
DEV_SENTENCES = 30


def words_a_second(treebank: str, silver: str, vectors: str) -> float:
    """Uses only what every build has."""
    from hinshi import training
    from hinshi.formats import Sentence, read_tagged

    gold = [Sentence(each.forms, each.upos, each.xpos) for each in read_tagged(treebank)]
    dev, gold = gold[:DEV_SENTENCES], gold[DEV_SENTENCES:]
    with Path(silver).open(encoding="utf-8") as lines:
        words = sum(len(each.forms) for each in gold) + sum(not line.isspace() for line in lines)
    settings: dict[str, Any] = FORMAT_1_SHAPE if hasattr(training, "PRESETS") else {}
    ends = []

    def note_end(epoch: int, accuracy: dict[str, float]) -> None:
        ends.append(time.process_time())
        if epoch == 2:
            raise KeyboardInterrupt

    options = {"dev": dev, "silver": silver, "vectors": vectors, "raw_text": False, "report": None}
    with suppress(KeyboardInterrupt):
        training.train(gold, settings=settings | {"epochs": 20}, on_epoch=note_end, **options)
    return words / (ends[1] - ends[0])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.training", description=__doc__)
    for name in ("treebank", "silver", "vectors"):
        parser.add_argument(name)
    parser.add_argument("--baseline", required=True, type=Path, help="a folder with another build")
    parser.add_argument("--rounds", type=int, default=3, help="the median is reported")
    options = parser.parse_args()
    files = options.treebank, options.silver, options.vectors
    code = f"from benchmarks.training import words_a_second as run; print(run{files!r})"
    builds = None, options.baseline
    rounds = [[run_python("-c", code, build=b) for b in builds] for _ in range(options.rounds)]
    for name, speeds in zip(("this build", "baseline"), zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(speeds):,.0f} words a second")
    print(f"ratio: {median(ours / theirs for ours, theirs in rounds):.2f}")


if __name__ == "__main__":
    main()
