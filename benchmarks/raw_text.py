"""Sections on the main job, raw text to tags, features and lemmas: its speed, and two builds'."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import count_words, write_text
from benchmarks.contenders import ROOT, Contender, Measurement, time_command, time_script
from benchmarks.data import write_lines
from benchmarks.footprint import first_call, package_megabytes
from benchmarks.run import Run, rate
from benchmarks.table import Row, Table
from hinshi.errors import HinshiError
from hinshi.io.files import read_lines
from recipes.words import UNSEEN_TEXTS

EFFORTS = {"accurate": "Tagger", "fast": "FastTagger"}
UNSPACED = {"ja": "Japanese", "zh": "Chinese"}
REPEATS_FOR_THREADS = 5

Job = Callable[[], Measurement]


@dataclass(frozen=True)
class Build:
    """This hinshi or the baseline, with the English model that it is timed with."""

    tagger: Contender
    folder: Path  # for its outputs

    def with_effort(self, effort: str) -> Contender:
        return replace(self.tagger, class_name=EFFORTS[effort])

    def tag_file(self, text: Path, effort: str, threads: int = 1) -> Measurement:
        output, model = self.folder / "tagged.conllu", self.tagger.models["xpos"]
        options = ["--effort", effort, "--threads", threads, *(["--model", model] if model else [])]
        result = time_command("tag", text, "-o", output, *options, build=self.tagger.build)
        result["count"] = count_words(output)
        output.unlink()
        return result

    def for_language(self, code: str) -> Contender:
        """The package lies beside the build's `hinshi`, or in `models/` of its checkout."""
        build, model = self.tagger.build or ROOT / "src", Path(f"hinshi_{code}", "model.hinshi")
        for path in (build / model, build.parent / "models" / code / model):
            if path.is_file():
                return replace(self.with_effort("fast"), models={"xpos": path})
        raise HinshiError(f"{build} holds no {model}")


def english_jobs(build: Build, text: Path) -> dict[str, Job]:
    jobs: dict[str, Job] = {}
    for effort in EFFORTS:
        jobs[f"`hinshi tag`, to CoNLL-U, {effort}"] = partial(build.tag_file, text, effort)
    for effort in EFFORTS:
        jobs[f"`tag_texts`, {effort}"] = partial(build.with_effort(effort).run, "texts", path=text)
    return jobs


def raw_text(run: Run) -> Iterator[Table]:
    with TemporaryDirectory(dir=run.data.work) as name:
        folder = Path(name)
        jobs = english_jobs(
            Build(run.hinshi, folder), write_text(run, folder / "a.txt", run.tokens)
        )
        if spacy := run.peers.get("spacy"):
            start = write_text(run, folder / "start.txt", spacy.share * run.tokens)
            jobs[spacy.name] = partial(
                replace(spacy, class_name="TextTagger").run, "texts", path=start
            )
        results = run.medians(jobs)
    rows: list[Row] = []
    for job, result in results.items():
        rows.append({"job": job, "tokens": result["count"], "tokens/s": rate(result)})
        if spacy:
            rows[-1][f"× {spacy.name}"] = rate(result) / rate(results[spacy.name])
    note = "The command is timed with its start-up. A text is one paragraph."
    yield Table("Raw text to sentences, tags, features and lemmas, on one thread", rows, note)


def builds(run: Run) -> Iterator[Table]:
    """Nothing, unless the run has a baseline."""
    if not run.baseline:
        return
    with TemporaryDirectory(dir=run.data.work) as name:
        folder = Path(name)
        ours, baseline = Build(run.hinshi, folder), Build(run.baseline, folder)
        text = write_text(run, folder / "english.txt", run.tokens)
        unspaced = _unspaced_texts(run, folder)
        yield _speeds(run, [ours, baseline], text, unspaced)
        yield _threads(run, ours, text)
        if "zh" in unspaced and find_spec("rjieba"):
            yield _chinese_peer(run, ours, unspaced["zh"])
    yield _footprints(run, [run.hinshi, run.baseline])


def _unspaced_texts(run: Run, folder: Path) -> dict[str, Path]:
    texts = {}
    for code in UNSPACED:
        source = run.data.folder / "languages" / code / "text"
        if files := [file for name in UNSEEN_TEXTS for file in sorted(source.glob(f"{name}.*"))]:
            texts[code] = folder / f"{code}.txt"
            write_lines(texts[code], (line for file in files for line in read_lines(file)))
    return texts


def _speeds(run: Run, both: list[Build], text: Path, unspaced: dict[str, Path]) -> Table:
    def jobs_of(build: Build) -> dict[str, Job]:
        jobs = english_jobs(build, text)
        words = {"path": run.text / "sentences.txt", "tokens": run.tokens}
        for effort in EFFORTS:
            jobs[f"`tag_batch`, {effort}"] = partial(build.with_effort(effort).run, "bulk", **words)
        for code, path in unspaced.items():
            job = partial(build.for_language(code).run, "texts", path=path)
            jobs[f"`tag_texts`, {UNSPACED[code]}, fast"] = job
        return jobs

    ours, baseline = map(jobs_of, both)
    in_turn = {}
    for name in ours:
        in_turn[name] = ours[name]
        in_turn[f"baseline's {name}"] = baseline[name]
    results = run.medians(in_turn)
    rows: list[Row] = []
    for name in ours:
        new, old = results[name], results[f"baseline's {name}"]
        rows.append(
            {
                "job": name,
                "tokens": new["count"],
                "tokens/s": rate(new),
                "baseline, tokens/s": rate(old),
                "× baseline": old["seconds"] / new["seconds"],
            }
        )
    note = "The ratio is of the times for the same input, which the builds may cut differently."
    return Table("Against the baseline, on one thread with a cold cache", rows, note)


def _threads(run: Run, build: Build, text: Path) -> Table:
    repeated = text.with_name("repeated.txt")
    repeated.write_bytes(text.read_bytes() * REPEATS_FOR_THREADS)
    rows: list[Row] = []
    for name, path in (("the text", text), (f"the text {REPEATS_FOR_THREADS} times", repeated)):
        jobs = {f"{n} threads": partial(build.tag_file, path, "accurate", n) for n in (1, 2)}
        one, two = run.medians(jobs).values()
        rates = {"1 thread, tokens/s": rate(one), "2 threads, tokens/s": rate(two)}
        rows.append({"input": name, **rates, "× 1 thread": rate(two) / rate(one)})
    return Table(
        "`hinshi tag` on two threads", rows, "Start-up is timed too, and takes one thread."
    )


def _chinese_peer(run: Run, build: Build, text: Path) -> Table:
    jobs = {
        "`tag_array`, fast": partial(build.for_language("zh").run, "text_array", path=text),
        "rjieba": partial(Contender("rjieba", "rjieba", {"xpos": ""}).run, "texts", path=text),
    }
    results = run.medians(jobs)
    characters = len(text.read_text(encoding="utf-8"))
    rows: list[Row] = [
        {
            "tagger": name,
            "characters/s": characters / result["seconds"],
            "× rjieba": results["rjieba"]["seconds"] / result["seconds"],
        }
        for name, result in results.items()
    ]
    return Table("Chinese, on one thread", rows)


def _footprints(run: Run, taggers: list[Contender]) -> Table:
    jobs = {each.name: partial(time_script, first_call(each), build=each.build) for each in taggers}
    ours, baseline = (
        {
            "installed package without bytecode, MB": package_megabytes(tagger),
            "resident after a first call, MB": result["megabytes"],
            "import, load and a first call, ms": 1000 * result["seconds"],
        }
        for tagger, result in zip(taggers, run.medians(jobs).values(), strict=True)
    )
    rows: list[Row] = [
        {
            "measure": name,
            "hinshi": value,
            "baseline": baseline[name],
            "ratio": value / baseline[name],
        }
        for name, value in ours.items()
    ]
    return Table("Size and start-up against the baseline", rows)
