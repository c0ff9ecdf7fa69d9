"""One run of the benchmark: its settings, and the measurements that several sections share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from benchmarks.contenders import (
    Contender,
    Measurement,
    baseline_contender,
    hinshi_contender,
    peers,
)
from benchmarks.data import Data, accuracy
from benchmarks.taggers import Sentences


def rate(measurement: Measurement) -> float:
    return measurement["count"] / measurement["seconds"]


@dataclass
class Run:
    data: Data
    model: Path | None
    nltk_data: Path | None
    spacy_model: Path | None
    tokens: int
    rounds: int
    baseline_build: Path | None = None
    _bulk: dict[str, Measurement] = field(default_factory=dict)
    _scores: dict[tuple[str, str, str], float] = field(default_factory=dict)

    @cached_property
    def hinshi(self) -> Contender:
        return hinshi_contender(self.model)

    @cached_property
    def fast(self) -> Contender:
        return replace(self.hinshi, name="hinshi, fast", class_name="FastTagger")

    @cached_property
    def baseline(self) -> Contender | None:
        return baseline_contender(self.baseline_build) if self.baseline_build else None

    @cached_property
    def peers(self) -> dict[str, Contender]:
        return {peer.module: peer for peer in peers(self.data, self.nltk_data, self.spacy_model)}

    @property
    def contenders(self) -> list[Contender]:
        return [*filter(None, [self.hinshi, self.fast, self.baseline]), *self.peers.values()]

    @cached_property
    def text(self) -> Path:
        return self.data.text()

    def medians(self, jobs: Mapping[str, Callable[[], Measurement]]) -> dict[str, Measurement]:
        """Each job's median round. The jobs take turns, so a slow spell falls on all of them."""
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(self.rounds)]
        medians = {}
        for name in jobs:
            ranked = sorted((each[name] for each in rounds), key=lambda result: result["seconds"])
            median = medians[name] = ranked[len(ranked) // 2]
            if median["cpu_seconds"] < 0.9 * median["seconds"]:
                print(f"warning: {name} had to wait; is the machine busy?", file=sys.stderr)
        return medians

    def time(self, task: str, tokens: int, taggers: Sequence[Contender]) -> dict[str, Measurement]:
        path = self.text / "sentences.txt"
        return self.medians(
            {
                tagger.name: partial(tagger.run, task, path=path, tokens=tokens * tagger.share)
                for tagger in taggers
            }
        )

    def bulk(self, taggers: Sequence[Contender]) -> list[Measurement]:
        missing = [tagger for tagger in taggers if tagger.name not in self._bulk]
        self._bulk |= self.time("bulk", self.tokens, missing)
        return [self._bulk[tagger.name] for tagger in taggers]

    def score(
        self, tagger: Contender, tagset: str, tests: Mapping[str, tuple[Sentences, Sentences]]
    ) -> list[float]:
        """The accuracy on each named pair of words and tags. One process does them all."""
        missing = [name for name in tests if (tagger.name, tagset, name) not in self._scores]
        if missing:
            sentences = [words for name in missing for words in tests[name][0]]
            found = iter(tagger.run("tags", tagset, sentences=sentences))
            for name in missing:
                gold = tests[name][1]
                tags = [next(found) for _ in gold]
                self._scores[tagger.name, tagset, name] = accuracy(tags, gold, tagset)
        return [self._scores[tagger.name, tagset, name] for name in tests]
