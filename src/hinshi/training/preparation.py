"""All that a new model gets before its network is trained: statistics, a tokeniser and lemmas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from hinshi import _native
from hinshi.io.files import FilePath, read_lines
from hinshi.training.adapting.sample import sample_text
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.dev_set import DevSet
from hinshi.training.data.files import Inputs
from hinshi.training.data.labels import TagCollector
from hinshi.training.data.recasing import Recasing
from hinshi.training.features.feeder import Feeder
from hinshi.training.features.keys import attributes_of
from hinshi.training.features.selection import build_encoder, empty_parts
from hinshi.training.lemmas import AddedCells, LemmaSources, learn_lemmatizer
from hinshi.training.network.cascade import Network
from hinshi.training.normal_form import normal_form_arrays
from hinshi.training.segmentation import learn_segmenter, read_hints
from hinshi.training.settings import Settings


class Preparation:
    origin = None  # It starts from no other model.

    def __init__(
        self,
        settings: Settings,
        inputs: Inputs,
        raw_text: bool,
        hints: FilePath | None,
        variants: Mapping[str, str] | None,
        seed: int,
        report: Callable[[str], None],
    ) -> None:
        self.settings = settings
        corpus = Corpus(inputs.sentences, inputs.silver, TagCollector(), inputs.encoding)
        DevSet(inputs.dev, corpus.tags, ())  # A wrong one is refused before the slow steps.
        vectors = inputs.read_vectors(settings.word.most_words)
        # The tensors that training the network does not change.
        self.fixed = sample_text(corpus, seed)
        if raw_text or inputs.text:
            self.fixed |= learn_segmenter(
                inputs.everything,
                seed,
                read_hints(hints) if hints else (),
                inputs.silver,
                inputs.encoding,
                inputs.dictionaries,
                variants,
            )
        self.fixed |= normal_form_arrays(variants)
        normal_form = _native.NormalForm(to_tensors(self.fixed))
        text = _text_sentences(inputs.text, self.fixed, inputs.encoding)
        recasing = Recasing(corpus.forms, settings.recasing)
        attributes = attributes_of(recasing.forms, normal_form)
        encoder = build_encoder(settings, corpus, attributes, vectors, text, report)
        encoder.normal_form = normal_form
        self.cells = AddedCells()
        if raw_text:
            word_list = vectors[0].words if vectors else ()
            is_unspaced = "text.alphabet" in self.fixed
            sources = LemmaSources.from_corpus(
                inputs.everything, corpus, inputs.dictionaries, word_list, is_unspaced
            )
            tags = corpus.tags
            lemmas, self.cells = learn_lemmatizer(
                sources, tags.analysis_names, self.fixed, tags.needs_head, report
            )
            self.fixed |= lemmas
        self.feeder = Feeder(corpus, recasing, attributes, encoder, settings)

    def network(self, settings: Settings) -> Network:
        """`settings` may differ from those that it was made for in their layers and optimiser."""
        for part, resized in zip(self.feeder.encoder.parts, empty_parts(settings), strict=True):
            part.units = resized.units  # Without word layers, it is the window stage's width.
        return Network(settings, self.feeder.encoder.sizes(), self.feeder.corpus.tags)


def _text_sentences(
    paths: Iterable[FilePath], segmenter_arrays: Arrays, encoding: str | None
) -> Iterator[list[str]]:
    """Unlabelled text in the treebank's tokens."""
    segmenter = _native.Segmenter(to_tensors(segmenter_arrays))
    for path in paths:
        for line in filter(str.strip, read_lines(path, encoding)):
            for sentence in segmenter.segment(line.encode(), False):
                yield [word for word, *_ in sentence]
