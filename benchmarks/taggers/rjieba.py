"""rjieba, which finds and tags Chinese words as jieba does, in Rust."""

from __future__ import annotations

import rjieba

from benchmarks.taggers import TaggerWrapper


class Tagger(TaggerWrapper):
    def tag_texts(self, texts: list[str]) -> list[list[tuple[str, str]]]:
        return list(map(rjieba.tag, texts))

    def fields(self, token: tuple[str, str]) -> dict[str, str]:
        # Its tags are not the treebank's, so only its words can be scored.
        form, _ = token
        return {"form": form}
