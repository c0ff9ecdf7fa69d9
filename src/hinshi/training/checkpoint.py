"""Checkpoints, from which an interrupted run resumes."""

from __future__ import annotations

import io
import zlib
from pathlib import Path
from typing import Any

import torch

from hinshi.errors import HinshiError, ModelError
from hinshi.io.files import FilePath, replacing
from hinshi.model import Model
from hinshi.training.reporting import Report
from hinshi.training.trainer import Trainer


class Checkpoint:
    """A file with a trainer's state, and a fingerprint that stops other runs from resuming it."""

    def __init__(self, path: Path, trainer: Trainer, data_id: str) -> None:
        """`data_id` identifies the training data, and the base model if there is one."""
        self.path = path
        self._trainer = trainer
        self._fingerprint = _fingerprint(trainer, data_id)

    def resume(self, report: Report) -> None:
        """Restore the trainer's state, if the file exists."""
        if not self.path.exists():
            return
        state = _read_state(self.path)
        if state.get("fingerprint") != self._fingerprint:
            raise HinshiError(
                f"{self.path} is not a checkpoint of this data and these settings; "
                "remove it to start afresh"
            )
        self._trainer.restore(state)
        report(f"Resuming after epoch {self._trainer.epochs_done}.")

    def save(self, report: Report) -> None:
        """Write the trainer's state. A failure is reported, and does not stop the run."""
        # If PyTorch wrote the file itself, it would replace an OSError with a vaguer error.
        content = io.BytesIO()
        torch.save(self._trainer.state() | {"fingerprint": self._fingerprint}, content)
        try:
            with replacing(self.path) as file:
                file.write(content.getbuffer())
        except OSError as error:
            report(f"The checkpoint could not be written ({error.strerror}); training goes on.")

    def mark_as_draft(self, model: Model) -> Model:
        """Record this run in an unfinished model, so that the resumed run may replace it."""
        description = model.description | {"draft_of": _run_id(self._fingerprint)}
        return Model(description, model.tensors)


def is_draft_of(model_path: FilePath, checkpoint_path: FilePath) -> bool:
    """Return whether a file is the unfinished model of the run that saved a checkpoint."""
    fingerprint = _read_state(checkpoint_path).get("fingerprint")
    if not fingerprint or not Path(model_path).is_file():
        return False
    try:
        description = Model.read(model_path).description
    except ModelError:
        return False
    return description.get("draft_of") == _run_id(fingerprint)


def _fingerprint(trainer: Trainer, data_id: str) -> str:
    settings = trainer.settings.to_flat_dict()
    # Only whether a margin is set counts, so a finished run can be exported with another margin.
    for name, value in settings.items():
        if name.endswith("margin"):
            settings[name] = value is None
    shapes = [tuple(weights.shape) for weights in trainer.state()["network"].values()]
    return repr((settings, shapes, trainer.seed, data_id))


def _run_id(fingerprint: str) -> str:
    return f"{zlib.crc32(fingerprint.encode()):08x}"


def _read_state(path: FilePath) -> dict[str, Any]:
    """Return a checkpoint's content, or an empty dictionary if the file is not a checkpoint."""
    try:
        return dict(torch.load(path, map_location="cpu", weights_only=True))
    except Exception:  # PyTorch raises many kinds of error for a file in another format.
        return {}
