"""Speed from raw English text: tokenizing and tagging, with features and lemmas if available."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks import tasks
from benchmarks.contenders import Contender
from benchmarks.run import Run
from benchmarks.table import ResultTable, speed_rows

TEXTBLOB = Contender("TextBlob", "textblob", fraction=0.1)


def measure(run: Run) -> Iterator[ResultTable]:
    spacy = run.spacy_peer("text")
    peers = [TEXTBLOB, *run.nltk_peers]
    if spacy:
        peers.append(spacy)

    jobs = {}
    for build in run.builds:
        jobs[f"{build.name} (command)"] = partial(build.time_tagging_to_conllu, run.text_file())
    for build in run.builds:
        jobs[f"{build.name} (`tag_texts`)"] = partial(
            build.time, tasks.time_texts, path=run.text_file()
        )
    for peer in peers:
        jobs[peer.name] = partial(peer.time, tasks.time_texts, path=run.text_file(peer.fraction))
    results = run.medians(jobs)

    fastest_peer = max(peers, key=lambda peer: results[peer.name].rate)
    references = [fastest_peer.name]
    if spacy:
        references.append(spacy.name)
    rows = speed_rows(results, references)
    yield ResultTable("raw-text", "Speed from raw text", rows)
