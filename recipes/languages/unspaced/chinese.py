"""Chinese: an earlier model is the teacher, and spaCy's pipeline corrects it on everyday text.

The treebank is Wikipedia text. spaCy's learnt from conversations too, in other conventions.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from random import Random

import spacy
from spacy.tokens import Doc

import hinshi
from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import replacing
from recipes.distil.silver import MOST_LISTED, Likeliest, joined, tag_cell
from recipes.distil.vectors import find_vocabulary, read_rows
from recipes.languages.dictionary import Dictionary, Reading, by_form
from recipes.languages.language import Language
from recipes.languages.unspaced import casual_chinese, traditional
from recipes.languages.unspaced.build import Rows, UnspacedBuild, with_rare_words, write_word_list
from recipes.languages.unspaced.converter import Converter

# This model was distilled from bert-base-chinese, by the recipe of the same commit.
TEACHER_IN_GIT = "9dd554e:models/zh/hinshi_zh/model.hinshi"
OWN_SENTENCES = Path(__file__).with_name("everyday-zh.inline")
OWN_REPEATS = 12
OWN_REPEATS_IN_CONVERTER = 5
CASUAL_PROSE = 0.04
CASUAL_EVERYDAY = 0.3
MAX_PROSE_USES = 10
MAX_EVERYDAY_USES = 60
MIN_PROBABILITY = 0.003  # so that neither tagger can rule a tag out alone
MAX_VECTOR_WORDS = 60_000
JIEBA_DEFAULT_COUNT = 3  # Uncounted entries have this, and many of the short ones are phrases.
HAN_WORD = re.compile("[一-鿿]{2,4}")


class Labeller:
    def __init__(self, teacher: Path, pipeline: Path, gold: Sequence[Sentence]) -> None:
        self.teacher = hinshi.load(teacher)
        self._spacy = spacy.load(pipeline, exclude=["parser", "ner", "attribute_ruler"])
        tagged = self._spacy_tags([sentence.forms for sentence in gold])
        self._converter = Converter(zip(tagged, (each.upos for each in gold), strict=True))

    def prose_rows(self, forms: Sequence[str]) -> Rows:
        return self.rows(forms, self.teacher.best_tags(forms, MOST_LISTED))

    def everyday_rows(self, sentences: Sequence[Sequence[str]]) -> Iterator[Rows]:
        sentences = list(map(self._with_phrases_cut, sentences))
        for forms, tagged in zip(sentences, self._spacy_tags(sentences), strict=True):
            own = self.teacher.best_tags(forms, MOST_LISTED)
            yield self.rows(forms, list(map(_geometric_mean, own, self._converter.upos(tagged))))

    def rows(self, forms: Sequence[str], upos: Sequence[Likeliest]) -> Rows:
        """A word has the teacher's features, if it has the teacher's tag."""
        rows: Rows = []
        for token, likeliest in zip(self.teacher.pipeline.tag_words(forms), upos, strict=True):
            best = likeliest[0][0]
            feats = (token.feats or "_") if best == token.upos else "_" if best == "INTJ" else ""
            rows.append((token.form, tag_cell(likeliest), "_", feats))
        return rows

    def _with_phrases_cut(self, forms: Sequence[str]) -> list[str]:
        """The teacher takes two short words that it has not met together for one new word."""
        theirs = [token.text for token in self._spacy.tokenizer(joined(forms))]
        cuts = set(accumulate((len(word.strip()) for word in theirs), initial=0))
        spans = pairwise(accumulate(map(len, forms), initial=0))
        words: list[str] = []
        for form, upos, (start, end) in zip(forms, self.teacher.tag(forms), spans, strict=True):
            is_new = HAN_WORD.fullmatch(form) and not self.teacher.knows(form)
            if is_new and upos not in ("PROPN", "NUM") and cuts >= {start, end}:
                inner = [cut - start for cut in range(start, end + 1) if cut in cuts]
                words += [form[first:stop] for first, stop in pairwise(inner)]
            else:
                words.append(form)
        return words

    def _spacy_tags(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[tuple[str, str]]]:
        docs = (Doc(self._spacy.vocab, list(forms), [False] * len(forms)) for forms in sentences)
        for doc in self._spacy.pipe(docs):
            yield [(token.text, token.tag_) for token in doc]


class ChineseBuild(UnspacedBuild):
    def __init__(self, language: Language, spacy_models: Path) -> None:
        super().__init__(language, spacy_models)
        self.settings["variants"] = " ".join(map(":".join, traditional.variants().items()))

    def cut_sentences(self) -> list[Sentence]:
        return [*self._gold[0], *read_tagged(OWN_SENTENCES)]

    def teacher(self) -> Path:
        path = self.work / "teacher.hinshi"
        if not path.exists():
            command = ["git", "show", TEACHER_IN_GIT]
            with replacing(path) as file:
                file.write(subprocess.check_output(command, cwd=Path(__file__).parent))
        return path

    def label(self) -> tuple[list[Rows], list[Rows]]:
        own = list(read_tagged(OWN_SENTENCES))
        gold = self._gold[0][::2] + own * OWN_REPEATS_IN_CONVERTER
        labeller = Labeller(self.teacher(), self._vocabulary.parent, gold)
        prose = self._sentences(labeller.teacher, False, MAX_PROSE_USES)
        chosen = self._sentences(labeller.teacher, True, MAX_EVERYDAY_USES)
        everyday = list(labeller.everyday_rows(chosen))
        random = Random(0)
        interjections = self.settings["typed"]["interjections"].split()
        everyday += casual_chinese.greetings(everyday, interjections, random)
        for sentence in own:
            rows = labeller.rows(sentence.forms, [[(str(tag), 1.0)] for tag in sentence.upos])
            everyday += [rows] * OWN_REPEATS
        random.shuffle(everyday)
        everyday = casual_chinese.with_latin_names(everyday, random)
        return (
            list(casual_chinese.as_typed(map(labeller.prose_rows, prose), CASUAL_PROSE, ())),
            list(casual_chinese.as_typed(everyday, CASUAL_EVERYDAY, set(interjections))),
        )

    def _sentences(
        self, teacher: hinshi.Tagger, is_everyday: bool, max_uses: int
    ) -> list[list[str]]:
        """The teacher cuts the text. It reads only simplified characters."""
        variants = traditional.variants()
        only_traditional = variants.keys() - traditional.SHARED.keys()
        table = str.maketrans(variants)
        lines = (
            line if only_traditional.isdisjoint(line) else line.translate(table)
            for line in self.paragraphs(is_everyday)
        )
        cut = ([token.form for token in each] for line in lines for each in teacher.tag_text(line))
        return list(filter(self.novelty.add, with_rare_words(cut, max_uses)))

    @cached_property
    def _vocabulary(self) -> Path:
        return find_vocabulary((self._spacy_models / self.settings["vectors"]).resolve())

    @cached_property
    def _jieba(self) -> list[list[str]]:
        """Each word, with its count and tag."""
        return list(map(str.split, (files("jieba") / "dict.txt").read_text("utf-8").splitlines()))

    @cached_property
    def _readings(self) -> Dictionary:
        """The network is told of jieba's tag for each word."""
        return by_form(Reading(word, word, tag, "_") for word, _, tag in self._jieba)

    def dictionary(self) -> Path:
        """A bare list of jieba's words, and of the commonest with vectors, which are newer."""
        path = self.work / "words.txt"
        if not path.exists():
            with_vectors = read_rows(self._vocabulary)
            common = islice(filter(HAN_WORD.fullmatch, with_vectors), MAX_VECTOR_WORDS)
            listed = (
                word
                for word, count, _ in self._jieba
                if int(count) > JIEBA_DEFAULT_COUNT or len(word) > 2 or word in with_vectors
            )
            write_word_list(chain(common, listed), path)
        return path


def _geometric_mean(first: Likeliest, second: Likeliest) -> Likeliest:
    ours, theirs = dict(first), dict(second)
    means = {
        tag: ((ours.get(tag, 0) + MIN_PROBABILITY) * (theirs.get(tag, 0) + MIN_PROBABILITY)) ** 0.5
        for tag in ours | theirs
    }
    total = sum(means.values())
    ranked = sorted(means, key=means.__getitem__, reverse=True)
    return [(tag, means[tag] / total) for tag in ranked[:MOST_LISTED]]
