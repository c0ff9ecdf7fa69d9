"""The paper's Table 2, and an ablation. Finished runs are kept, so it can be resumed."""

from __future__ import annotations

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import hinshi
from hinshi.evaluation import evaluate
from hinshi.io.files import replacing
from hinshi.training import PRESETS, Settings, train, with_changes
from recipes.paper import corpora, timing

NETWORKS = ("paper-shallow", "paper-deep")
ADAM = {"name": "adam", "rate": 0.002, "sparse_rate": 0.005, "l1": 0.0, "l2": 0.0}
SCORES = [(part, words) for part in ("dev", "test") for words in ("words", "unknown_words")]
SCORE_TITLES = "dev: all | dev: unknown | test: all | test: unknown"

Result = dict[str, Any]


class Runs:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.corpus = arguments, corpora.read(arguments)
        arguments.work.mkdir(parents=True, exist_ok=True)

    def settings(self, preset: str) -> Settings:
        return with_changes(PRESETS[preset], self.arguments.settings)

    def model_path(self, name: str, seed: int) -> Path:
        return Path(self.arguments.work / f"{name.replace(' ', '-')}-{seed}.hinshi")

    def result(self, name: str, settings: Settings, seed: int) -> Result:
        model = self.model_path(name, seed)
        path = model.with_suffix(".json")
        if not path.exists():
            started = time.process_time()
            tagger = train(
                self.corpus["train"],
                model,
                dev=self.corpus["dev"],
                settings=settings,
                vectors=self.arguments.vectors if "embeddings" in settings.word.blocks else (),
                text=self.arguments.text if "neighbours" in settings.word.blocks else (),
                seed=seed,
                raw_text=False,
            )
            result = tagger.model.description | {"seconds": time.process_time() - started}
            for part in ("dev", "test"):
                scores = evaluate(tagger, self.corpus[part]).tagsets[tagger.tagsets[:2][-1]]
                result |= {f"{part} {words}": getattr(scores, words).f1 or 0 for _, words in SCORES}
            with replacing(path) as file:
                file.write(json.dumps(result).encode())
        return dict(json.loads(path.read_text("utf-8")))


def table_2(runs: Runs) -> list[str]:
    lines = [
        f"| network | {SCORE_TITLES} | dense inputs | network parameters | at the paper's size |",
        "|---" * 8 + "|",
    ]
    for name in NETWORKS:
        settings = runs.settings(name)
        results = [runs.result(name, settings, seed) for seed in range(runs.arguments.seeds)]
        scores = [
            _spread([result[f"{part} {words}"] for result in results]) for part, words in SCORES
        ]
        sizes = (
            3 * results[0]["dense_inputs"],
            results[0]["network_parameters"],
            timing.parameters_at_paper_size(settings),
        )
        lines.append(_row(name, *scores, *(f"{size:,}" for size in sizes)))
    return lines


def times(runs: Runs) -> list[str]:
    sentences = [sentence.forms for sentence in runs.corpus["dev"]]
    lines = ["| network | layer 1 | time | relative to shallow | memory |", "|---" * 5 + "|"]
    taggers = {}
    for name in NETWORKS:
        runs.result(name, runs.settings(name), 0)
        taggers[name] = hinshi.load(runs.model_path(name, 0))
    for way, measure in timing.WAYS.items():
        costs = {name: measure(tagger, sentences) for name, tagger in taggers.items()}
        for name, (seconds, size) in costs.items():
            relative = seconds / costs[NETWORKS[0]].seconds
            lines.append(
                _row(
                    name, way, f"{seconds * 1e6:.1f} µs", f"{relative:.2f}", f"{size / 1e6:.0f} MB"
                )
            )
    return lines


def ablation(runs: Runs) -> list[str]:
    deep = runs.settings("paper-deep")
    variants = {"paper-deep": deep}
    for block in deep.word.blocks:
        variants[f"without {block}"] = deep.changed(
            {"word.blocks": [b for b in deep.word.blocks if b != block]}
        )
    variants["without the sparse part"] = deep.changed({"stages.word.templates": []})
    variants["without any dense block"] = deep.changed({"word.blocks": []})
    variants["Adam for FTRL"] = deep.changed({"optimiser": ADAM})
    lines = [f"| model | {SCORE_TITLES} |", "|---" * 5 + "|"]
    for name, settings in variants.items():
        result = runs.result(name, settings, 0)
        lines.append(_row(name, *(f"{result[f'{part} {words}']:.2f}" for part, words in SCORES)))
    return lines


SECTIONS = {"table": table_2, "times": times, "ablation": ablation}


def _spread(values: list[float]) -> str:
    return f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpora.add_arguments(parser)
    parser.add_argument("--vectors", type=Path, nargs="*", default=[])
    parser.add_argument("--text", type=Path, nargs="*", default=[])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--settings", type=Path, help="a JSON file of changes to the presets")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--work", type=Path, required=True, help="a folder for these data alone")
    arguments = parser.parse_args(argv)
    runs = Runs(arguments)
    for section in arguments.sections:
        print(*SECTIONS[section](runs), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
