"""Running a trainer's epochs, so that however the run ends, its best model is kept."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hinshi.errors import DivergenceError
from hinshi.files import FilePath
from hinshi.model import Model
from hinshi.training.assembly import Assembler
from hinshi.training.labels import COLUMNS
from hinshi.training.trainer import Trainer

Report = Callable[[str], None]
OnEpoch = Callable[[int, dict[str, float]], None]

# The best model so far is written when it has trained this many times as long as writing takes.
TRAINING_TO_WRITING = 20
SECONDS_TO_FIRST_WRITE = 20


class Checkpoint(NamedTuple):
    path: Path
    inputs: str  # stands for the data, so that other data is not resumed from it


def report_to_stderr(message: str) -> None:
    with suppress(BrokenPipeError):  # Training goes on when nobody reads its messages.
        print(message, file=sys.stderr, flush=True)


def say_nothing(message: str) -> None:
    pass


def run_epochs(
    trainer: Trainer,
    assembler: Assembler,
    output: FilePath | None,
    checkpoint: Checkpoint | None,
    report: Report | None,
    on_epoch: OnEpoch | None,
) -> Model:
    say, epochs = report or say_nothing, trainer.settings.epochs

    def keep_best() -> Model:
        model = assembler.best_model()
        if output:
            model.write(output)
        return model

    if checkpoint and checkpoint.path.exists():
        trainer.resume(*checkpoint)
        say(f"Resuming after epoch {len(trainer.history)}.")
    # A pipe can take only one model.
    can_rewrite = output and (Path(output).is_file() or not Path(output).exists())
    next_write = time.monotonic() + SECONDS_TO_FIRST_WRITE
    try:
        while len(trainer.history) < epochs:
            started = time.monotonic()
            trainer.run_epoch(show_progress=report is not None)
            epoch, accuracy, now = len(trainer.history), trainer.history[-1], time.monotonic()
            say(f"epoch {epoch}/{epochs}, {now - started:.0f} s: dev {_scores(accuracy)}")
            if checkpoint:
                trainer.save(*checkpoint)
            if can_rewrite and epoch < epochs and now >= next_write:
                keep_best()
                next_write = now + TRAINING_TO_WRITING * (time.monotonic() - now)
            if on_epoch:
                on_epoch(epoch, accuracy)
        model = keep_best()
    except (KeyboardInterrupt, DivergenceError):
        if output and trainer.best_epoch:
            keep_best()
            say(f"Stopped early. Epoch {trainer.best_epoch}, the best so far, is in {output}.")
        raise
    say(f"Kept epoch {trainer.best_epoch}{f', in {output}' if output else ''}.")
    return model


def _scores(accuracy: dict[str, float]) -> str:
    known = [f"{name.upper()} {accuracy[name]:.2f}" for name in COLUMNS if name in accuracy]
    unknown = [f"{value:.1f}" for name, value in accuracy.items() if name not in COLUMNS]
    return ", ".join(known) + (f"; unknown words {', '.join(unknown)}" if unknown else "")
