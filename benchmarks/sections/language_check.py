"""How often the warning about text in the wrong language is right, for each model and language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from random import Random

import hinshi
from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from hinshi.cli.language_check.detector import UNDETERMINED, LanguageDetector
from hinshi.io.files import read_lines
from hinshi.model import registry

SAMPLE_SIZES = (150, 1000, 4000)  # characters
OWN_SAMPLES = 100  # for each model, of its own language
FOREIGN_SAMPLES = 5  # for each model, of each other language
OUTCOMES = ("named", "not named", "missed", "misnamed")


def measure(run: Run) -> Iterator[ResultTable]:
    models = {registry.BUNDLED_NAME: run.options.model, **run.language_models}
    detectors = {code: LanguageDetector(hinshi.load(model).knows) for code, model in models.items()}
    texts = {code: read_text(run, code) for code in models}
    rows = [check_samples(detectors, texts, size) for size in SAMPLE_SIZES]
    yield ResultTable("language-check", "Text in the wrong language", rows)


def read_text(run: Run, code: str) -> str:
    if code == registry.BUNDLED_NAME:
        lines = [line for file in run.data.english_files() for line in read_lines(file)]
    else:
        lines = run.data.language_lines(code)
    return " ".join(lines)


def check_samples(
    detectors: Mapping[str, LanguageDetector], texts: Mapping[str, str], size: int
) -> ResultRow:
    """Give each model's detector random samples of `size` characters, in every language."""
    generator = Random(0)

    def detect_in_sample(detector: LanguageDetector, language: str) -> str | None:
        text = texts[language]
        start = generator.randrange(len(text) - size)
        return detector.foreign_language(text[start : start + size])

    false_alarms = 0
    outcomes: Counter[str] = Counter()
    for own_language, detector in detectors.items():
        for _ in range(OWN_SAMPLES):
            if detect_in_sample(detector, own_language):
                false_alarms += 1
        other_languages = sorted(texts.keys() - {own_language})
        for language in other_languages * FOREIGN_SAMPLES:
            outcomes[outcome(detect_in_sample(detector, language), language)] += 1

    row: ResultRow = {
        "characters": size,
        "own language: warned %": 100 * false_alarms / (OWN_SAMPLES * len(detectors)),
    }
    for name in OUTCOMES:
        row[f"{name} %"] = 100 * outcomes[name] / outcomes.total()
    return row


def outcome(verdict: str | None, true_language: str) -> str:
    """Classify a detector's verdict on a sample that is not in its model's language."""
    if verdict is None:
        return "missed"
    if verdict == UNDETERMINED:
        return "not named"
    if verdict == true_language:
        return "named"
    return "misnamed"
