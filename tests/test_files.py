"""Reading and writing files: encodings, compression, and safe replacement."""

import bz2
import gzip
import lzma
import os
import stat
import threading

import pytest

from hinshi.errors import HinshiError, InputError
from hinshi.io import byte_stream, decoding
from hinshi.io.file_types import COMPRESSIONS
from hinshi.io.files import read_lines, replacing, writing

LINES = ["Café 😀", "", "a\u2028b\x0cc", "last"]
TEXT = "\n".join(LINES) + "\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")


@pytest.mark.parametrize("chunk_bytes", [1, 3, 1 << 16])
@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT[:-1].encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        gzip.compress(TEXT.encode("utf-16"), mtime=0),
        bz2.compress(TEXT.encode()),
        lzma.compress(TEXT.encode()),
    ],
    ids=["plain", "unended", "bom", "utf16", "utf16be", "crlf", "cr", "gz", "bz2", "xz"],
)
def test_lines_are_the_same_however_they_were_saved(tmp_path, monkeypatch, data, chunk_bytes):
    monkeypatch.setattr(byte_stream, "CHUNK_BYTES", chunk_bytes)
    (tmp_path / "file").write_bytes(data)
    assert list(read_lines(tmp_path / "file")) == LINES


def test_undecodable_bytes_name_their_line_and_the_option(tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes(b"plain\n" * 20_000 + "café\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"old\.txt:20001: byte 0xe9 is not utf-8.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "latin-1"))[-1] == "café"
    with pytest.raises(HinshiError, match="unknown encoding 'base64'"):
        list(read_lines(path, "base64"))


def test_utf16_without_a_mark_is_not_read_as_utf8(tmp_path):
    (tmp_path / "a").write_bytes("Dogs bark.".encode("utf-16-le"))
    with pytest.raises(InputError, match="--encoding utf-16"):
        list(read_lines(tmp_path / "a"))
    assert list(read_lines(tmp_path / "a", "utf-16-le")) == ["Dogs bark."]


@pytest.mark.parametrize(
    ("saved", "named"),
    [
        ("cp1252", "latin-1"),
        ("cp1252", "ISO-8859-1"),
        ("utf-32-be", "utf-32-be"),
        ("utf-16-le", "UTF16"),
        ("gb18030", "gb2312"),
        ("utf-8-sig", "cp1252"),
    ],
)
def test_an_encoding_is_understood_as_people_name_it(tmp_path, saved, named):
    (tmp_path / "a").write_bytes("A “café” – €5".encode(saved))
    assert list(read_lines(tmp_path / "a", named)) == ["A “café” – €5"]


def test_the_gaps_of_a_code_page_are_read_as_in_browsers(tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9 \x9d")
    assert list(read_lines(tmp_path / "a", "latin-1")) == ["café \x9d"]


@pytest.mark.parametrize("text", ["BZh is a sound.", "BZh9 is too.", "GIF89a is a format.", "PK"])
def test_text_may_begin_like_something_else(tmp_path, text):
    (tmp_path / "a").write_text(text)
    assert list(read_lines(tmp_path / "a")) == [text]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compressed_files_round_trip_and_a_truncated_one_is_rejected(tmp_path, suffix):
    path = tmp_path / f"a.txt{suffix}"
    with writing(path) as write:
        write(TEXT.encode() * 100)
    assert path.stat().st_size < len(TEXT) * 20
    assert list(read_lines(path)) == LINES * 100
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="cannot be read"):
        list(read_lines(path))


def test_a_line_past_the_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_LINE_LENGTH", 100_000)
    (tmp_path / "a").write_text("short\n" + "x" * 200_000)
    with pytest.raises(InputError, match=r"a:2: .*limit of 100,000"):
        list(read_lines(tmp_path / "a"))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


@posix_only
def test_links_and_permissions_are_kept(tmp_path):
    target = tmp_path / "target"
    link = tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o640)


@posix_only
def test_a_named_pipe_is_simply_written_to(tmp_path):
    pipe = tmp_path / "pipe"
    received = []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()))
    reader.start()
    with replacing(pipe) as file:
        file.write(b"new")
    reader.join()
    assert received == [b"new"]
    assert pipe.is_fifo()
