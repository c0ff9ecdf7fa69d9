"""`hinshi tag` with Parquet files."""

import gzip
import json
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hinshi.arrow import tag_array
from hinshi.streaming.writers import parquet as parquet_output

pytest_plugins = ["tag_fixtures"]

POSTS = pa.table(
    {
        "id": [1, 2, 3],
        "text": ["The dogs sleep.", None, ""],
        "words": [["the", "dogs"], [], None],
        "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
        "more": [{"day": date(2020, 1, 2), "price": Decimal("1.50"), "score": float("inf")}] * 3,
    },
    metadata={"mine": "kept", "org.apache.spark.sql.parquet.row.metadata": "{}"},
)


@pytest.fixture(autouse=True)
def posts(tag):
    pq.write_table(POSTS, "posts.parquet")


def test_parquet_is_known_without_its_extension(tag):
    expected = tag("posts.parquet", "--to", "jsonl")
    Path("posts.parquet").rename("posts")
    assert tag("posts", "--to", "jsonl") == expected


def test_a_column_is_added_and_the_others_are_kept(tag):
    assert tag("posts.parquet", "-o", "posts.parquet", "--force") == (0, "", "")
    assert tag("posts.parquet", "--field", "words", "--into", "mine", "-o", "out.PQ")[0] == 0
    table = pq.read_table("out.PQ")
    assert table.drop_columns(["tokens", "mine"]) == POSTS
    assert table["tokens"] == tag_array(POSTS["text"])
    assert table["mine"] == tag_array(POSTS["words"], full=True)
    assert table.schema.metadata == {b"mine": b"kept"}


@pytest.mark.parametrize("threads", ["1", "3"])
def test_files_stream_through_in_order(tag, monkeypatch, threads):
    monkeypatch.setattr(parquet_output, "ROW_GROUP_BYTES", 50_000)
    table = pa.table({"text": [f"Row {i}." for i in range(3000)]})
    pq.write_table(table[:2000], "a.parquet", row_group_size=300)
    pq.write_table(table[:0], "b.parquet")
    pq.write_table(table[2000:], "c.parquet")
    assert tag("a.parquet", "b.parquet", "c.parquet", "-o", "o.pq", "--threads", threads)[0] == 0
    assert pq.read_metadata("o.pq").num_row_groups > 2
    table = table.append_column("tokens", tag_array(table["text"]))
    files = pa.array(["a.parquet"] * 2000 + ["c.parquet"] * 1000)
    assert pq.read_table("o.pq") == table.append_column("file", files)
    assert tag("b.parquet", "-o", "o.pq", "--force")[0] == 0
    assert pq.read_table("o.pq").shape == (0, 2)


def test_sparks_timestamps_stay_as_they_are(tag):
    table = pa.table({"text": ["a"], "until": [datetime(9999, 12, 31)]})
    pq.write_table(table, "a.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    tag("a.parquet", "-o", "out.parquet")
    file = pq.ParquetFile("out.parquet", coerce_int96_timestamp_unit="us")
    assert file.schema.column(1).physical_type == "INT96"
    assert file.read()["until"] == table["until"]


@pytest.mark.parametrize("int96", [True, False])
def test_nanoseconds_compression_and_a_named_index_are_kept(tag, int96):
    frame = pd.DataFrame({"Text": ["a", "b"], "at": pd.to_datetime([1_123_456_789] * 2, unit="ns")})
    table = pa.Table.from_pandas(frame.set_axis(pd.RangeIndex(5, 7, name="n")))
    table = table.append_column("time", pa.array([[123]] * 2, pa.list_(pa.time64("ns"))))
    pq.write_table(table, "a.parquet", compression="zstd", use_deprecated_int96_timestamps=int96)
    assert tag("a.parquet", "-o", "out.parquet") == (0, "", "")
    assert pq.read_table("out.parquet").select(["at", "time"]) == table.select(["at", "time"])
    assert pq.read_metadata("out.parquet").row_group(0).column(0).compression == "ZSTD"
    index = pd.read_parquet("out.parquet", columns=["Text"]).index
    assert (index.name, list(index)) == ("n", [5, 6])
    record = json.loads(tag("a.parquet", "--to", "jsonl")[1].splitlines()[1])
    assert record["at"] == "1970-01-01 00:00:01.123456789"
    assert (record["time"], record["n"]) == (["00:00:00.000000123"], 6)


def test_a_folder_of_parts_is_one_table(tag):
    table = pa.table({"text": ["a", "b", "c"], "year": pa.array([2023, 2024, 2024], pa.int32())})
    pq.write_to_dataset(table, "parts", ["year"], basename_template="part-{i}.snappy.parquet")
    Path("parts/_SUCCESS").touch()
    assert tag("parts", "-o", "out.parquet") == (0, "", "")
    assert pq.read_table("out.parquet").drop_columns("tokens") == table


def test_to_other_formats(tag):
    assert tag("posts.parquet", "--field", "words", "--to", "inline")[1].startswith("the/DET dogs/")
    assert "# text = The dogs sleep.\n" in tag("posts.parquet")[1]
    first, second, _ = map(json.loads, tag("posts.parquet", "--to", "jsonl")[1].splitlines())
    assert first["more"] == {"day": "2020-01-02", "price": "1.50", "score": "inf"}
    assert (first["tokens"][1]["lemma"], second["tokens"]) == ("dog", None)


def test_other_formats_give_a_row_for_each_sentence(tag):
    Path("a.txt").write_text("The dogs sleep.\n\n2020-01-02\n")
    assert tag("a.txt", "a.txt", "-o", "out.parquet") == (0, "", "")
    table = pq.read_table("out.parquet")
    assert table["text"].to_pylist() == ["The dogs sleep.", "2020-01-02"] * 2
    assert table["tokens"][2][1]["lemma"].as_py() == "dog"


def test_pipes_and_compression(tag):
    command = [sys.executable, "-m", "hinshi", "tag", "--from", "parquet", "--to", "parquet"]
    data = gzip.compress(Path("posts.parquet").read_bytes())
    done = subprocess.run(command, input=data, capture_output=True, check=True)
    assert pq.read_table(pa.BufferReader(done.stdout))["tokens"] == tag_array(POSTS["text"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--field body", "posts.parquet: no column is called 'body'; choose one with --field"),
        ("--field id", "posts.parquet: 'id' cannot be tagged: expected a column of strings"),
        ("--into id", "posts.parquet: the column 'id' is taken; name another with --into"),
        ("other.parquet", "other.parquet: its columns fit no Parquet table"),
        ("cut.parquet", "cut.parquet: cannot be read as Parquet: "),
        ("empty.parquet", "empty.parquet: cannot be read as Parquet: "),
        ("damaged.parquet", "damaged.parquet: cannot be read as Parquet: "),
        ("a.jsonl", "a.jsonl: its fields do not fit Parquet's columns"),
    ],
)
def test_an_error_is_named_and_the_old_output_stays(tag, arguments, message):
    data = Path("posts.parquet").read_bytes()
    pq.write_table(pa.table({"text": ["a"], "id": ["one"]}), "other.parquet")
    Path("cut.parquet").write_bytes(data[:-10])
    Path("empty.parquet").touch()
    Path("damaged.parquet").write_bytes(data[:4] + b"\xff" * 30 + data[34:])
    Path("a.jsonl").write_text('{"text": "a", "n": 1}\n{"text": "b", "n": "one"}')
    Path("out.parquet").write_text("old")
    status, _, error = tag("posts.parquet", *arguments.split(), "-o", "out.parquet", "--force")
    assert (status, error.count("\n")) == (1, 1)
    assert error.startswith(f"hinshi: {message}")
    assert Path("out.parquet").read_text() == "old"
