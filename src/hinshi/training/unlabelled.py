"""Unlabelled text, cut into words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hinshi import _native
from hinshi.files import FilePath, read_lines
from hinshi.training.arrays import Arrays, to_tensors


def text_sentences(
    paths: Iterable[FilePath], segmenter_arrays: Arrays, encoding: str | None
) -> Iterator[list[str]]:
    """Unlabelled text in the treebank's tokens. Without spaces, it must come cut into words."""
    segmenter = _native.Segmenter(to_tensors(segmenter_arrays))
    for path in paths:
        for line in filter(str.strip, read_lines(path, encoding)):
            if not segmenter.can_segment:
                yield line.split()
                continue
            for sentence in segmenter.segment(line.encode(), False):
                yield [word for word, *_ in sentence]
