"""The other ways to run the `hinshi` command, relative to `hinshi tag` on one thread."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from benchmarks.run import Run
from benchmarks.sections.phrases import NOUN_PHRASE
from benchmarks.table import ResultRow, ResultTable

PASSIVE = '[lemma="be"] ADV* VBN'
REFERENCE = "`hinshi tag`"


def measure(run: Run) -> Iterator[ResultTable]:
    text = run.text_file()
    # The fast effort's tags serve as gold, so that `hinshi evaluate` has some errors to list.
    gold = run.scratch / "gold.conllu"
    run.hinshi_fast.time_command("tag", text, "-o", gold)

    def search(*arguments: str) -> partial:
        return partial(run.hinshi.time_command, "search", *arguments, text, "-o", os.devnull)

    jobs = {
        REFERENCE: partial(run.hinshi.time_tagging_to_conllu, text),
        "`hinshi tag --threads 2`": partial(run.hinshi.time_tagging_to_conllu, text, threads=2),
        "`hinshi search`, for passives": search(PASSIVE),
        "`hinshi search`, for noun phrases": search(NOUN_PHRASE),
        "`hinshi search --count`, for noun phrases": search(NOUN_PHRASE, "--count"),
        "`hinshi evaluate`": partial(run.hinshi.time_command, "evaluate", gold, threads=None),
    }
    results = run.medians(jobs)
    rows: list[ResultRow] = [
        {"command": name, "relative speed": results[REFERENCE].seconds / result.seconds}
        for name, result in results.items()
    ]
    yield ResultTable("command", "Commands and threads", rows)
