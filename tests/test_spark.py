"""`tag_column` on a real Spark, in local mode."""

import shutil
import sys
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest
from pyspark.sql import SparkSession, functions

import hinshi
from hinshi.arrow import tag_array
from hinshi.model import Model
from hinshi.spark import AVOID_DOUBLE_EVALUATION, tag_column

TEXTS = ["Dogs don't bark. They sleep.", None, "", "Café 😀", *(f"Row {i}." for i in range(20))]


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.master": "local[2]",
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # It starts sooner.
            "spark.sql.execution.arrow.maxRecordsPerBatch": "5",
            "spark.sql.execution.arrow.pyspark.validateSchema.enabled": "true",
        }
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def values(frame, name):
    return [row.asDict(recursive=True)[name] for row in frame.collect()]


def plan(frame):
    return frame._jdf.queryExecution().optimizedPlan().toString()


def test_texts_give_tokens(spark):
    frame = spark.createDataFrame([(text,) for text in TEXTS], "text string")
    assert values(tag_column(frame, "text"), "tokens") == tag_array(TEXTS).to_pylist()
    assert tag_column(frame.limit(0)).collect() == []


def test_words_give_tags_and_other_columns_stay_as_they_are(spark):
    frame = spark.createDataFrame(
        [(1, "x", datetime(2020, 1, 2), {"k": 0.5}, (["the", None, "dogs"],))],
        "a int not null, a string, `b.c` timestamp, d map<string, float>, "
        "post struct<words: array<string>>",
    )
    tagged = tag_column(frame, "POST.words", tagset="xpos")
    assert tagged.schema.fields[:-1] == frame.schema.fields
    assert tuple(tagged.head()) == (*frame.head(), ["DT", None, "NNS"])


def test_it_behaves_like_with_column(spark):
    frame = spark.sql("select id, 'Dogs ' || id text from range(0, 4, 1, 1)")
    tagged = tag_column(frame.alias("posts"), frame.text)
    assert tagged.columns == [*frame.columns, "tokens"]
    words = tagged.filter(frame.id == 2).select("posts.id", functions.inline("tokens"))
    assert [(row.id, row.form) for row in words.collect()] == [(2, "Dogs"), (2, "2")]
    _, before_tagging = plan(words).split("ArrowEvalPython")  # It tags once, and filters first.
    assert "= 2)" in before_tagging
    if spark.conf.isModifiable(AVOID_DOUBLE_EVALUATION):  # Older versions tag even then.
        assert "EvalPython" not in plan(tagged.select("id"))
    assert tag_column(frame, into="text").columns == frame.columns


@pytest.mark.skipif(pyspark.__version__.startswith("3."), reason="PySpark 3 has no such type")
def test_other_columns_may_have_types_that_arrow_lacks(spark):
    frame = spark.sql(
        "select 'Dogs bark' text, interval '1-2' year to month age, make_interval(1) span"
    )
    tagged = tag_column(frame)
    assert tagged.selectExpr("string(age)", "string(span)", "size(tokens)").head()[2] == 2


def test_tokens_are_not_copied_back_into_columns_after_a_scan(spark, tmp_path):
    pq.write_table(pa.table({"text": TEXTS}), tmp_path / "a.parquet")
    tagged = tag_column(spark.read.parquet(str(tmp_path)))
    after, before = tagged._jdf.queryExecution().executedPlan().toString().split("ArrowEvalPython")
    assert "ColumnarToRow" in before and "ColumnarToRow" not in after


def test_the_pandas_udf_for_older_versions_gives_the_same(spark, monkeypatch):
    monkeypatch.delattr(functions, "arrow_udf", raising=False)
    monkeypatch.setattr("hinshi.spark.AVOID_DOUBLE_EVALUATION", "no.such.setting")
    words = [["the", None, "dogs"], None, []]
    frame = spark.createDataFrame(
        zip(TEXTS[:3], words, strict=True), "text string, words array<string>"
    ).coalesce(1)
    assert plan(tag_column(frame).selectExpr("inline(tokens)")).count("ArrowEvalPython") == 1
    assert values(tag_column(frame), "tokens") == tag_array(TEXTS[:3]).to_pylist()
    tagged = tag_column(frame, "words", full=True)
    assert values(tagged, "tokens") == tag_array(words, full=True).to_pylist()


def test_the_effort_and_a_users_words_travel_with_the_job(spark):
    text = "The IL-6 earnings moved sharply as housing starts fell."
    own = {"lexicon": {"IL-6": "X"}, "lemmas": {"earnings": "income"}}
    tagger = hinshi.load(**own, effort="fast")
    frame = tag_column(spark.range(1), functions.lit(text), model=tagger)
    [tokens] = values(frame, "tokens")
    assert (tokens[1]["form"], tokens[1]["upos"], tokens[2]["lemma"]) == ("IL-6", "X", "income")
    assert [tokens] == tag_array([text], tagger).to_pylist()


def test_bytes_that_are_not_utf8_do_not_end_the_job(spark):
    text = functions.unhex(functions.lit("61ff")).cast("string")
    tokens = values(tag_column(spark.range(1), text, "found"), "found")
    assert tokens == tag_array(["a\ufffd"]).to_pylist()


def test_a_users_model_travels_with_the_job(spark, tagger, tmp_path):
    tensors = hinshi._native.Tensors()
    for name, dtype, shape, data in tagger.model.tensors.entries():
        if name == "tags.upos":
            data = data.replace(b"DET", b"OWN")
        tensors.add(name, dtype, shape, data)
    (tmp_path / "models").mkdir()
    Model({}, tensors).write(tmp_path / "models" / "own.hinshi")
    frame = spark.createDataFrame([(["the"],)], "words array<string>")
    tagged = tag_column(frame, "words", model=tmp_path / "models" / "own.hinshi")
    shutil.rmtree(tmp_path / "models")
    assert values(tagged, "tags") == [["OWN"]]


def test_a_worker_loads_the_model_once(spark, tagger, tmp_path):
    class Logged(hinshi.Tagger):
        """A tagger that appends the process's id to a file whenever it is unpickled."""

        def __reduce__(self):
            log = f"open({str(tmp_path / 'log')!r}, 'a').write('%d ' % __import__('os').getpid())"
            return eval, (f"{log} and __import__('hinshi').load()",)

    frame = spark.range(0, 8, 1, numPartitions=8)
    tagged = tag_column(frame, functions.lit("the"), model=Logged(tagger.model))
    assert len(tagged.collect()) == 8
    workers = (tmp_path / "log").read_text().split()
    assert len(workers) == len(set(workers)) < 8


def test_mistakes_are_found_on_the_driver(spark):
    frame = spark.createDataFrame([], "id int, text string, Tokens string")
    with pytest.raises(hinshi.HinshiError, match="'tokens' is taken; name another with into="):
        tag_column(frame)
    with pytest.raises(TypeError, match="not of int32"):
        tag_column(frame, "id", "found")
    with pytest.raises(hinshi.HinshiError, match="effort must be"):
        tag_column(frame, "text", "found", effort="slow")
    with pytest.raises(hinshi.HinshiError, match="tagset must be"):
        tag_column(frame, "text", "found", tagset="penn")


@pytest.mark.extra("benchmark")
def test_the_benchmark_notices_wrong_lost_and_repeated_rows(spark, tmp_path):
    from benchmarks.sections import spark as benchmark

    rows = benchmark.write_rows([f"The dogs ate {i}" for i in range(40)], tmp_path / "rows")
    output = tmp_path / "output"
    tag_column(spark.read.parquet(str(tmp_path / "rows"))).write.parquet(str(output))
    expected = rows.append_column("tokens", tag_array(rows["text"]))
    benchmark.check_output(output, expected)
    other = tag_array(rows["text"], hinshi.load(lexicon={"dogs": "X"}))
    with pytest.raises(hinshi.HinshiError, match="differs"):
        benchmark.check_output(output, rows.append_column("tokens", other))
    part = next(output.glob("*.parquet"))
    copy = shutil.copy(part, output / "copy.parquet")
    with pytest.raises(hinshi.HinshiError, match="lost or repeated"):
        benchmark.check_output(output, expected)
    part.unlink()
    copy.unlink()
    with pytest.raises(hinshi.HinshiError, match="lost or repeated"):
        benchmark.check_output(output, expected)
