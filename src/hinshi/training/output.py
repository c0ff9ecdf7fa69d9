"""Writing the model: checks on its path, drafts during the run, and the finished file."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hinshi.errors import DivergenceError, HinshiError
from hinshi.io.files import FilePath
from hinshi.model import Model
from hinshi.model.file import looks_like_model
from hinshi.training.checkpoint import Checkpoint, is_draft_of
from hinshi.training.export.assembly import export_best_epoch
from hinshi.training.reporting import Report
from hinshi.training.starting_point import StartingPoint
from hinshi.training.trainer import Trainer

SECONDS_TO_FIRST_DRAFT = 20
# Exporting is slow, so drafts are spaced out to take at most this fraction of the run.
MAX_DRAFT_TIME_FRACTION = 0.05


def check_output(path: FilePath, other_files: Iterable[object]) -> None:
    """Raise an error now, rather than after training, if `path` cannot or must not be written.

    `other_files` are the run's other files. Items that are not paths, such as None, are ignored.
    """
    path = Path(path)
    if path.is_dir():
        raise _os_error(errno.EISDIR, path)
    if not path.parent.is_dir():
        raise _os_error(errno.ENOENT, path)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise _os_error(errno.EACCES, path)
    for other in other_files:
        if isinstance(other, str | os.PathLike) and Path(other).resolve() == path.resolve():
            raise HinshiError(f"{path} is already one of this run's files; choose another name")


def check_model_output(path: FilePath, other_files: Iterable[object], *, force: bool) -> None:
    """Like `check_output`, but also protect an existing file that is not a model."""
    check_output(path, other_files)
    if path == "-":
        raise HinshiError("a model needs a file's name; for standard output, use /dev/stdout")
    # This catches `-o *.conllu`, where the model's name was forgotten.
    if not force and _has_content(Path(path)):
        with Path(path).open("rb") as file:
            if not looks_like_model(file):
                raise HinshiError(f"{path} exists and is not a model; choose another name")


class ModelWriter:
    """Writes a run's model, and drafts of it, so that a run that is stopped loses little.

    A draft is the best epoch so far. If `output` is None, nothing is written.
    """

    def __init__(
        self,
        output: FilePath | None,
        start: StartingPoint,
        trainer: Trainer,
        checkpoint: Checkpoint | None,
    ) -> None:
        self._output = output
        self._start = start
        self._trainer = trainer
        self._checkpoint = checkpoint
        self._draft_path = _draft_path(Path(output), checkpoint) if output else None
        self._next_draft_time = time.monotonic() + SECONDS_TO_FIRST_DRAFT

    def write_draft_if_due(self) -> None:
        path = self._draft_path
        started = time.monotonic()
        if path is None or started < self._next_draft_time:
            return
        if path.exists() and not path.is_file():  # A pipe can take only one model.
            return
        self._write_draft(path)
        seconds = time.monotonic() - started
        self._next_draft_time = started + seconds / MAX_DRAFT_TIME_FRACTION

    @contextmanager
    def keeping_draft_if_stopped(self, report: Report) -> Iterator[None]:
        """Write a draft if the block is interrupted, or if training diverges in it."""
        try:
            yield
        except (KeyboardInterrupt, DivergenceError):
            path = self._draft_path
            epoch = self._trainer.best_epoch
            if path is not None and epoch > 0:
                self._write_draft(path)
                report(f"Stopped early. Epoch {epoch}, the best so far, is in {path}.")
            raise

    def write_finished(self, model: Model) -> None:
        if not self._output:
            return
        model.write(self._output)
        if self._draft_path and self._draft_path != Path(self._output):
            self._draft_path.unlink(missing_ok=True)

    def _write_draft(self, path: Path) -> None:
        model = export_best_epoch(self._trainer, self._start)
        if self._checkpoint:
            model = self._checkpoint.mark_as_draft(model)
        model.write(path)


def _draft_path(output: Path, checkpoint: Checkpoint | None) -> Path:
    """Return where drafts go. A draft replaces no file but an earlier draft of the same run."""
    if not _has_content(output):
        return output
    if checkpoint and is_draft_of(output, checkpoint.path):
        return output
    return output.with_name(f"{output.name}.unfinished")


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _os_error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
