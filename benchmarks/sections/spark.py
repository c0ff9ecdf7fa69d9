"""Tagging on Spark executors that run in processes of their own, on the loopback interface only.

The job reads and writes Parquet. It runs once with an executor killed midway, and once to be
timed. Both times, every row must come out exactly once, tagged as a single process tags it.
A third run is timed without writing its result.
"""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyspark
from pyspark.sql import DataFrame, SparkSession
from pyspark.status import SparkStageInfo, StatusTracker

import hinshi
from benchmarks.child import Stopwatch
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from hinshi.arrow import tag_array
from hinshi.errors import HinshiError
from hinshi.model import BUNDLED_PATH
from hinshi.spark import tag_column

EXECUTORS = 2
EXECUTOR_MEGABYTES = 1024
FILES = 16
TEXT_COPIES = 5  # With less text, the warm-up of the Java virtual machine would dominate.
POLL_SECONDS = 0.05


def measure(run: Run) -> Iterator[ResultTable]:
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise HinshiError("Spark needs Java")
    folder = run.scratch.resolve()
    model = run.options.model or BUNDLED_PATH
    rows = write_rows(run.paragraphs() * TEXT_COPIES, folder / "rows")
    tagger = hinshi.load(model)
    with Stopwatch() as single_process:
        tokens = tag_array(rows["text"], tagger)
    expected = rows.append_column("tokens", tokens.combine_chunks())

    with local_cluster(folder) as spark:
        # The model file is deleted before any task runs, so the job has to carry the model.
        model_copy = Path(shutil.copy(model, folder / "own.hinshi"))
        frame = tag_column(spark.read.parquet(str(folder / "rows")), "text", model=model_copy)
        model_copy.unlink()

        write_and_kill_an_executor(frame, folder / "killed")
        check_output(folder / "killed", expected)

        cpu_at_start = executor_cpu_seconds()
        with Stopwatch() as with_writing:
            frame.write.parquet(str(folder / "timed"))
        cpu_with_writing = executor_cpu_seconds() - cpu_at_start
        check_output(folder / "timed", expected)

        cpu_at_start = executor_cpu_seconds()
        frame.write.format("noop").mode("overwrite").save()
        cpu_without_writing = executor_cpu_seconds() - cpu_at_start

    core_seconds = {
        "Spark, wall-clock time": with_writing.seconds * EXECUTORS,
        "Spark, executors' CPU time": cpu_with_writing,
        "the same, without writing the result": cpu_without_writing,
        "`tag_array` without Spark, CPU time": single_process.cpu_seconds,
    }
    words = pc.sum(pc.list_value_length(tokens)).as_py()
    results: list[ResultRow] = [
        {
            "measure": name,
            "words/s per core": words / seconds,
            "core-hours per billion words": 1e9 / words * seconds / 3600,
            "× `tag_array`": single_process.cpu_seconds / seconds,
        }
        for name, seconds in core_seconds.items()
    ]
    yield ResultTable("spark", f"Spark: {words:,} words on {EXECUTORS} executors", results)


def write_rows(texts: list[str], folder: Path) -> pa.Table:
    """Write a row for each text, spread evenly over Parquet files, and return all the rows."""
    rows = pa.table({"id": range(len(texts)), "text": texts})
    folder.mkdir()
    for number in range(FILES):
        pq.write_table(rows[number::FILES], folder / f"{number}.parquet")
    return rows


def check_output(output: Path, expected: pa.Table) -> None:
    """Raise an error unless the output folder holds each expected row exactly once."""
    ids = []
    for file in output.glob("*.parquet"):
        found = pq.read_table(file).cast(expected.schema)
        if found != expected.take(found["id"]):
            raise HinshiError(f"{file.name} differs from what one process gives")
        ids += found["id"].to_pylist()
    if sorted(ids) != list(range(len(expected))):
        raise HinshiError(f"rows are lost or repeated: {len(ids):,} came out of {len(expected):,}")


@contextmanager
def local_cluster(folder: Path) -> Iterator[SparkSession]:
    home = link_spark_home(folder / "home")
    core_jar = next(home.glob("jars/spark-core_*"))  # such as spark-core_2.13-4.0.0.jar
    scala_version = core_jar.name.removeprefix("spark-core_").split("-")[0]
    os.environ.update(
        SPARK_HOME=str(home),
        SPARK_SCALA_VERSION=scala_version,
        SPARK_LOCAL_IP="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.master": f"local-cluster[{EXECUTORS},1,{EXECUTOR_MEGABYTES}]",  # one core each
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.executorEnv.SPARK_LOCAL_IP": "127.0.0.1",
        "spark.sql.files.minPartitionNum": str(FILES),
    }
    with SparkSession.builder.config(map=settings).getOrCreate() as spark:
        yield spark


def link_spark_home(home: Path) -> Path:
    """Mirror PySpark's folder with links, so that the executors' logs do not pile up in it."""
    home.mkdir()
    for entry in Path(pyspark.__file__).parent.iterdir():
        if entry.name != "work":  # the folder of the logs
            (home / entry.name).symlink_to(entry)
    return home


def find_executors() -> list[psutil.Process]:
    """Return the executor processes that this program has started."""
    executors = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # The child may have just ended.
            if any(part.endswith("CoarseGrainedExecutorBackend") for part in child.cmdline()):
                executors.append(child)
    return executors


def executor_cpu_seconds() -> float:
    """Return the CPU time that the executors and their Python workers have used so far."""
    seconds = 0.0
    for executor in find_executors():
        for process in [executor, *executor.children(recursive=True)]:
            times = process.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds


def write_and_kill_an_executor(frame: DataFrame, output: Path) -> None:
    """Write the frame, and make sure that the job has to recover from the loss of an executor."""
    tracker = frame.sparkSession.sparkContext.statusTracker()
    stage = None
    with ThreadPoolExecutor(max_workers=1) as pool:
        job = pool.submit(frame.write.parquet, str(output))
        while stage is None and not job.done():
            time.sleep(POLL_SECONDS)
            stage = find_busy_stage(tracker)
        if stage is not None:
            find_executors()[0].kill()
        job.result()
    if stage is None or tracker.getStageInfo(stage.stageId).numFailedTasks == 0:
        raise HinshiError("the job was too short to interrupt a task; raise --tokens")


def find_busy_stage(tracker: StatusTracker) -> SparkStageInfo | None:
    """Return a stage that is a third done and has a task running on every executor."""
    for stage_id in tracker.getActiveStageIds():
        stage = tracker.getStageInfo(stage_id)
        if stage and stage.numCompletedTasks >= FILES // 3 and stage.numActiveTasks == EXECUTORS:
            return stage
    return None
