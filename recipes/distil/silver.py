"""Formatting a teacher's predictions as the lines of a silver file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from hinshi.training.data.silver_file import Probabilities
from recipes.distil.examples import COLUMNS

MIN_CERTAIN_PROBABILITY = 0.98  # From here up, a cell holds only the tag.
MIN_LISTED_PROBABILITY = 0.02
MAX_LISTED_TAGS = 4


def tag_cell(tags: Probabilities) -> str:
    """Format tags, the likeliest first, as "NOUN" or "NOUN 0.84 ADJ 0.13"."""
    best_tag, best_probability = tags[0]
    if best_probability >= MIN_CERTAIN_PROBABILITY:
        return best_tag
    threshold = min(MIN_LISTED_PROBABILITY, best_probability)
    listed = [f"{tag} {probability:.2g}" for tag, probability in tags if probability >= threshold]
    return " ".join(listed)


def silver_text(
    sentences: Sequence[Sequence[str]], columns: Mapping[str, list[Probabilities]]
) -> str:
    """Format sentences. Each of the `columns` has an item for each word of all the sentences."""
    written_columns = COLUMNS if "feats" in columns else ("upos", "xpos")
    lines = []
    index = 0
    for sentence in sentences:
        for form in sentence:
            cells = [
                tag_cell(columns[name][index]) if name in columns else "_"
                for name in written_columns
            ]
            lines.append("\t".join([form, *cells]) + "\n")
            index += 1
        lines.append("\n")
    return "".join(lines)


def join_unspaced(forms: Sequence[str]) -> str:
    """Return the text of a language without spaces, which still has them between Latin words."""
    text = ""
    for form in forms:
        if _is_latin(text[-1:]) and _is_latin(form[0]):
            text += " "
        text += form
    return text


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()
