"""A tagger in threads and in other processes."""

import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hinshi
from hinshi.formats import read_tagged
from hinshi.model import BUNDLED_PATH


@pytest.fixture(scope="module")
def sentences(data):
    """Sentences with enough words for the GIL to be released, and for a second native thread."""
    real = [sentence.forms for sentence in read_tagged(data / "dev.conllu")]
    return real + [["The", f"word{i}s", "went", f"un{i}ly", "."] for i in range(1000)]


def results(tagger, sentences):
    text = " ".join(word for words in sentences for word in words)
    return tagger.tag_batch(sentences, threads=2), tagger.tag_text(text), tagger.tag(sentences[0])


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env={**os.environ, **environment}, timeout=60)


def test_threads_share_a_new_tagger(tagger, sentences):
    shared = hinshi.load()
    jobs = [sentences[start:] for start in range(8)]
    with ThreadPoolExecutor(len(jobs)) as pool:
        found = list(pool.map(lambda job: results(shared, job), jobs))
    assert found == [results(tagger, job) for job in jobs]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_fork_while_other_threads_are_tagging(tagger, sentences):
    expected = results(tagger, sentences)
    done = threading.Event()

    def keep_tagging():
        while not done.is_set():
            assert results(tagger, sentences) == expected

    def check():
        assert results(tagger, sentences) == expected

    with ThreadPoolExecutor(2) as pool:
        busy = [pool.submit(keep_tagging) for _ in range(2)]
        try:
            for _ in range(6):
                child = multiprocessing.get_context("fork").Process(target=check)
                child.start()
                child.join(30)
                status = child.exitcode
                child.kill()
                assert status == 0
        finally:
            done.set()
    assert [thread.exception() for thread in busy] == [None, None]


def test_spawn(sentences):
    taggers = [hinshi.load(), hinshi.load(BUNDLED_PATH, lexicon={"went": "X"})]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for tagger in taggers:
            assert pool.apply(tagger.tag_batch, [sentences]) == tagger.tag_batch(sentences)


def test_pickles_are_the_same_in_every_process():
    code = """if True:
        import hashlib, os, pickle, hinshi
        lexicon = {word: {"NOUN", "VERB", "ADJ"} for word in {"bark", "run", "dog", "NOUN"}}
        for path in None, hinshi.model.BUNDLED_PATH:
            for tagger in hinshi.load(path), hinshi.load(path, lexicon=lexicon):
                if os.environ["PYTHONHASHSEED"] == "2":
                    tagger = pickle.loads(pickle.dumps(tagger))
                    tagger.tag_text("Use leaves no trace.")
                print(hashlib.sha256(pickle.dumps(tagger)).hexdigest())
    """
    first = run_python(code, PYTHONHASHSEED="1").split()
    second = run_python(code, PYTHONHASHSEED="2").split()
    assert first == second
    assert len(set(first)) == 4


def test_equal_lexicons_pickle_alike_however_they_were_made():
    typed = {"bark": ["NOUN", "VERB"], "run": ["VERB", "NOUN"]}
    read = {word: tags for word, *tags in map(str.split, ["run NOUN VERB", "bark NOUN VERB"])}
    assert pickle.dumps(hinshi.load(lexicon=typed)) == pickle.dumps(hinshi.load(lexicon=read))


def test_the_bundled_model_is_pickled_by_name(tagger):
    assert len(pickle.dumps(tagger)) < 10_000


def test_tagging_imports_no_adapter_or_heavy_library():
    code = "import sys, hinshi; hinshi.load().tag_text('Dogs bark.'); print(*sys.modules)"
    modules = set(run_python(code).decode().split())
    heavy = {"numpy", "torch", "scipy", "pandas", "pyarrow", "pyspark", "nltk", "spacy", "tqdm"}
    ours = {f"hinshi.{name}" for name in ("arrow", "spark", "nltk", "spacy", "training", "cli")}
    ours |= {"hinshi.pattern", "hinshi.glossary"}
    assert "hinshi.tagger" in modules
    assert not modules & (heavy | ours)


def test_the_tag_command_imports_neither_patterns_nor_other_formats(tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("Dogs bark.")
    arguments = ["tag", str(text), "-o", str(tmp_path / "tagged.conllu")]
    code = f"import sys, hinshi.cli; hinshi.cli.main({arguments}); print(*sys.modules)"
    modules = set(run_python(code).decode().split())
    assert "hinshi.streaming.writers.conllu" in modules
    assert not modules & {"hinshi.pattern", "hinshi.io.tables", "hinshi.formats.sentence"}
