"""The tasks that several sections run in a new process.

`wrapper` names a tagger, as `taggers.load_tagger` describes. Each timed task first tags one word,
because some libraries load their model on the first call. It keeps its output until the stopwatch
has stopped, so that freeing the output is not timed.
"""

# ruff: noqa: PTH123 (pathlib is slow to import; see child.py)

from __future__ import annotations

import importlib
import sys
from itertools import chain, islice

from benchmarks.child import Stopwatch
from benchmarks.taggers import Sentences, load_tagger

TYPE_CHECKING = False  # As in typing, which is slow to import.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Wrapper = dict[str, Any]
    Report = dict[str, float]

SHORT_SENTENCE_WORDS = 10
STREAM_BATCH_SENTENCES = 1000


def read_sentences(path: str, tokens: float, length: int | None = None) -> Iterator[list[str]]:
    """Yield a file's sentences until they hold `tokens` words. `length` selects by word count.

    The words are new strings, so no tagger benefits from a hash that Python has already computed.
    """
    count = 0
    with open(path, encoding="utf-8") as file:
        for line in file:
            words = line.split()
            if length is not None and len(words) != length:
                continue
            yield words
            count += len(words)
            if count >= tokens:
                return


def read_texts(path: str) -> list[str]:
    """Return the lines of a file that are not blank."""
    with open(path, encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file if line.strip()]


def predict_tags(wrapper: Wrapper, sentences: Sentences) -> Sentences:
    tagger = load_tagger(**wrapper)
    return [tagger.tag_names(tagged) for tagged in tagger.tag_batch(sentences)]


def predict_words(wrapper: Wrapper, texts: list[str]) -> list[list[dict[str, str]]]:
    """Tag raw texts, and return the fields of each word of each text."""
    tagger = load_tagger(**wrapper)
    return [list(map(tagger.fields, tagger.tokens(text))) for text in tagger.tag_texts(texts)]


def list_tagsets(wrapper: Wrapper) -> list[str]:
    """Return the tag sets of a hinshi model."""
    return list(load_tagger(**wrapper).tagger.tagsets)


def time_batch(wrapper: Wrapper, path: str, tokens: float) -> Report:
    """Tag the first sentences of a file in one call."""
    tagger = load_tagger(**wrapper)
    sentences = list(read_sentences(path, tokens))
    tagger.tag_batch([["Start"]])
    with Stopwatch() as stopwatch:
        tagged = tagger.tag_batch(sentences)
    return stopwatch.report(sum(map(len, tagged)))


def time_short_calls(wrapper: Wrapper, path: str, tokens: float) -> Report:
    """Tag short sentences with one call each. The count is the number of calls."""
    tagger = load_tagger(**wrapper)
    sentences = list(read_sentences(path, tokens, SHORT_SENTENCE_WORDS))
    tagger.tag(["Start"])
    with Stopwatch() as stopwatch:
        tagged = list(map(tagger.tag, sentences))
    return stopwatch.report(len(tagged))


def time_stream(wrapper: Wrapper, paths: list[str], tokens: float) -> Report:
    """Tag `tokens` words of each file in batches, and keep none of the results."""
    tagger = load_tagger(**wrapper)
    sentences = chain.from_iterable(read_sentences(path, tokens) for path in paths)
    count = 0
    with Stopwatch(pause_gc=False) as stopwatch:
        while batch := list(islice(sentences, STREAM_BATCH_SENTENCES)):
            count += sum(map(len, tagger.tag_batch(batch)))
    return stopwatch.report(count)


def time_texts(wrapper: Wrapper, path: str) -> Report:
    """Tokenize and tag each line of a file as a raw text."""
    tagger = load_tagger(**wrapper)
    texts = read_texts(path)
    tagger.tag_texts(["Start"])
    with Stopwatch() as stopwatch:
        tagged = tagger.tag_texts(texts)
    return stopwatch.report(sum(len(tagger.tokens(text)) for text in tagged))


def time_phrases(wrapper: Wrapper, path: str) -> Report:
    """Find the noun phrases in each line of a file. The count is the number of phrases."""
    tagger = load_tagger(**wrapper)
    texts = read_texts(path)
    tagger.noun_phrases(["Start here."])
    with Stopwatch() as stopwatch:
        phrases = tagger.noun_phrases(texts)
    return stopwatch.report(len(phrases))


def time_start_up(wrapper: Wrapper) -> Report:
    """Import a tagger's library, load its model and tag one sentence."""
    with Stopwatch(pause_gc=False) as stopwatch:
        load_tagger(**wrapper).tag(["Dogs", "bark", "."])
    return stopwatch.report()


def time_import(module: str) -> Report:
    with Stopwatch(pause_gc=False) as stopwatch:
        importlib.import_module(module)
    return stopwatch.report()


def time_command(arguments: list[str]) -> Report:
    """Run the `hinshi` command. The time includes its imports and the loading of its model."""
    with Stopwatch(pause_gc=False) as stopwatch:
        from hinshi.cli import main

        status = main(arguments)
    if status:
        sys.exit(status)
    return stopwatch.report()
