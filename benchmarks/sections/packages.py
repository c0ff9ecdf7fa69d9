"""The speed of each language package from raw text, beside the usual tool for its language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from random import Random

from benchmarks import tasks
from benchmarks.contenders import Contender, hinshi_efforts
from benchmarks.data import write_lines
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable

# For these languages the usual tool is not spaCy.
SPECIAL_PEERS = {"ja": Contender("MeCab", "mecab"), "zh": Contender("rjieba", "rjieba")}
SPACY_FRACTION = 0.2


def measure(run: Run) -> Iterator[ResultTable]:
    rows = [time_language(run, code, model) for code, model in run.language_models.items()]
    yield ResultTable("packages", "Speed of the language packages, from raw text", rows)


def usual_peer(run: Run, code: str) -> Contender | None:
    """Return the usual tool for a language, or None if the run has none."""
    if code in SPECIAL_PEERS:
        return SPECIAL_PEERS[code]
    if spacy := run.spacy_peer("text", code):
        return replace(spacy, fraction=SPACY_FRACTION)
    return None


def time_language(run: Run, code: str, model: str) -> ResultRow:
    lines = list(dict.fromkeys(line.strip() for line in run.data.language_lines(code)))
    Random(0).shuffle(lines)
    accurate, fast = hinshi_efforts(model)
    peer = usual_peer(run, code)
    taggers = [accurate, fast]
    if peer:
        taggers.append(peer)

    jobs = {}
    characters = {}
    for tagger in taggers:
        sample = lines[: ceil(tagger.fraction * len(lines))]
        path = write_lines(run.scratch / f"{code}-{tagger.fraction}.txt", sample)
        jobs[tagger.name] = partial(tagger.time, tasks.time_texts, path=path)
        characters[tagger.name] = sum(map(len, sample))
    results = run.medians(jobs)

    row: ResultRow = {
        "language": code,
        "tokens": results[accurate.name].count,
        "tokens/s": results[accurate.name].rate,
        "fast: tokens/s": results[fast.name].rate,
        "peer": None,
    }
    if peer:
        # The tools tokenize differently, so they are compared by characters per second.
        rates = {name: characters[name] / result.seconds for name, result in results.items()}
        row["peer"] = peer.name
        row["× peer"] = rates[accurate.name] / rates[peer.name]
        row["fast: × peer"] = rates[fast.name] / rates[peer.name]
    return row
