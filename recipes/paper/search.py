"""Compare Bayesian search (TPE) with random search, as the paper proposes.

Both search the space of `hinshi tune`, but without its head start from the preset and without
stopping trials early. As in the paper, the models learn one tag set, here UPOS. Finished searches
are kept in the work folder, so the same command resumes.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import optuna

from hinshi.errors import DivergenceError
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence, read_tagged
from hinshi.io.figures import drawing
from hinshi.training import PRESETS, Settings, train, with_changes
from hinshi.tuning.space import suggest_settings
from hinshi.tuning.study import SAMPLERS, make_sampler
from recipes.markdown import markdown_table, mean_and_deviation
from recipes.paper.work_folder import WorkFolder

SAMPLER_NAMES = {"tpe": "TPE", "random": "random"}
# The trials all train with seed 0. The best one was partly lucky, so it is judged on other seeds.
FIRST_CHECK_SEED = 1


class UposTreebank(NamedTuple):
    name: str
    train: list[Sentence]
    dev: list[Sentence]


class Trial(NamedTuple):
    dev_score: float
    settings: dict[str, Any]


def read_upos(path: Path) -> list[Sentence]:
    """Read a tagged file, keeping only its words and their UPOS tags."""
    return [
        Sentence(sentence.forms, sentence.upos, xpos=[None] * len(sentence.forms))
        for sentence in read_tagged(path)
    ]


def read_upos_treebank(train_path: Path, dev_path: Path) -> UposTreebank:
    name = train_path.name.partition("-")[0]  # vi_vtb-ud-train.conllu gives vi_vtb.
    return UposTreebank(name, read_upos(train_path), read_upos(dev_path))


def train_and_score(treebank: UposTreebank, settings: Settings, seed: int) -> float:
    """Train a model, and return its UPOS accuracy on the dev set, or 0 if training diverges."""
    try:
        tagger = train(
            treebank.train,
            dev=treebank.dev,
            settings=settings,
            seed=seed,
            raw_text=False,
            report=None,
        )
    except DivergenceError:
        return 0.0
    return evaluate(tagger, treebank.dev).tagsets["upos"].words.f1 or 0.0


def search(
    treebank: UposTreebank, preset: Settings, sampler: str, seed: int, trial_count: int
) -> list[Trial]:
    study = optuna.create_study(direction="maximize")
    trials = []
    for number in range(trial_count):
        study.sampler = make_sampler(sampler, seed, number)
        trial = study.ask()
        settings = suggest_settings(trial, preset)
        score = train_and_score(treebank, settings, seed=0)
        study.tell(trial, score)
        trials.append(Trial(score, json.loads(settings.to_json())))
    return trials


def best_so_far(trials: list[Trial]) -> list[float]:
    return list(accumulate((trial.dev_score for trial in trials), max))


class Experiment:
    """Runs the searches and the checks of their results, and keeps each in the work folder."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.preset = with_changes(PRESETS[arguments.preset], arguments.settings)
        self.treebanks = [read_upos_treebank(*paths) for paths in arguments.treebank]
        self._trial_count = arguments.trials
        self._check_seeds = range(FIRST_CHECK_SEED, FIRST_CHECK_SEED + arguments.seeds)
        options = {
            "searched treebank": arguments.treebank[0],
            "settings": self.preset.to_json(),
            "trials": arguments.trials,
            "seeds": arguments.seeds,
        }
        self._work = WorkFolder(arguments.work, options)

    def trials(self, sampler: str, seed: int) -> list[Trial]:
        """Return the trials of one search on the first treebank."""
        run = partial(search, self.treebanks[0], self.preset, sampler, seed, self._trial_count)
        return [Trial(*fields) for fields in self._work.cached(f"{sampler}-{seed}", run)]

    def check(self, name: str, settings: Settings, treebank: UposTreebank) -> list[float]:
        """Return the dev scores of `settings` with new seeds."""

        def run() -> list[float]:
            return [train_and_score(treebank, settings, seed) for seed in self._check_seeds]

        return list(self._work.cached(f"{name}-on-{treebank.name}", run))


def progress_table(searches: dict[str, list[list[Trial]]], trial_count: int) -> str:
    """Show the best score after a sixth, a third, half and all of the trials."""
    counts = sorted({max(1, trial_count // divisor) for divisor in (6, 3, 2, 1)})
    header = ["search", *(f"best of {count}" for count in counts), "median trial"]
    rows = []
    for sampler, repeats in searches.items():
        curves = [best_so_far(trials) for trials in repeats]
        row = [SAMPLER_NAMES[sampler]]
        for count in counts:
            row.append(mean_and_deviation([curve[count - 1] for curve in curves]))
        medians = [median(trial.dev_score for trial in trials) for trials in repeats]
        rows.append([*row, mean_and_deviation(medians)])
    return markdown_table(header, rows)


def check_table(experiment: Experiment, searches: dict[str, list[list[Trial]]]) -> str:
    """Show the preset and the best settings of each search, trained again on every treebank."""
    candidates = {"preset": experiment.preset}
    for sampler, repeats in searches.items():
        for seed, trials in enumerate(repeats):
            best = max(trials, key=lambda trial: trial.dev_score)
            candidates[f"{sampler}-{seed}"] = Settings().changed(best.settings)

    header = ["settings", "layers", *(treebank.name for treebank in experiment.treebanks)]
    rows = []
    for name, settings in candidates.items():
        layers = settings.stages.window.layers
        row = [name, ", ".join(f"{layer.units} x {layer.group}" for layer in layers)]
        for treebank in experiment.treebanks:
            row.append(mean_and_deviation(experiment.check(name, settings, treebank)))
        rows.append(row)
    return markdown_table(header, rows)


def plot_progress(searches: dict[str, list[list[Trial]]], preset_score: float, path: Path) -> None:
    with drawing(path, (7, 4)) as figure:
        axes = figure.subplots()
        for index, (sampler, repeats) in enumerate(searches.items()):
            color = f"C{index}"
            curves = [best_so_far(trials) for trials in repeats]
            numbers = range(1, len(curves[0]) + 1)
            for curve in curves:
                axes.step(numbers, curve, where="post", color=color, alpha=0.3, linewidth=1)
            means = [fmean(scores) for scores in zip(*curves, strict=True)]
            axes.step(numbers, means, where="post", color=color, label=SAMPLER_NAMES[sampler])
        axes.axhline(preset_score, color="gray", linestyle="--", label="the preset")
        # The first trials may be far below the rest, and would flatten the curves.
        axes.set_ylim(bottom=preset_score - 1)
        axes.set_xlabel("trials")
        axes.set_ylabel("best UPOS accuracy on the dev set (%)")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--treebank",
        type=Path,
        nargs=2,
        action="append",
        required=True,
        metavar=("TRAIN", "DEV"),
        help="the first is searched; repeat it to try the best settings on others",
    )
    parser.add_argument("--preset", choices=PRESETS, default="paper-deep")
    parser.add_argument("--settings", type=Path, help="a JSON file of changes to the preset")
    parser.add_argument("--trials", type=int, default=60, help="in each search")
    parser.add_argument("--repeats", type=int, default=3, help="searches with each sampler")
    parser.add_argument("--seeds", type=int, default=3, help="runs of each search's best settings")
    parser.add_argument("--plot", type=Path, help="draw the best score so far, as .svg or .png")
    parser.add_argument("--work", type=Path, required=True, help="a folder for this run's results")
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    experiment = Experiment(arguments)

    searches: dict[str, list[list[Trial]]] = {sampler: [] for sampler in SAMPLERS}
    for seed in range(arguments.repeats):
        for sampler in SAMPLERS:
            searches[sampler].append(experiment.trials(sampler, seed))

    print(progress_table(searches, arguments.trials), flush=True)
    print(check_table(experiment, searches))
    if arguments.plot:
        preset_scores = experiment.check("preset", experiment.preset, experiment.treebanks[0])
        plot_progress(searches, fmean(preset_scores), arguments.plot)


if __name__ == "__main__":
    main()
