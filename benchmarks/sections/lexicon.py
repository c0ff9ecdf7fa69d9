"""The cost of a large lexicon: the time and memory to load it, and its effect on tagging."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from random import Random

import hinshi
from benchmarks import tasks
from benchmarks.child import Stopwatch
from benchmarks.data import write_lines
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from benchmarks.timing import time_in_new_process

# Entries look like names, codes and phrases.
ENTRY_PATTERNS = ("{}{}", "{} {}", "{}-{}", "{} of {}")
NO_LEXICON = "none"


def measure(run: Run) -> Iterator[ResultTable]:
    entries = invent_entries(run.paragraphs(), count=run.tokens)
    with_tags = (f"{entry}\tPROPN" for entry in entries)
    with_lemmas = (f"{entry}\tPROPN\t{entry}" for entry in entries)
    lexicons = {
        NO_LEXICON: None,
        "with tags": write_lines(run.scratch / "tags.tsv", with_tags),
        "with tags and lemmas": write_lines(run.scratch / "lemmas.tsv", with_lemmas),
    }
    loading_jobs = {}
    tagging_jobs = {}
    for name, path in lexicons.items():
        loading_jobs[name] = partial(
            time_in_new_process, time_loading, model=run.options.model, lexicon=path
        )
        tagger = run.hinshi.with_options(lexicon=path)
        tagging_jobs[name] = partial(tagger.time, tasks.time_texts, path=run.text_file())
    loading = run.medians(loading_jobs)
    tagging = run.medians(tagging_jobs)

    rows: list[ResultRow] = [
        {
            "lexicon": name,
            "entries": len(entries),
            "loading, s": loading[name].seconds,
            "extra peak MB": loading[name].megabytes - loading[NO_LEXICON].megabytes,
            "relative tagging speed": tagging[NO_LEXICON].seconds / tagging[name].seconds,
        }
        for name in lexicons
        if name != NO_LEXICON
    ]
    yield ResultTable("lexicon", "A large lexicon", rows, decimals={"extra peak MB": 0})


def invent_entries(paragraphs: list[str], count: int) -> list[str]:
    """Combine the text's own words, so that tagging meets many entries that nearly match."""
    words = sorted({word for text in paragraphs for word in text.split() if word.isalpha()})
    generator = Random(0)
    entries = []
    for _ in range(count):
        pattern = generator.choice(ENTRY_PATTERNS)
        entries.append(pattern.format(*generator.choices(words, k=2)))
    return entries


def time_loading(model: str | None, lexicon: str | None) -> dict[str, float]:
    """Time the loading of a lexicon for a model that is loaded. This runs in a new process."""
    loaded_model = hinshi.load(model).model
    with Stopwatch(pause_gc=False) as stopwatch:
        hinshi.Tagger(loaded_model, lexicon)
    return stopwatch.report()
