"""Finding noun phrases in raw text with a pattern, beside TextBlob and spaCy."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import partial

from benchmarks import tasks
from benchmarks.contenders import Contender
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable

NOUN_PHRASE = "(DET | PRP$)? (ADJ | NUM)* (NOUN | PROPN)+ | PRON"
TEXTBLOB_FRACTION = 0.02
TEXTBLOB_PARSER = Contender("TextBlob's parser", "textblob", fraction=TEXTBLOB_FRACTION)


def measure(run: Run) -> Iterator[ResultTable]:
    finders = list_finders(run)
    jobs = {
        finder.name: partial(finder.time, tasks.time_phrases, path=run.text_file(finder.fraction))
        for finder in finders
    }
    results = run.medians(jobs)

    # The finders tokenize differently, so count the words that spaces separate.
    words = {
        finder.name: len(run.text_file(finder.fraction).read_text("utf-8").split())
        for finder in finders
    }
    rates = {name: words[name] / result.seconds for name, result in results.items()}
    rows: list[ResultRow] = [
        {
            "finder": name,
            "phrases per 100 words": 100 * result.count / words[name],
            "words/s": rates[name],
            f"× {TEXTBLOB_PARSER.name}": rates[name] / rates[TEXTBLOB_PARSER.name],
        }
        for name, result in results.items()
    ]
    yield ResultTable("phrases", "Noun phrases from raw text", rows)


def list_finders(run: Run) -> list[Contender]:
    finders = [
        run.hinshi.with_options(pattern=NOUN_PHRASE),
        run.hinshi_fast.with_options(pattern=NOUN_PHRASE),
        TEXTBLOB_PARSER,
    ]
    nltk_data = run.options.nltk_data
    if nltk_data and any(nltk_data.glob("corpora/brown*")):
        name = "TextBlob's `noun_phrases`"
        options = {"nltk_data": nltk_data.resolve()}
        finders.append(Contender(name, "textblob", options, fraction=TEXTBLOB_FRACTION))
    else:
        print("TextBlob's noun_phrases is left out: it needs brown in --nltk-data", file=sys.stderr)
    if spacy := run.spacy_peer("phrases"):
        finders.append(spacy)
    return finders
