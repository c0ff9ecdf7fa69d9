"""Sections on lists of words: accuracy, speed, and the replacement for NLTK."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from benchmarks.contenders import Contender
from benchmarks.data import read_gold
from benchmarks.run import Run, rate
from benchmarks.table import Row, Table, add_ratios
from benchmarks.taggers import Sentences
from hinshi import _native

OTHER_CONVENTIONS = "† Its own model, which learnt other conventions than EWT's and loses by that."
# What the Penn Treebank, and so NLTK, has for the tags that it lacks.
PENN_TAGS = {"-LRB-": "(", "-RRB-": ")", "HYPH": ":", "NFP": "SYM", "AFX": "JJ"}
PENN_TAGS |= {"ADD": "NN", "GW": "NN"}


def gold_sets(run: Run, tagset: str) -> dict[str, tuple[Sentences, Sentences]]:
    words, tags = read_gold(run.data.treebank("en_ewt", "test"), tagset)
    sets = {"EWT": (words, tags), "PUD": read_gold(run.data.treebank("en_pud", "test"), tagset)}
    if tagset == "xpos":
        for name, recase in (("lower-cased EWT", str.lower), ("upper-cased EWT", str.upper)):
            sets[name] = [list(map(recase, sentence)) for sentence in words], tags
    return sets


def accuracy(run: Run) -> Iterator[Table]:
    rows: list[Row] = [{"tagger": tagger.label} for tagger in run.contenders]
    for tagset in run.hinshi.models:
        sets = gold_sets(run, tagset)
        columns = [f"{name} {tagset.upper()} %" for name in sets]
        for row, tagger in zip(rows, run.contenders, strict=True):
            if tagset in tagger.models:
                row.update(zip(columns, run.score(tagger, tagset, sets), strict=True))
    note = OTHER_CONVENTIONS if any(peer.other_conventions for peer in run.contenders) else ""
    yield Table("Accuracy on the test sets, with gold tokens", rows, note)


def rate_rows(run: Run, taggers: Sequence[Contender]) -> dict[str, Row]:
    return {
        tagger.name: {"tagger": tagger.name, "tokens": result["count"], "tokens/s": rate(result)}
        for tagger, result in zip(taggers, run.bulk(taggers), strict=True)
    }


def speed(run: Run) -> Iterator[Table]:
    rows = rate_rows(run, run.contenders)
    bases = {peer: run.peers[peer].name for peer in ("rustling", "dictionary")}
    for heading, name in (bases | ({"baseline": "baseline"} if run.baseline else {})).items():
        add_ratios(rows.values(), "tokens/s", rows[name], f"× {heading}")
    yield Table("XPOS tagging on one thread, lists in and out", list(rows.values()))


def kernels(run: Run) -> Iterator[Table]:
    """The first kernel is the default, which `speed` has timed too."""
    first, *others = _native.kernel_names()
    efforts = {"accurate": run.hinshi, "fast": run.fast}
    taggers = {(first, effort): tagger for effort, tagger in efforts.items()}
    for kernel, (effort, tagger) in product(others, efforts.items()):
        share, name = 0.1 if kernel == "portable" else 1.0, f"{kernel}, {effort}"
        taggers[kernel, effort] = replace(tagger, name=name, kernel=kernel, share=share)
    *results, rustling = run.bulk([*taggers.values(), run.peers["rustling"]])
    rows: dict[str, Row] = {kernel: {"kernel": kernel} for kernel in (first, *others)}
    for (kernel, effort), result in zip(taggers, results, strict=True):
        rows[kernel][f"{effort}, tokens/s"] = rate(result)
        rows[kernel][f"{effort}, × rustling"] = rate(result) / rate(rustling)
    yield Table("The same with each kernel", list(rows.values()))


def latency(run: Run) -> Iterator[Table]:
    # The same sentences for all, as a cache would gain from more.
    taggers = [replace(tagger, share=1.0) for tagger in run.contenders]
    results = run.time("one_by_one", run.tokens // 100, taggers)
    rows: list[Row] = []
    for name, result in results.items():
        rows.append({"tagger": name, "calls": result["count"], "µs a call": 1e6 / rate(result)})
        if "NLTK" in results:
            rows[-1]["× NLTK"] = rate(result) / rate(results["NLTK"])
    yield Table("One sentence of 10 words in each call", rows)


def nltk(run: Run) -> Iterator[Table]:
    taggers = [Contender("hinshi.nltk.pos_tag_sents", "hinshi_nltk", {"xpos": ""})]
    taggers += [run.peers[name] for name in ("nltk", "fastnltk") if name in run.peers]
    rows = rate_rows(run, taggers)
    if "NLTK" in rows:
        add_ratios(rows.values(), "tokens/s", rows["NLTK"], "× NLTK")
    words, tags = read_gold(run.data.treebank("en_pud", "test"), "xpos")
    penn = [list(map(penn_tag, *sentence)) for sentence in zip(words, tags, strict=True)]
    for tagger in taggers:
        [score] = run.score(tagger, "xpos", {"PUD in NLTK's conventions": (words, penn)})
        rows[tagger.name]["PUD in NLTK's conventions %"] = score
    yield Table("The replacement for NLTK", list(rows.values()))


def penn_tag(word: str, tag: str) -> str:
    return "TO" if word.lower() == "to" else PENN_TAGS.get(tag, tag)
