"""Reproduce the paper's Table 2 and timings, and run an ablation.

Finished runs are kept in the work folder, so the same command resumes.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import hinshi
from hinshi.evaluation import evaluate
from hinshi.training import PRESETS, Settings, train, with_changes
from recipes.markdown import markdown_table, mean_and_deviation
from recipes.paper import corpora, timing
from recipes.paper.work_folder import WorkFolder

SHALLOW = "paper-shallow"
DEEP = "paper-deep"
ADAM = {"name": "adam", "rate": 0.002, "sparse_rate": 0.005, "l1": 0.0, "l2": 0.0}
# Maps the keys of a run's scores to their column headings.
SCORE_HEADINGS = {
    "dev words": "dev: all",
    "dev unknown_words": "dev: unknown",
    "test words": "test: all",
    "test unknown_words": "test: unknown",
}

RunResult = dict[str, Any]  # the model's description, its scores and its training time


class Runs:
    """Trains and scores models, and keeps each in the work folder."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self.seeds = range(arguments.seeds)
        self.data = corpora.read_split(arguments)
        input_names = ("files", "penn", "split", "trees", "vectors", "text")
        options = {name: getattr(arguments, name) for name in input_names}
        options["settings"] = [self.settings(preset).to_json() for preset in (SHALLOW, DEEP)]
        self._work = WorkFolder(arguments.work, options)

    def settings(self, preset: str) -> Settings:
        return with_changes(PRESETS[preset], self._arguments.settings)

    def result(self, name: str, settings: Settings, seed: int = 0) -> RunResult:
        model_path = self._model_path(name, seed)
        run = partial(self._train_and_score, settings, seed, model_path)
        return dict(self._work.cached(model_path.stem, run))

    def tagger(self, preset: str) -> hinshi.Tagger:
        self.result(preset, self.settings(preset))
        return hinshi.load(self._model_path(preset, seed=0))

    def _model_path(self, name: str, seed: int) -> Path:
        return self._work.path / f"{name.replace(' ', '-')}-{seed}.hinshi"

    def _train_and_score(self, settings: Settings, seed: int, model_path: Path) -> RunResult:
        start = time.process_time()
        tagger = train(
            self.data.train,
            model_path,
            dev=self.data.dev,
            settings=settings,
            vectors=self._arguments.vectors if "embeddings" in settings.word.blocks else (),
            text=self._arguments.text if "neighbours" in settings.word.blocks else (),
            seed=seed,
            raw_text=False,
        )
        result = tagger.model.description | {"seconds": time.process_time() - start}
        tagset = "xpos" if "xpos" in tagger.tagsets else "upos"
        for part, sentences in {"dev": self.data.dev, "test": self.data.test}.items():
            scores = evaluate(tagger, sentences).tagsets[tagset]
            result[f"{part} words"] = scores.words.f1 or 0
            result[f"{part} unknown_words"] = scores.unknown_words.f1 or 0
        return result


def accuracy_table(runs: Runs) -> str:
    """The paper's Table 2."""
    rows = []
    for preset in (SHALLOW, DEEP):
        settings = runs.settings(preset)
        results = [runs.result(preset, settings, seed) for seed in runs.seeds]
        row = [preset]
        for key in SCORE_HEADINGS:
            row.append(mean_and_deviation([result[key] for result in results]))
        row.append(f"{timing.WINDOW_WORDS * results[0]['dense_inputs']:,}")
        row.append(f"{results[0]['network_parameters']:,}")
        row.append(f"{timing.parameters_at_paper_size(settings):,}")
        rows.append(row)
    size_headings = ["dense inputs", "network parameters", "at the paper's size"]
    return markdown_table(["network", *SCORE_HEADINGS.values(), *size_headings], rows)


def timing_table(runs: Runs) -> str:
    sentences = [sentence.forms for sentence in runs.data.dev]
    shallow_tagger = runs.tagger(SHALLOW)
    deep_tagger = runs.tagger(DEEP)
    rows = []
    for implementation, measure in timing.IMPLEMENTATIONS.items():
        shallow = measure(shallow_tagger, sentences)
        deep = measure(deep_tagger, sentences)
        times = [f"{cost.seconds_per_token * 1e6:.1f} µs" for cost in (shallow, deep)]
        ratio = f"{deep.seconds_per_token / shallow.seconds_per_token:.2f}"
        sizes = [f"{cost.bytes / 1e6:.0f} MB" for cost in (shallow, deep)]
        rows.append([implementation, *times, ratio, *sizes])
    header = ["layer 1", "shallow", "deep", "deep / shallow", "memory, shallow", "memory, deep"]
    return markdown_table(header, rows)


def ablation_table(runs: Runs) -> str:
    deep = runs.settings(DEEP)
    variants = {DEEP: deep}
    for block in deep.word.blocks:
        other_blocks = [other for other in deep.word.blocks if other != block]
        variants[f"without {block}"] = deep.changed({"word.blocks": other_blocks})
    variants["without the sparse part"] = deep.changed({"stages.word.templates": []})
    variants["without any dense block"] = deep.changed({"word.blocks": []})
    variants["Adam for FTRL"] = deep.changed({"optimiser": ADAM})

    rows = []
    for name, settings in variants.items():
        result = runs.result(name, settings)
        rows.append([name, *(f"{result[key]:.2f}" for key in SCORE_HEADINGS)])
    return markdown_table(["model", *SCORE_HEADINGS.values()], rows)


SECTIONS = {"table": accuracy_table, "times": timing_table, "ablation": ablation_table}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpora.add_arguments(parser)
    parser.add_argument("--vectors", type=Path, nargs="*", default=[], help="word vector files")
    parser.add_argument("--text", type=Path, nargs="*", default=[], help="unlabelled text files")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each network in Table 2")
    parser.add_argument("--settings", type=Path, help="a JSON file of changes to the presets")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--work", type=Path, required=True, help="a folder for this run's results")
    arguments = parser.parse_args(argv)

    runs = Runs(arguments)
    for section in arguments.sections:
        print(SECTIONS[section](runs), flush=True)


if __name__ == "__main__":
    main()
