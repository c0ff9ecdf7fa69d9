"""The loop over epochs: train, report, and save the work so far."""

from __future__ import annotations

import time
from collections.abc import Callable

from hinshi.tokens import TAGSETS
from hinshi.training.checkpoint import Checkpoint
from hinshi.training.output import ModelWriter
from hinshi.training.reporting import Report, report_nothing
from hinshi.training.trainer import Trainer
from hinshi.training.validation.dev_set import Accuracy

OnEpoch = Callable[[int, Accuracy], None]


def run_epochs(
    trainer: Trainer,
    checkpoint: Checkpoint | None,
    writer: ModelWriter,
    report: Report | None,
    on_epoch: OnEpoch | None,
) -> None:
    """Run the epochs that the trainer has not done yet."""
    say = report or report_nothing
    last_epoch = trainer.settings.epochs
    for epoch in range(trainer.epochs_done + 1, last_epoch + 1):
        started = time.monotonic()
        accuracy = trainer.run_epoch(show_progress=report is not None)
        seconds = time.monotonic() - started
        say(f"epoch {epoch}/{last_epoch}, {seconds:.0f} s: dev {_format_accuracy(accuracy)}")

        if checkpoint:
            checkpoint.save(say)
        if epoch < last_epoch:
            writer.write_draft_if_due()
        if on_epoch:
            on_epoch(epoch, accuracy)


def _format_accuracy(accuracy: Accuracy) -> str:
    """Return text such as "UPOS 96.10, XPOS 95.42; unknown words 84.0, 81.5"."""
    text = ", ".join(f"{name.upper()} {accuracy[name]:.2f}" for name in TAGSETS if name in accuracy)
    unknown = [f"{value:.1f}" for name, value in accuracy.items() if name.endswith("_unknown")]
    if unknown:
        text += f"; unknown words {', '.join(unknown)}"
    return text
