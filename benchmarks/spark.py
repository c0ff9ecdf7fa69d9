"""Tag all the text on Spark executors in processes of their own, on loopback only.

The job runs twice from Parquet to Parquet: with an executor killed midway, and then timed. Each
time, every row must come out once, as one process tags it. A third run times it without writing.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyspark
from pyspark.sql import DataFrame, SparkSession

from benchmarks.table import Table
from hinshi import load
from hinshi.arrow import tag_array
from hinshi.io.files import read_lines
from hinshi.model import BUNDLED_PATH
from hinshi.spark import tag_column
from recipes.words import text_files

EXECUTORS = 2
FILES = 16
REPEATS = 5  # On less text, Java's warming up would take most of the time.


def write_rows(text: Path, folder: Path, repeats: int = 1) -> pa.Table:
    """A row for each line of the text, spread evenly over the files."""
    lines = [line for file in text_files(text) for line in read_lines(file) if line.strip()]
    rows = pa.table({"id": range(len(lines) * repeats), "text": lines * repeats})
    folder.mkdir()
    for part in range(FILES):
        pq.write_table(rows[part::FILES], folder / f"{part}.parquet")
    return rows


def check(output: Path, expected: pa.Table) -> None:
    """Ends the program unless the output holds each expected row, once."""
    ids = []
    for file in output.glob("*.parquet"):
        found = pq.read_table(file).cast(expected.schema)
        if found != expected.take(found["id"]):
            sys.exit(f"{file.name} differs from what one process gives")
        ids += found["id"].to_pylist()
    if sorted(ids) != list(range(len(expected))):
        sys.exit(f"rows are lost or repeated: {len(ids):,} came out of {len(expected):,}")


@contextmanager
def cluster(folder: Path) -> Iterator[SparkSession]:
    # Executors keep their logs under Spark's home, which should not grow with each run.
    home = folder / "home"
    home.mkdir()
    for entry in Path(pyspark.__file__).parent.iterdir():
        if entry.name != "work":
            (home / entry.name).symlink_to(entry)
    scala = next(home.glob("jars/spark-core_*")).name.split("_")[1].split("-")[0]
    os.environ.update(
        SPARK_HOME=str(home),
        SPARK_SCALA_VERSION=scala,
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.master": f"local-cluster[{EXECUTORS},1,1024]",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
        "spark.sql.files.minPartitionNum": str(FILES),
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        yield spark


def executors() -> list[psutil.Process]:
    """Only those that this program started."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if any(part.endswith("CoarseGrainedExecutorBackend") for part in child.cmdline()):
                found.append(child)
    return found


def cpu_seconds() -> float:
    """Of the executors and their Python workers."""
    processes = [p for executor in executors() for p in (executor, *executor.children(True))]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def write_with_a_kill(frame: DataFrame, output: Path) -> str:
    tracker = frame.sparkSession.sparkContext.statusTracker()
    with ThreadPoolExecutor(1) as pool:
        job, stage = pool.submit(frame.write.parquet, str(output)), None
        while not job.done() and not stage:
            time.sleep(0.05)
            for info in filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())):
                if info.numCompletedTasks >= FILES // 3 and info.numActiveTasks == EXECUTORS:
                    executors()[0].kill()
                    stage = info
        job.result()
    failed = tracker.getStageInfo(stage.stageId).numFailedTasks if stage else 0
    if not failed:
        sys.exit("no task was under way when the executor was to be killed; give more text")
    return (
        f"An executor was killed after {stage.numCompletedTasks} of {stage.numTasks} tasks, "
        f"and {failed} had to run again."
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.spark", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with unseen/")
    parser.add_argument("--model", type=Path, default=BUNDLED_PATH)
    options = parser.parse_args(argv)
    tagger = load(options.model)
    with TemporaryDirectory() as name, cluster(folder := Path(name)) as spark:
        rows = write_rows(options.data / "unseen", folder / "rows", REPEATS)
        start = time.process_time()
        tokens = tag_array(rows["text"], tagger)
        alone = time.process_time() - start
        expected = rows.append_column("tokens", tokens.combine_chunks())
        # The file is gone before any task runs, so the model has to travel with the job.
        copy = Path(shutil.copy(options.model, folder / "own.hinshi"))
        frame = tag_column(spark.read.parquet(str(folder / "rows")), "text", model=copy)
        copy.unlink()

        killed = write_with_a_kill(frame, folder / "killed")
        check(folder / "killed", expected)
        start, cpu = time.perf_counter(), cpu_seconds()
        frame.write.parquet(str(folder / "timed"))
        seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu
        check(folder / "timed", expected)
        unwritten = cpu_seconds()
        frame.write.format("noop").mode("overwrite").save()
        unwritten = cpu_seconds() - unwritten

    words = pc.sum(pc.list_value_length(tokens)).as_py()
    costs = {
        "Spark, by the clock": seconds * EXECUTORS,
        "Spark, by the executors' CPU time": cpu,
        "the same, without writing the result": unwritten,
        "`tag_array` alone, by CPU time": alone,
    }
    results = [
        {
            "measure": name,
            "words/s a core": words / cost,
            "core-hours a billion": 1e9 * cost / words / 3600,
            "× tag_array": alone / cost,
        }
        for name, cost in costs.items()
    ]
    note = f"{killed} Both runs gave each of {len(rows):,} rows once, as one process tags it."
    print(Table(f"Spark: {words:,} words on {EXECUTORS} executors", results, note).markdown())


if __name__ == "__main__":
    main()
