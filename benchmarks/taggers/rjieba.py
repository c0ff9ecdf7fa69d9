"""jieba's words and tags for Chinese, in Rust."""

from __future__ import annotations

import rjieba


class Tagger:
    def __init__(self, model: str, tagset: str) -> None:
        pass

    def tag_texts(self, texts: list[str]) -> list[list[list[tuple[str, str]]]]:
        """It finds no sentences, so each text is one."""
        return [[rjieba.tag(text)] for text in texts]
