"""The speed of each Python interface, relative to `tag_batch`, on three kinds of input."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import hinshi
import hinshi.nltk
from benchmarks.child import Stopwatch
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from benchmarks.taggers import Sentences
from benchmarks.tasks import SHORT_SENTENCE_WORDS, read_sentences
from benchmarks.timing import time_in_new_process

SENTENCES_PER_TEXT = 10
REFERENCE = "`tag_batch`"


class Interface(NamedTuple):
    prepare: Callable[[Sentences], Any]  # makes the input from sentences, and is not timed
    call: Callable[[Any], object]  # is timed


def as_texts(sentences: Sentences) -> list[str]:
    lines = [" ".join(words) for words in sentences]
    starts = range(0, len(lines), SENTENCES_PER_TEXT)
    return [" ".join(lines[start : start + SENTENCES_PER_TEXT]) for start in starts]


def one_at_a_time(function: Callable[[Any], object]) -> Callable[[list[Any]], object]:
    """Turn a function of one sentence or text into a function of a list of them."""
    return lambda inputs: list(map(function, inputs))


def plain_interfaces(model: str | None) -> dict[str, Interface]:
    tagger = hinshi.load(model)
    hinshi.nltk.use(tagger)
    interfaces = {
        REFERENCE: Interface(list, tagger.tag_batch),
        "`tag`": Interface(list, one_at_a_time(tagger.tag)),
        "`best_tags`": Interface(list, one_at_a_time(tagger.best_tags)),
        "`tag_words`": Interface(list, one_at_a_time(tagger.tag_words)),
        "`tag_text`": Interface(as_texts, one_at_a_time(tagger.tag_text)),
        "`nltk.pos_tag`": Interface(list, one_at_a_time(hinshi.nltk.pos_tag)),
        "`nltk.word_tokenize`": Interface(as_texts, one_at_a_time(hinshi.nltk.word_tokenize)),
    }
    if "feats" in tagger.tagsets:
        tag_features = partial(tagger.tag_batch, tagset="feats")
        interfaces["`tag_batch`, features"] = Interface(list, tag_features)
    return interfaces


def arrow_interfaces(model: str | None) -> dict[str, Interface]:
    import pyarrow as pa

    from hinshi.arrow import tag_array

    tagger = hinshi.load(model)

    def as_text_column(sentences: Sentences) -> pa.Array:
        return pa.array(as_texts(sentences))

    def tag_column(column: pa.Array) -> object:
        return tag_array(column, tagger)

    return {
        "`tag_array`, lists of words": Interface(pa.array, tag_column),
        "`tag_array`, strings": Interface(as_text_column, tag_column),
    }


def spacy_interfaces(model: str | None) -> dict[str, Interface]:
    import spacy

    from hinshi.spacy import HinshiComponent

    nlp = spacy.blank("en")

    def as_docs(sentences: Sentences) -> list[Any]:
        return [nlp.make_doc(text) for text in as_texts(sentences)]

    return {"the spaCy component": Interface(as_docs, one_at_a_time(HinshiComponent(model)))}


# The interfaces are grouped by library, so that a process imports only the one that it times.
GROUPS = {"plain": plain_interfaces, "arrow": arrow_interfaces, "spacy": spacy_interfaces}


def time_interface(
    group: str, name: str, model: str | None, path: str, tokens: float, short_calls: bool
) -> dict[str, float]:
    """Time one large call, or one call for each short sentence. This runs in a new process."""
    interface = GROUPS[group](model)[name]
    if short_calls:
        batches = [[words] for words in read_sentences(path, tokens, SHORT_SENTENCE_WORDS)]
    else:
        batches = [list(read_sentences(path, tokens))]
    inputs = list(map(interface.prepare, batches))
    interface.call(interface.prepare([["Start"]]))
    with Stopwatch() as stopwatch:
        outputs = list(map(interface.call, inputs))
    del outputs  # They are freed only now, so that this is not timed.
    return stopwatch.report(sum(len(words) for batch in batches for words in batch))


def measure(run: Run) -> Iterator[ResultTable]:
    model = str(run.options.model) if run.options.model else None
    text = run.english.sentences
    inputs = {
        "text": {"path": text, "tokens": run.tokens / 2, "short_calls": False},
        "random words": {
            "path": run.english.random_words,
            "tokens": run.tokens / 20,
            "short_calls": False,
        },
        "short calls": {"path": text, "tokens": run.tokens / 100, "short_calls": True},
    }
    jobs = {}
    for group, make_interfaces in GROUPS.items():
        for name in make_interfaces(model):
            job = partial(time_in_new_process, time_interface, group=group, name=name, model=model)
            for column, arguments in inputs.items():
                jobs[name, column] = partial(job, **arguments)
    results = run.medians(jobs)

    reference = results[REFERENCE, "text"]
    rows: dict[str, ResultRow] = {}
    for (name, column), result in results.items():
        row = rows.setdefault(name, {"interface": name})
        row[column] = result.rate / reference.rate
    yield ResultTable("interfaces", "Python interfaces", list(rows.values()))
