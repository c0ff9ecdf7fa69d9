"""The language packages: their accuracy, and their speed beside English and the usual tools."""

from __future__ import annotations

import argparse
import gc
import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from statistics import median

import hinshi
from benchmarks.data import Data
from benchmarks.language_peers import Jieba, MeCab, Peer, Spacy
from benchmarks.table import Row, Table, add_ratios, write_json
from benchmarks.worker import timed
from hinshi.evaluation import Evaluation, compare, evaluate, raw_text
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines
from hinshi.model import registry
from recipes.words import UNSEEN_TEXTS

EFFORTS = {"accurate": "hinshi", "fast": "hinshi, fast"}
ROUNDS = 5


@dataclass
class Language:
    code: str
    model: str
    gold: list[Sentence]
    lines: list[str]

    @cached_property
    def tokens(self) -> int:
        return sum(token_counts(self.model, self.lines))

    @cached_property
    def from_raw_text(self) -> dict[str, Evaluation]:
        taggers = {effort: hinshi.load(self.model, effort=effort) for effort in EFFORTS}
        return {effort: evaluate(each, self.gold, raw=True) for effort, each in taggers.items()}


def read_language(data: Data, code: str, model: str, part: str) -> Language:
    files = (data.folder / "languages" / code / "text" / f"{n}.txt.zst" for n in UNSEEN_TEXTS)
    lines = list(dict.fromkeys(line.strip() for file in files for line in read_lines(file)))
    random.Random(0).shuffle(lines)
    return Language(code, model, list(read_tagged(data.treebank(code, part))), lines)


def token_counts(model: str, lines: list[str]) -> list[int]:
    return [sum(map(len, text)) for text in hinshi.load(model).tag_texts(lines)]


def scores(evaluation: Evaluation) -> Row:
    row: Row = {f"{name.upper()} %": each.words.f1 for name, each in evaluation.tagsets.items()}
    return row | {"lemmas %": evaluation.lemmas and evaluation.lemmas.f1}


def cpu_seconds(work: Callable[[], object]) -> float:
    try:
        return timed(work)["cpu_seconds"]
    finally:
        gc.enable()


def time_hinshi(model: str, effort: str, lines: list[str]) -> float:
    """A new tagger, whose cache of words is empty."""
    return cpu_seconds(partial(hinshi.load(model, effort=effort).tag_texts, lines))


def medians(jobs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so a slow spell falls on all of them."""
    results = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    return {name: median(each[name] for each in results) for name in jobs}


def accuracy(language: Language) -> Row:
    taggers = (hinshi.load(language.model, effort=effort) for effort in EFFORTS)
    accurate, fast = (scores(evaluate(tagger, language.gold)) for tagger in taggers)
    raw = language.from_raw_text["accurate"]
    return {
        "model": language.code,
        "MB": Path(registry.find(language.model).path).stat().st_size / 1e6,
        **{name: accurate.get(name) for name in ("UPOS %", "XPOS %", "FEATS %")},
        "fast: UPOS %": fast["UPOS %"],
        "raw: words %": raw.words.f1,
        "sentences %": raw.sentences.f1,
        "raw: UPOS %": scores(raw)["UPOS %"],
        "lemmas %": scores(raw)["lemmas %"],
    }


def speeds(languages: Sequence[Language], english: list[str], rounds: int) -> Iterator[Row]:
    """English gets as many tokens as each language, since a longer text hits the cache more."""
    totals = list(accumulate(token_counts("en", english)))
    for language in languages:
        last = min(bisect_left(totals, language.tokens), len(totals) - 1)
        row: Row = {"model": language.code, "tokens": language.tokens}
        for effort in EFFORTS:
            jobs = {
                "own": partial(time_hinshi, language.model, effort, language.lines),
                "English": partial(time_hinshi, "en", effort, english[: last + 1]),
            }
            seconds = medians(jobs, rounds)
            rate = row[f"{effort}: tokens/s"] = language.tokens / seconds["own"]
            row[f"{effort}: × English"] = rate / (totals[last] / seconds["English"])
        yield row


def beside_peer(language: Language, peer: Peer, rounds: int) -> list[Row]:
    """The peer is scored a sentence at a time, while hinshi must also find the sentences."""
    found = peer.sentences([raw_text([sentence]) for sentence in language.gold])
    evaluations = {name: language.from_raw_text[effort] for effort, name in EFFORTS.items()}
    evaluations[peer.name] = compare(language.gold, found)
    if not peer.has_treebank_tags:
        evaluations[peer.name].tagsets = {}
    lines = dict.fromkeys(EFFORTS.values(), language.lines)
    lines[peer.name] = language.lines[: round(peer.share * len(language.lines))]
    jobs = {
        name: partial(time_hinshi, language.model, e, lines[name]) for e, name in EFFORTS.items()
    }
    jobs[peer.name] = partial(cpu_seconds, partial(peer.analyse, lines[peer.name]))
    rows: list[Row] = [
        {
            "language": language.code,
            "tool": name,
            "words %": evaluations[name].words.f1,
            **dict.fromkeys(("UPOS %", "XPOS %", "FEATS %")),
            **scores(evaluations[name]),
            "characters/s": sum(map(len, lines[name])) / seconds,
        }
        for name, seconds in medians(jobs, rounds).items()
    ]
    add_ratios(rows, "characters/s", rows[-1], "× the peer")
    return rows


def tables(data: Data, options: argparse.Namespace) -> Iterator[Table]:
    named = (each.partition("=") for each in options.languages)
    languages = [read_language(data, code, file or code, options.part) for code, _, file in named]
    yield Table(f"Accuracy on the {options.part} sets", list(map(accuracy, languages)))
    paragraphs = (data.text() / "paragraphs.txt").read_text("utf-8").splitlines()
    yield Table("Speed from raw text", list(speeds(languages, paragraphs, options.rounds)))
    peers: dict[str, Callable[[], Peer]] = {"ja": MeCab, "zh": Jieba}
    if options.spacy_model:
        peers["de"] = partial(Spacy, options.spacy_model)
    if paired := [each for each in languages if each.code in peers]:
        rows = (beside_peer(each, peers[each.code](), options.rounds) for each in paired)
        yield Table("Beside the usual tools, from raw text", [row for some in rows for row in some])


def main(argv: Sequence[str] | None = None) -> None:
    codes = [code for code in registry.READY_MADE if code != registry.BUNDLED_NAME]
    parser = argparse.ArgumentParser("python -m benchmarks.packages", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder with languages/ and unseen/")
    add("--languages", nargs="+", default=codes, metavar="CODE[=FILE]", help="default: all")
    add("--part", choices=("dev", "test"), default="test", help="of each treebank")
    add("--spacy-model", type=Path, help="de_core_news_sm's folder; adds spaCy")
    add("--rounds", type=int, default=ROUNDS, help="the median is reported")
    add("--work", type=Path, default=Path("work/benchmarks"), help="for the cache")
    add("--json", type=Path, help="default: packages.json in the work folder")
    options = parser.parse_args(argv)

    options.work.mkdir(parents=True, exist_ok=True)
    results = []
    try:
        for table in tables(Data(options.data, options.work), options):
            print(table.markdown(), flush=True)
            results.append(table)
    except (hinshi.HinshiError, OSError) as error:
        parser.exit(1, f"{error}\n")
    write_json(options.json or options.work / "packages.json", {"rounds": options.rounds}, results)


if __name__ == "__main__":
    main()
