"""Presenting an evaluation as text tables, or as data for JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from hinshi.display.terminal import printable, width
from hinshi.evaluation.scores import Evaluation, Mistake, Score, TagScores

TOP_CONFUSIONS = 10


def as_text(evaluation: Evaluation, per_tag: bool = False, errors: int = 0) -> str:
    """Return the report that `hinshi evaluate` prints.

    Args:
        evaluation: The scores.
        per_tag: Add precision, recall and F1 for each tag.
        errors: The number of errors to list for each tag set.
    """
    sections = [f"{evaluation.words.gold:,} words in {evaluation.sentences.gold:,} sentences"]
    sections.append(_raw_summary(evaluation) if evaluation.is_raw else _summary(evaluation))
    for tagset, scores in evaluation.tagsets.items():
        name = tagset.upper()
        if scores.confusions:
            sections.append(_confusion_table(name, scores))
        if tagset == "feats":
            sections.append(_score_table("feature", evaluation.features))
        if per_tag:
            sections.append(_score_table(name, scores.tags))
        shown = scores.mistakes[:errors]
        if shown:
            title = f"{name} errors ({len(shown):,} of {len(scores.mistakes):,})"
            sections.append("\n".join([title, *map(_mistake_line, shown)]))
    return "\n\n".join(sections)


def as_data(evaluation: Evaluation, errors: int = 0) -> dict[str, Any]:
    """Return the data that `hinshi evaluate --json` prints, with up to `errors` errors."""
    return {
        "raw": evaluation.is_raw,
        "words": _score_data(evaluation.words),
        "sentences": _score_data(evaluation.sentences),
        **{name: _tag_data(scores, errors) for name, scores in evaluation.tagsets.items()},
        "lemmas": _score_data(evaluation.lemmas),
        "features": {name: _score_data(score) for name, score in evaluation.features.items()},
    }


def _summary(evaluation: Evaluation) -> str:
    rows = [["accuracy", "all words", "unknown words", "whole sentences"]]
    for name, scores in evaluation.tagsets.items():
        unknown = scores.unknown_words
        unknown_cell = "-"
        if unknown and unknown.gold:
            unknown_cell = f"{_format_percent(unknown.f1)} of {unknown.gold:,}"
        words_cell = _format_percent(scores.words.f1)
        sentences_cell = _format_percent(scores.whole_sentences.f1)
        rows.append([name.upper(), words_cell, unknown_cell, sentences_cell])
    if evaluation.lemmas:
        rows.append(["lemmas", _format_percent(evaluation.lemmas.f1), "", ""])
    return _table(rows)


def _raw_summary(evaluation: Evaluation) -> str:
    scores = {"words": evaluation.words, "sentences": evaluation.sentences}
    for name, tag_scores in evaluation.tagsets.items():
        scores[name.upper()] = tag_scores.words
    if evaluation.lemmas:
        scores["lemmas"] = evaluation.lemmas
    rows = [(name, *_precision_recall_f1(score)) for name, score in scores.items()]
    return _table([("from raw text", "precision", "recall", "F1"), *rows])


def _confusion_table(name: str, scores: TagScores) -> str:
    rows = [(f"{name} confusions", "words")]
    for (gold, predicted), count in scores.confusions.most_common(TOP_CONFUSIONS):
        rows.append((f"{gold} tagged {predicted}", f"{count:,}"))
    return _table(rows)


def _score_table(title: str, scores: dict[str, Score]) -> str:
    rows = [
        (name, *_precision_recall_f1(score), f"{score.gold:,}") for name, score in scores.items()
    ]
    return _table([(title, "precision", "recall", "F1", "gold words"), *rows])


def _mistake_line(mistake: Mistake) -> str:
    before, after = mistake.context
    location = f"{mistake.sentence.source}:{mistake.sentence.line}"
    context = f"{before} [{mistake.form}] {after}".strip()
    return printable(f"{location}: {mistake.gold} tagged {mistake.predicted}: {context}")


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Lay out the rows, with the first column aligned left and the others right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    columns = zip(*cells, strict=True)
    name_width, *value_widths = [max(map(width, column)) for column in columns]
    lines = []
    for name, *values in cells:
        padded_name = name + " " * (name_width - width(name))
        padded_values = map(str.rjust, values, value_widths)
        lines.append("  ".join([padded_name, *padded_values]).rstrip())
    return "\n".join(lines)


def _precision_recall_f1(score: Score) -> list[str]:
    return [_format_percent(percent) for percent in (score.precision, score.recall, score.f1)]


def _format_percent(percent: float | None) -> str:
    return "-" if percent is None else f"{percent:.2f}"


def _score_data(score: Score | None) -> dict[str, Any] | None:
    if score is None:
        return None
    return {"precision": score.precision, "recall": score.recall, "f1": score.f1, **score._asdict()}


def _accuracy_data(score: Score | None) -> dict[str, Any] | None:
    if score is None:
        return None
    return {"accuracy": score.recall, "correct": score.correct, "gold": score.gold}


def _tag_data(scores: TagScores, errors: int) -> dict[str, Any]:
    return {
        "accuracy": scores.words.recall,
        **(_score_data(scores.words) or {}),
        "unknown_words": _accuracy_data(scores.unknown_words),
        "whole_sentences": _accuracy_data(scores.whole_sentences),
        "tags": {tag: _score_data(score) for tag, score in scores.tags.items()},
        "confusions": [
            {"gold": gold, "predicted": predicted, "count": count}
            for (gold, predicted), count in scores.confusions.most_common()
        ],
        "errors": [_mistake_data(mistake) for mistake in scores.mistakes[:errors]],
    }


def _mistake_data(mistake: Mistake) -> dict[str, Any]:
    before, after = mistake.context
    return {
        "line": mistake.sentence.line,
        "word": mistake.position + 1,
        "form": mistake.form,
        "gold": mistake.gold,
        "predicted": mistake.predicted,
        "before": before,
        "after": after,
    }
