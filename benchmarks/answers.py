"""The section on finding phrases: with a pattern in Python, and with `hinshi search`."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import hinshi
from benchmarks.command import time_with_model, write_text
from benchmarks.contenders import Measurement, run_python
from benchmarks.run import Run
from benchmarks.table import Row, Table, add_ratios
from benchmarks.worker import timed

NOUN_PHRASE = "(DET | PRP$)? (ADJ | NUM)* (NOUN | PROPN)+ | PRON"
PASSIVE = '[lemma="be"] ADV* VBN'
SHARE_FOR_PEERS = 0.02

Finder = Callable[[list[str]], list[str]]


def with_hinshi(model: str | None, effort: str = "accurate") -> Finder:
    tagger, pattern = hinshi.load(model, effort=effort), hinshi.Pattern(NOUN_PHRASE)
    return lambda texts: [phrase for text in texts for phrase in pattern.phrases(text, tagger)]


def with_tokens(model: str | None) -> Finder:
    tagger, find = hinshi.load(model), hinshi.Pattern(NOUN_PHRASE).find
    return lambda texts: [
        text[match[0].start : match[-1].end]
        for text in texts
        for sentence in tagger.tag_text(text)
        for match in find(sentence)
    ]


def with_spacy(model: str) -> Finder:
    import spacy

    nlp = spacy.load(model, exclude=["ner", "lemmatizer"])
    return lambda texts: [chunk.text for doc in nlp.pipe(texts) for chunk in doc.noun_chunks]


def with_textblob(nltk_data: str) -> Finder:
    import nltk
    from textblob import TextBlob

    nltk.data.path.insert(0, nltk_data)
    return lambda texts: [phrase for text in texts for phrase in TextBlob(text).noun_phrases]


def with_textblob_parser(model: None) -> Finder:
    from textblob.en import parse

    return lambda texts: [
        word[0]
        for text in texts
        for sentence in parse(text, collapse=False)
        for word in sentence
        if word[2] == "B-NP"
    ]


FINDERS: dict[str, Callable[..., Finder]] = {
    "hinshi": with_hinshi,
    "hinshi, fast": partial(with_hinshi, effort="fast"),
    "hinshi, by tag_text and find": with_tokens,
    "TextBlob's parser": with_textblob_parser,
    "TextBlob's noun_phrases": with_textblob,
    "spaCy's noun_chunks": with_spacy,
}


def measure(name: str, model: str | None, path: str) -> Measurement:
    texts, find, found = Path(path).read_text("utf-8").splitlines(), FINDERS[name](model), []
    find(["Start here."])
    times = timed(lambda: found.extend(find(texts)))
    return {**times, "count": sum(len(text.split()) for text in texts), "found": len(found)}


def answers(run: Run) -> Iterator[Table]:
    with TemporaryDirectory(dir=run.data.work) as name:
        text = write_text(run, Path(name, "text.txt"), run.tokens)
        yield noun_phrases(
            run, text, write_text(run, Path(name, "start"), SHARE_FOR_PEERS * run.tokens)
        )
        yield search(run, text)


def noun_phrases(run: Run, text: Path, start: Path) -> Table:
    ours = [name for name in FINDERS if name.startswith("hinshi")]
    inputs: dict[str, tuple[object, Path]] = dict.fromkeys(ours, (run.model, text))
    inputs["TextBlob's parser"] = None, start
    if run.nltk_data and any(run.nltk_data.glob("corpora/brown*")):
        inputs["TextBlob's noun_phrases"] = run.nltk_data.resolve(), start
    if run.spacy_model:
        inputs["spaCy's noun_chunks"] = run.peers["spacy"].models["xpos"], start
    jobs = {
        name: partial(run_python, "-m", __name__, job={"name": name, "model": model, "path": path})
        for name, (model, path) in inputs.items()
    }
    rows: list[Row] = [
        {
            "finder": name,
            "words": result["count"],
            "phrases in 100 words": 100 * result["found"] / result["count"],
            "words/s": result["count"] / result["cpu_seconds"],
        }
        for name, result in run.medians(jobs).items()
    ]
    for peer in rows[len(ours) :]:
        add_ratios(rows, "words/s", peer, f"× {peer['finder']}")
    return Table(
        "Noun phrases from raw text",
        rows,
        f"Words are what spaces separate. hinshi's pattern is `{NOUN_PHRASE}`.",
    )


def search(run: Run, text: Path) -> Table:
    commands = {
        "hinshi tag": ("tag",),
        "search, passives": ("search", PASSIVE),
        "search, noun phrases": ("search", NOUN_PHRASE),
        "search, noun phrases, counted": ("search", NOUN_PHRASE, "--count"),
    }
    options = text, "--threads", 1, "-o", os.devnull
    jobs = {name: partial(time_with_model, run, *own, *options) for name, own in commands.items()}
    results = run.medians(jobs)
    tagging = results["hinshi tag"]["cpu_seconds"]
    rows: list[Row] = [
        {
            "command": name,
            "CPU s": result["cpu_seconds"],
            "× the speed of tag": tagging / result["cpu_seconds"],
        }
        for name, result in results.items()
    ]
    return Table(
        f"`hinshi search` on {text.stat().st_size / 1e6:.1f} MB of text, on one thread", rows
    )


if __name__ == "__main__":
    print(json.dumps(measure(**json.load(sys.stdin))))
