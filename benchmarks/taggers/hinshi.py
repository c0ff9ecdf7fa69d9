"""hinshi's Python interface. It may be an older build, so this uses only long-standing names."""

from __future__ import annotations

import hinshi
from benchmarks.taggers import Sentences, TaggerWrapper


class Tagger(TaggerWrapper):
    """`pattern` is for `noun_phrases`. Any other option goes to `hinshi.load`."""

    def __init__(
        self,
        model: str | None = None,
        tagset: str | None = None,
        pattern: str | None = None,
        **options: str,
    ) -> None:
        self.tagger = hinshi.load(model, **options)
        self.tagset = tagset
        if pattern:
            self.pattern = hinshi.Pattern(pattern)

    def tag(self, words: list[str]) -> list[str]:
        return self.tagger.tag(words, tagset=self.tagset)

    def tag_batch(self, batch: Sentences) -> Sentences:
        return self.tagger.tag_batch(batch, tagset=self.tagset, threads=1)

    def tag_texts(self, texts: list[str]) -> list[list[list[hinshi.Token]]]:
        return self.tagger.tag_texts(texts, threads=1)

    def noun_phrases(self, texts: list[str]) -> list[str]:
        return [phrase for text in texts for phrase in self.pattern.phrases(text, self.tagger)]

    def tokens(self, tagged_text: list[list[hinshi.Token]]) -> list[hinshi.Token]:
        return [token for sentence in tagged_text for token in sentence]
