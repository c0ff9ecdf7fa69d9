"""Running a trainer's epochs, so that however the run ends, its work is kept."""

from __future__ import annotations

import io
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hinshi.errors import DivergenceError, HinshiError, ModelError
from hinshi.io.files import FilePath, replacing
from hinshi.model import Model
from hinshi.tokens import TAGSETS
from hinshi.training.loop import Trainer
from hinshi.training.setting_groups import flattened

Report = Callable[[str], None]
OnEpoch = Callable[[int, dict[str, float]], None]

# The best model so far is written when it has trained this many times as long as writing takes.
TRAINING_TO_WRITING = 20
SECONDS_TO_FIRST_WRITE = 20


def report_to_stderr(message: str) -> None:
    with suppress(BrokenPipeError):  # Training goes on when nobody reads its messages.
        print(message, file=sys.stderr, flush=True)


def say_nothing(message: str) -> None:
    pass


class Checkpoint:
    def __init__(self, path: FilePath, trainer: Trainer, inputs: str) -> None:
        """`inputs` stands for the data, so that other data is not resumed from it."""
        self.path, self._trainer = Path(path), trainer
        # A margin's size is left out, so that a finished run can be exported again with another.
        settings = {
            name: value is None if name.endswith("margin") else value
            for name, value in flattened(asdict(trainer.settings)).items()
        }
        shapes = [tuple(weights.shape) for weights in trainer.state()["network"].values()]
        self._fingerprint = repr((settings, shapes, trainer.seed, inputs))

    def save(self) -> None:
        # Through memory, since PyTorch turns a file's OSError into one that names nothing.
        content = io.BytesIO()
        torch.save(self._trainer.state() | {"fingerprint": self._fingerprint}, content)
        with replacing(self.path) as file:
            file.write(content.getbuffer())

    def resume(self) -> None:
        state = _saved_state(self.path)
        if state.get("fingerprint") != self._fingerprint:
            raise HinshiError(
                f"{self.path} is not a checkpoint of this data and these settings; "
                "remove it to start afresh"
            )
        self._trainer.restore(state)

    def as_draft(self, model: Model) -> Model:
        """An unfinished model names its run, which may then replace it when it is resumed."""
        return Model(model.description | {"draft_of": _run_name(self._fingerprint)}, model.tensors)


def is_draft_of(model_path: FilePath, checkpoint_path: FilePath) -> bool:
    """Whether the run that saved this checkpoint left this file, as its best model so far."""
    fingerprint = _saved_state(checkpoint_path).get("fingerprint")
    if not (fingerprint and Path(model_path).is_file()):
        return False
    try:
        return Model.read(model_path).description.get("draft_of") == _run_name(fingerprint)
    except ModelError:
        return False


def _run_name(fingerprint: str) -> str:
    return f"{zlib.crc32(fingerprint.encode()):08x}"


def _saved_state(path: FilePath) -> dict[str, Any]:
    """Empty if the file is no checkpoint."""
    try:
        return dict(torch.load(path, "cpu", weights_only=True))
    except Exception:  # PyTorch has no one class of error for a file that is not its own.
        return {}


def run_epochs(
    trainer: Trainer,
    best_model: Callable[[], Model],
    output: FilePath | None,
    checkpoint: Checkpoint | None,
    report: Report | None,
    on_epoch: OnEpoch | None,
) -> Model:
    say, epochs = report or say_nothing, trainer.settings.epochs
    if checkpoint and checkpoint.path.exists():
        checkpoint.resume()
        say(f"Resuming after epoch {len(trainer.history)}.")
    draft = _draft_path(Path(output), checkpoint) if output else None

    def write_draft(path: Path) -> None:
        model = best_model()
        (checkpoint.as_draft(model) if checkpoint else model).write(path)

    # A pipe can take only one model.
    can_rewrite = draft and (draft.is_file() or not draft.exists())
    next_write = time.monotonic() + SECONDS_TO_FIRST_WRITE
    try:
        while len(trainer.history) < epochs:
            started = time.monotonic()
            trainer.run_epoch(show_progress=report is not None)
            epoch, accuracy, now = len(trainer.history), trainer.history[-1], time.monotonic()
            say(f"epoch {epoch}/{epochs}, {now - started:.0f} s: dev {_scores(accuracy)}")
            try:
                if checkpoint:
                    checkpoint.save()
            except OSError as error:
                say(f"The checkpoint could not be written ({error.strerror}); training goes on.")
            if draft and can_rewrite and epoch < epochs and now >= next_write:
                write_draft(draft)
                next_write = now + TRAINING_TO_WRITING * (time.monotonic() - now)
            if on_epoch:
                on_epoch(epoch, accuracy)
        model = best_model()
        if output:
            model.write(output)
    except (KeyboardInterrupt, DivergenceError):
        if draft and trainer.best_epoch:
            write_draft(draft)
            say(f"Stopped early. Epoch {trainer.best_epoch}, the best so far, is in {draft}.")
        raise
    if output and draft and draft != Path(output):
        draft.unlink(missing_ok=True)
    say(f"Kept epoch {trainer.best_epoch}{f', in {output}' if output else ''}.")
    return model


def _draft_path(output: Path, checkpoint: Checkpoint | None) -> Path:
    """Only a finished model replaces a file, unless that is the run's own draft."""
    is_taken = output.is_file() and output.stat().st_size
    if is_taken and not (checkpoint and is_draft_of(output, checkpoint.path)):
        return output.with_name(f"{output.name}.unfinished")
    return output


def _scores(accuracy: dict[str, float]) -> str:
    known = [f"{name.upper()} {accuracy[name]:.2f}" for name in TAGSETS if name in accuracy]
    unknown = [f"{value:.1f}" for name, value in accuracy.items() if name not in TAGSETS]
    return ", ".join(known) + (f"; unknown words {', '.join(unknown)}" if unknown else "")
