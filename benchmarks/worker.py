"""One measurement of one tagger, in a process of its own: a job in, and a result out, as JSON."""

from __future__ import annotations

import gc
import importlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.taggers import Base, Sentences, peak_megabytes

SHORT_SENTENCE = 10


def read_sentences(path: str, tokens: int, length: int | None = None) -> Iterator[list[str]]:
    """Splitting makes new strings, so no tagger finds a hash already worked out."""
    with Path(path).open(encoding="utf-8") as file:
        for line in file:
            words = line.split()
            if length in (None, len(words)):
                yield words
                tokens -= len(words)
                if tokens <= 0:
                    return


def timed(work: Callable[[], object]) -> dict[str, float]:
    gc.collect()
    gc.freeze()
    gc.disable()
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    times = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
    del result  # Only now, so that freeing it is not timed.
    return times


def tags(tagger: Base, sentences: Sentences) -> Sentences:
    return [tagger.tag_names(tagged) for tagged in tagger.tag_batch(sentences)]


def batch(tagger: Base, sentences: Sentences) -> dict[str, float]:
    tagger.tag_batch([["Start"]])  # Some load their model on the first call.
    return {**timed(lambda: tagger.tag_batch(sentences)), "count": sum(map(len, sentences))}


def bulk(tagger: Base, path: str, tokens: int) -> dict[str, float]:
    return batch(tagger, list(read_sentences(path, tokens)))


def one_by_one(tagger: Base, path: str, tokens: int) -> dict[str, float]:
    sentences = list(read_sentences(path, tokens, SHORT_SENTENCE))
    tagger.tag(["Start"])
    return {**timed(lambda: list(map(tagger.tag, sentences))), "count": len(sentences)}


def stream(tagger: Base, paths: list[str], tokens: int) -> dict[str, float]:
    sentences, count = (words for path in paths for words in read_sentences(path, tokens)), 0
    while some := list(islice(sentences, 1000)):
        count += sum(map(len, tagger.tag_batch(some)))
    return {"megabytes": peak_megabytes(), "count": count}


def read_texts(path: str) -> list[str]:
    return [line for line in Path(path).read_text(encoding="utf-8").split("\n") if line.strip()]


def texts(tagger: Any, path: str) -> dict[str, float]:
    paragraphs, results = read_texts(path), []
    tagger.tag_texts(["Start"])
    times = timed(lambda: results.extend(tagger.tag_texts(paragraphs)))
    return {**times, "count": sum(len(sentence) for text in results for sentence in text)}


def text_array(tagger: Any, path: str) -> dict[str, float]:
    import pyarrow as pa

    from hinshi.arrow import tag_array

    column = pa.array(read_texts(path))
    tag_array(pa.array(["Start"]), tagger.tagger)
    return timed(lambda: tag_array(column, tagger.tagger))


def text_to_conllu(tagger: Any, path: str, output: str) -> dict[str, float]:
    paragraphs, counts = Path(path).read_text(encoding="utf-8").splitlines(), []
    with Path(output).open("w", encoding="utf-8") as file:
        times = timed(lambda: counts.append(tagger.write_conllu(paragraphs, file)))
    return {**times, "count": counts[0]}


def main() -> None:
    job = json.load(sys.stdin)
    module = importlib.import_module(f"benchmarks.taggers.{job['module']}")
    tagger = getattr(module, job["class"])(job["model"], job["tagset"])
    print(json.dumps(globals()[job["task"]](tagger, **job["arguments"])))


if __name__ == "__main__":
    main()
