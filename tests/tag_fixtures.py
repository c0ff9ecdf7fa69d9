"""Running `hinshi tag` in the test's own process, in an empty folder."""

import io
import sys
from pathlib import Path

import pytest

from hinshi.cli import main


class Trickle(io.RawIOBase):
    """A stream that returns `step` bytes at a time, as a slow pipe does."""

    def __init__(self, data, step):
        self.data = io.BytesIO(data)
        self.step = step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[: self.step])


@pytest.fixture
def tag(tmp_path, monkeypatch, capsys):
    """Run the command, and return its exit status, standard output and standard error.

    With `step`, standard input pauses after every `step` bytes.
    """
    monkeypatch.chdir(tmp_path)

    def tag(*arguments, stdin="", step=None):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Trickle(data, step))))
        monkeypatch.setattr("hinshi.io.byte_stream._has_paused", lambda _: step is not None)
        status = main(["tag", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, out, err

    return tag


@pytest.fixture
def save(tag):
    """Write a file exactly as given, and return its name."""

    def save(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return save


@pytest.fixture
def words(tag, save):
    """Tag a file, and return each sentence as its words joined by spaces."""

    def words(name, content, *arguments):
        status, out, err = tag(save(name, content), "--to", "tokens", *arguments)
        assert status == 0, err
        return out.splitlines()

    return words


@pytest.fixture
def error_for(tag, save):
    """Tag a file that must be rejected, and return the one-line error."""

    def error_for(name, content, *arguments):
        status, _, err = tag(save(name, content), *arguments)
        assert (status, err.count("\n")) == (1, 1), err
        return err

    return error_for
