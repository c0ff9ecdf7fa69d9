"""The steps that build a language's model.

Each public method of `LanguageBuild` is a step. It writes a file in the work folder, unless that
file exists, and returns its path. A step calls the steps that it needs, so `results` runs them all.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import wordfreq

from hinshi import Tagger
from hinshi.evaluation import evaluate
from hinshi.formats import Sentence
from hinshi.model import Model
from hinshi.training import train
from hinshi.training.data.treebanks import read_treebank
from hinshi.training.data.vectors import read_vectors
from hinshi.training.finishing import with_lemmas
from hinshi.training.lemmas import wrong_lemmas
from recipes.languages.contractions import copies_with_contractions
from recipes.languages.corrections import (
    FeatureCorrector,
    correct_by_ending,
    verbs_mistaken_for_nouns,
)
from recipes.languages.dictionary import (
    Reading,
    ReadingsByForm,
    index_by_form,
    mark_copula,
    read_readings,
    write_readings,
)
from recipes.languages.finishing import add_tokenizer, shrink_to_fit
from recipes.languages.language import Language, parse_pairs
from recipes.languages.packaged_dictionaries import PACKAGED_DICTIONARIES
from recipes.languages.rare_verb_forms import copies_with_other_verbs
from recipes.languages.results import Results, measure
from recipes.languages.silver import SilverSentence, best_label, read_silver_words, write_silver
from recipes.languages.treebanks import in_main_conventions, to_sentence, write_corrected_treebank
from recipes.languages.typed_text import Typist, typed_readings

# The most common words in wordfreq get their readings from a packaged dictionary.
MAX_LOOKED_UP_WORDS = 150_000
# The lemmatizer prefers a lemma that is among this many of wordfreq's words.
MAX_KNOWN_WORDS = 400_000
# This many sentences of each silver file show the main treebank's conventions.
CONVENTION_SENTENCES = 12_000

PROSE_RETYPING_PROBABILITY = 0.03
EVERYDAY_RETYPING_PROBABILITY = 0.15
GREETING_RETYPING_PROBABILITY = 0.4


class LabelledText(NamedTuple):
    """The content of the two silver files, with each word as the cells of its line."""

    prose: Sequence[Sequence[Sequence[str]]]
    everyday: Sequence[Sequence[Sequence[str]]]


class LanguageBuild:
    def __init__(self, language: Language, spacy_models: Path) -> None:
        self.language = language
        self.settings = language.settings
        self.work = language.work
        self._spacy_model = (spacy_models / self.settings["vectors"]).resolve()
        self.work.mkdir(parents=True, exist_ok=True)

    # The steps, in order.

    def treebank(self, part: str) -> Path:
        """Copy a treebank file, with its lemmas corrected."""
        path = self.work / f"{part}.conllu"
        if not path.exists():
            rules = self.settings["lemmas"]
            keep_lemmas = part not in rules["unreliable"]
            write_corrected_treebank(self.language.treebank(part), path, rules, keep_lemmas)
        return path

    def dictionary(self) -> Path:
        """Merge the language's dictionaries."""
        path = self.work / "dictionary.tsv"
        if not path.exists():
            published = self.language.data / "forms.tsv.xz"
            readings = list(read_readings(published)) if published.exists() else []
            readings += self._packaged_readings(readings)
            readings += self._extra_readings(readings)
            write_readings(readings, path)
        return path

    def silver(self) -> list[Path]:
        """Write the silver files. The prose is first, since the tokenizer learns best from it."""
        prose_path = self.work / "silver-prose.tsv"
        everyday_path = self.work / "silver-everyday.tsv"
        if not (prose_path.exists() and everyday_path.exists()):
            text = self._label_text()
            write_silver(text.prose, prose_path)
            write_silver(text.everyday, everyday_path)
        return [prose_path, everyday_path]

    def vectors(self) -> list[Path]:
        """Write the word vectors, if the language has any."""
        if not self.settings["vectors"]:
            return []
        path = self.work / "vectors.bin"
        if not path.exists():
            from recipes.languages.vectors import write_vectors  # spaCy is slow to import.

            write_vectors(
                self.language.code,
                self._spacy_model,
                self._form_counts,
                self._readings,
                max_words=self.settings["network"]["word.most_words"],
                output=path,
            )
        return [path]

    def network(self) -> Path:
        """Train a model without a tokenizer or lemmas. This is the slow step, so it can resume."""
        path = self.work / "network.hinshi"
        if not path.exists():
            settings = dict(self.settings["network"])
            if not self.vectors():
                del settings["word.vector_units"]
                del settings["word.input_dropout"]
            tagger = train(
                self._training_sentences(),
                dev=self._dev_sentences(),
                silver=self.silver(),
                vectors=self.vectors(),
                variants=self._variants,
                settings=settings,
                raw_text=False,
                checkpoint=self.work / "network.checkpoint",
            )
            tagger.model.write(path)
        return path

    def tokenizer(self) -> Path:
        """Add a tokenizer to the network."""
        path = self.work / "tokenizer.hinshi"
        if not path.exists():
            model = add_tokenizer(
                Model.read(self.network()),
                self._tokenizer_sentences(),
                silver=self._teacher_files,
                hints=self.language.hints,
                variants=self._variants,
                word_lists=self._tokenizer_word_lists(),
            )
            model.write(path)
        return path

    def model(self) -> Path:
        """Add lemmas and credits, and fit the model into its size limit."""
        path = self.work / "model.hinshi"
        if not path.exists():
            model = with_lemmas(
                Model.read(self.tokenizer()),
                self._gold,
                self.silver(),
                self._lemma_dictionaries(),
                wordfreq.top_n_list(self.language.code, MAX_KNOWN_WORDS),
            )
            dev_scores = evaluate(Tagger(model), self.treebank("dev")).tagsets
            model.description["dev_accuracy"] = {
                tagset: scores.words.f1 for tagset, scores in dev_scores.items()
            }
            model.description["credits"] = {
                "licence": "CC BY-SA 4.0",
                "credits": f"NOTICE.md in the package hinshi-{self.language.code}",
            }
            vector_words = [word for file in self.vectors() for word in read_vectors(file).words]
            shrink_to_fit(model, self.settings["max_bytes"], vector_words).write(path)
        return path

    def results(self) -> Results:
        """Score the model, unless it has not changed since it was last scored."""
        path = self.work / "results.json"
        model = self.model()
        if not path.exists() or path.stat().st_mtime < model.stat().st_mtime:
            results = measure(model, self.language.treebank("test"), self.treebank("test"))
            results["wrong_lemmas"] = wrong_lemmas(
                Model.read(model), self._gold, self._lemma_dictionaries()
            )
            path.write_text(json.dumps(results))
        return json.loads(path.read_text())

    # Hooks, for a language with needs of its own.

    def _read_gold(self, part: str) -> list[Sentence]:
        return read_treebank(self.treebank(part))

    def _extra_readings(self, readings: list[Reading]) -> list[Reading]:
        """Derive more readings from those of the dictionaries."""
        return []

    def _retokenize(self, words: SilverSentence) -> SilverSentence:
        """Change the teacher's tokens to the language's own."""
        return words

    def _extra_sentences(self, silver: list[SilverSentence]) -> list[SilverSentence]:
        """Derive more sentences from the silver text."""
        return []

    def _tokenizer_word_lists(self) -> list[Path]:
        return []

    # The inputs of the steps.

    @cached_property
    def _gold_by_part(self) -> dict[str, list[Sentence]]:
        return {part: self._read_gold(part) for part in self.language.training_parts}

    @cached_property
    def _gold(self) -> list[Sentence]:
        return list(chain.from_iterable(self._gold_by_part.values()))

    @property
    def _main_treebank(self) -> list[Sentence]:
        return self._gold_by_part["train"]

    @cached_property
    def _variants(self) -> dict[str, str]:
        return parse_pairs(self.settings["variants"])

    @cached_property
    def _readings(self) -> ReadingsByForm:
        return index_by_form(read_readings(self.dictionary()))

    @property
    def _teacher_files(self) -> list[Path]:
        """The prose and the everyday text, as the teacher labelled them."""
        folder = self.language.data / "silver"
        return [folder / "prose.tsv.bz2", folder / "everyday.tsv.bz2"]

    @cached_property
    def _teacher_text(self) -> list[list[SilverSentence]]:
        return [list(read_silver_words(path)) for path in self._teacher_files]

    @cached_property
    def _form_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for words in chain(*self._teacher_text):
            counts.update(word.form for word in words)
        for sentence in self._gold:
            counts.update(sentence.forms)
        return counts

    def _packaged_readings(self, published: list[Reading]) -> list[Reading]:
        """Look common words up in the language's packaged dictionary, for lemmas that are new."""
        package = self.settings["dictionary_package"]
        if not package:
            return []
        common_words = wordfreq.top_n_list(self.language.code, MAX_LOOKED_UP_WORDS)
        words = dict.fromkeys([*common_words, *map(str.lower, self._form_counts)])
        known = {(reading.lemma, reading.upos) for reading in published}
        found = PACKAGED_DICTIONARIES[package](words)
        return [reading for reading in found if (reading.lemma, reading.upos) not in known]

    def _label_text(self) -> LabelledText:
        """Correct the teacher's text, add sentences that it lacks, and retype some casually."""
        random = Random(0)
        typist = Typist(self.settings["typed"], random)
        prose, everyday = self._corrected_teacher_text(typist)

        added = list(copies_with_other_verbs(everyday + prose, self._readings, random))
        added += copies_with_contractions(everyday + prose, self._main_treebank)
        prose = [self._retokenize(words) for words in prose]
        everyday = [self._retokenize(words) for words in everyday]
        added += self._extra_sentences(everyday + prose)
        greetings = typist.make_greetings(everyday)

        greetings = [typist.retype(words, GREETING_RETYPING_PROBABILITY) for words in greetings]
        prose = [typist.retype(words, PROSE_RETYPING_PROBABILITY) for words in prose]
        everyday = [
            typist.retype(words, EVERYDAY_RETYPING_PROBABILITY) for words in everyday + added
        ]
        return LabelledText(prose, everyday + greetings)

    def _corrected_teacher_text(self, typist: Typist) -> list[list[SilverSentence]]:
        corrector = FeatureCorrector(self._readings, self._gold, self.settings["min_agreement"])
        print(f"The dictionary corrects these features: {corrector.trusted_features}")
        verbs = set()
        if self.settings["lists_all_nouns"]:
            verbs = verbs_mistaken_for_nouns(chain(*self._teacher_text), self._readings)

        def correct(words: SilverSentence) -> SilverSentence:
            corrected = []
            for word in words:
                word = corrector.correct(word)
                word = correct_by_ending(word, self.settings["verb_endings"])
                if word.form.lower() in verbs and best_label(word.upos) == "NOUN":
                    word = word._replace(upos="VERB", feats="")
                corrected.append(word)
            return typist.mark_interjections(corrected)

        return [list(map(correct, sentences)) for sentences in self._teacher_text]

    def _training_sentences(self) -> list[Sentence]:
        others = self._gold[len(self._main_treebank) :]
        silver = []
        for path in self.silver():
            silver += islice(read_silver_words(path), CONVENTION_SENTENCES)
        return in_main_conventions(self._main_treebank, others, silver)

    def _dev_sentences(self) -> list[Sentence]:
        """Most dev sets are too small to choose the best epoch on, so silver text is added."""
        path = self.language.data / "silver" / "dev.tsv.bz2"
        silver = [to_sentence(words, str(path)) for words in read_silver_words(path)]
        return read_treebank(self.treebank("dev")) + silver

    def _tokenizer_sentences(self) -> list[Sentence]:
        sentences = []
        for part, part_sentences in self._gold_by_part.items():
            if part not in self.settings["not_for_tokenizer"]:
                sentences += part_sentences
        return sentences

    def _lemma_dictionaries(self) -> list[Path]:
        """Write the dictionary again, with the spellings that people type for its common words."""
        path = self.work / "dictionary-typed.tsv"
        if not path.exists():
            rules = self.settings["lemmas"]
            readings = [
                reading
                for reading in read_readings(self.dictionary())
                if reading.lemma not in rules["dictionary_mistakes"]
            ]
            if rules["copula"]:
                readings = mark_copula(readings, rules["copula"])
            typist = Typist(self.settings["typed"], Random(0))
            typed = typed_readings(readings, self._gold, self._form_counts, typist)
            write_readings([*readings, *typed], path)
        is_empty = path.stat().st_size == 0
        return [] if is_empty else [path]
