"""Lemmas for silver text from a spaCy model, where the treebank is too small to teach them."""

from __future__ import annotations

from itertools import tee
from pathlib import Path

import spacy
from spacy.tokens import Doc

from hinshi.io.files import writing
from recipes.distil.silver import silver_rows

OPEN_CLASSES = ("NOUN", "VERB", "ADJ")  # For other words, conventions differ most.


def with_lemmas(silver: list[Path], package: Path) -> list[Path]:
    """A copy of each file, beside it."""
    nlp = spacy.load(min(package.rglob("config.cfg")).parent, enable=["tok2vec", "lemmatizer"])
    copies = [path.with_name(f"lemmas-{path.name}") for path in silver]
    for path, copy in zip(silver, copies, strict=True):
        if copy.exists():
            continue
        sentences, again = tee(silver_rows(path))
        docs = nlp.pipe(Doc(nlp.vocab, [row[0] for row in rows]) for rows in again)
        with writing(copy) as write:
            for rows, doc in zip(sentences, docs, strict=True):
                for row, token in zip(rows, doc, strict=True):
                    is_open = row[1].partition(" ")[0] in OPEN_CLASSES
                    row[4:] = [token.lemma_ if is_open and token.is_alpha else "_"]
                write("".join("\t".join(row) + "\n" for row in rows).encode() + b"\n")
    return copies
