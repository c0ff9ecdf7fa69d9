"""Running `hinshi tag` in the test's own process, in an empty folder."""

import io
import sys
from pathlib import Path

import pytest

from hinshi.cli import main


class Trickle(io.RawIOBase):
    """Gives a few bytes at a time, as a slow pipe does."""

    def __init__(self, data, step):
        self.data, self.step = io.BytesIO(data), step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[: self.step])


@pytest.fixture
def tag(tmp_path, monkeypatch, capsys):
    """Gives the exit status, standard output and standard error. With `step`, the input pauses."""
    monkeypatch.chdir(tmp_path)

    def tag(*arguments, stdin="", step=None):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Trickle(data, step))))
        monkeypatch.setattr("hinshi.io.byte_stream._has_paused", lambda _: step is not None)
        return (main(["tag", *map(str, arguments)]), *capsys.readouterr())

    return tag


@pytest.fixture
def save(tag):
    """Writes a file as given, and returns its name."""

    def save(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.fixture
def words(tag, save):
    """The sentences of a file, each as its words between spaces."""

    def words(name, content, *arguments):
        status, out, err = tag(save(name, content), "--to", "tokens", *arguments)
        assert status == 0, err
        return out.splitlines()

    return words


@pytest.fixture
def refusal(tag, save):
    """The one line that a file is refused with."""

    def refusal(name, content, *arguments):
        status, _, err = tag(save(name, content), *arguments)
        assert (status, err.count("\n")) == (1, 1), err
        return err

    return refusal
