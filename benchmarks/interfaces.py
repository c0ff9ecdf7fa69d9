"""The section on hinshi's Python interfaces, each on a large input, a small one and new words."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import hinshi
import hinshi.nltk
from benchmarks.answers import NOUN_PHRASE
from benchmarks.contenders import Measurement, run_python
from benchmarks.run import Run, rate
from benchmarks.table import Row, Table, add_ratios
from benchmarks.taggers import Sentences
from benchmarks.worker import SHORT_SENTENCE, read_sentences, timed

SENTENCES_IN_TEXT = 10
NOUN_PHRASES = hinshi.Pattern(NOUN_PHRASE)


def paragraphs(sentences: Sentences) -> list[str]:
    starts = range(0, len(sentences), SENTENCES_IN_TEXT)
    return [" ".join(map(" ".join, sentences[at : at + SENTENCES_IN_TEXT])) for at in starts]


def phrases(tagger: hinshi.Tagger, texts: list[str]) -> object:
    return [NOUN_PHRASES.phrases(text, tagger) for text in texts]


def arrow_column(rows: list[Any]) -> object:
    import pyarrow as pa

    return pa.array(rows)


def tag_array(tagger: hinshi.Tagger, column: object) -> object:
    from hinshi.arrow import tag_array

    return tag_array(column, tagger)


@cache
def spacy_pipeline() -> Any:
    import spacy

    return spacy.blank("en")


@cache
def spacy_component(given: hinshi.Tagger) -> Any:
    from hinshi.spacy import HinshiComponent

    class Component(HinshiComponent):
        tagger = given

    return Component()


# For each interface: what makes its input from sentences, and the call that is timed.
INTERFACES: dict[str, tuple[Callable[[Sentences], Any], Callable[[hinshi.Tagger, Any], object]]] = {
    "tag_batch": (list, lambda tagger, batch: tagger.tag_batch(batch)),
    "tag_batch, features": (list, lambda tagger, batch: tagger.tag_batch(batch, "feats")),
    "tag": (list, lambda tagger, batch: list(map(tagger.tag, batch))),
    "best_tags": (list, lambda tagger, batch: list(map(tagger.best_tags, batch))),
    "tag_words": (list, lambda tagger, batch: list(map(tagger.pipeline.tag_words, batch))),
    "tag_text": (paragraphs, lambda tagger, texts: list(map(tagger.tag_text, texts))),
    "tag_texts": (paragraphs, lambda tagger, texts: tagger.tag_texts(texts)),
    "Pattern.phrases": (paragraphs, phrases),
    "tag_array, lists of words": (arrow_column, tag_array),
    "tag_array, strings": (lambda batch: arrow_column(paragraphs(batch)), tag_array),
    "the spaCy component": (
        lambda batch: list(map(spacy_pipeline().make_doc, paragraphs(batch))),
        lambda tagger, docs: list(map(spacy_component(tagger), docs)),
    ),
    "nltk.pos_tag": (list, lambda _, batch: list(map(hinshi.nltk.pos_tag, batch))),
    "nltk.word_tokenize": (
        paragraphs,
        lambda _, texts: list(map(hinshi.nltk.word_tokenize, texts)),
    ),
}


def measure(name: str, model: str | None, text: str, unknown: str, tokens: int) -> Measurement:
    """The large input's time, with the results for the other two beside it."""
    make_input, call = INTERFACES[name]

    def time_calls(batches: list[Sentences]) -> Measurement:
        tagger, inputs = hinshi.load(model), list(map(make_input, batches))
        if name.startswith("nltk"):
            hinshi.nltk.use(tagger)
        call(tagger, make_input([["Start"]]))
        count = sum(len(words) for batch in batches for words in batch)
        return {**timed(lambda: [call(tagger, each) for each in inputs]), "count": count}

    short = [[words] for words in read_sentences(text, tokens // 50, SHORT_SENTENCE)]
    return {
        "seconds a call": time_calls(short)["seconds"] / len(short),
        "unknown rate": rate(time_calls([list(read_sentences(unknown, tokens // 10))])),
        **time_calls([list(read_sentences(text, tokens))]),
    }


def interfaces(run: Run) -> Iterator[Table]:
    files = {"text": run.text / "sentences.txt", "unknown": run.text / "unknown.txt"}
    job = {**files, "model": run.model, "tokens": run.tokens // 2}
    jobs = {
        name: partial(run_python, "-m", __name__, job={"name": name, **job})
        for name in INTERFACES
        if "feats" in run.hinshi.models or "features" not in name
    }
    results = run.medians(jobs)
    rows: list[Row] = [{"interface": name, "tokens/s": rate(r)} for name, r in results.items()]
    add_ratios(rows, "tokens/s", rows[0], "× tag_batch")
    for row, result in zip(rows, results.values(), strict=True):
        row["tokens/s, all words new"] = result["unknown rate"]
        row["µs for one sentence"] = 1e6 * result["seconds a call"]
    note = f"On {results['tag_batch']['count']:,} tokens. The one sentence has 10 words."
    yield Table("Each Python interface, on one thread", rows, note)


if __name__ == "__main__":
    print(json.dumps(measure(**json.load(sys.stdin))))
