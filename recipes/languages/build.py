"""The steps that make a language's model. Each is skipped where its result is there already."""

from __future__ import annotations

import json
from collections import Counter
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from random import Random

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
from recipes.languages.contractions import with_contractions
from recipes.languages.dictionary import (
    Dictionary,
    Reading,
    by_form,
    read_readings,
    with_copula,
    write_readings,
)
from recipes.languages.finishing import with_tokeniser, within_size
from recipes.languages.language import Language
from recipes.languages.morphology import (
    FeatureCorrector,
    by_verb_ending,
    mistaken_verbs,
    with_other_verbs,
)
from recipes.languages.results import Results, measure
from recipes.languages.silver import Words, likeliest, read_silver, write_silver
from recipes.languages.treebanks import as_sentence, in_main_conventions, write_corrected
from recipes.languages.typed_text import Typist, pairs_of, typed_readings
from recipes.languages.word_lists import WORD_LISTS

SILVER_KINDS = ("prose", "everyday")
LISTED_WORDS = 150_000  # The commonest words get their readings from a package's dictionary.
KNOWN_WORDS = 400_000  # A lemma that is among the commonest words is preferred.
REFERENCE_SENTENCES = 12_000  # of each silver file, to judge other treebanks' conventions by
CASUAL_PROSE = 0.03
CASUAL_GREETINGS = 0.4


class Build:
    def __init__(self, language: Language, spacy_models: Path) -> None:
        self.language = language
        self.settings = language.settings
        self.work = language.work
        self._spacy_models = spacy_models
        self.work.mkdir(parents=True, exist_ok=True)

    def treebank(self, part: str) -> Path:
        """With its lemmas put right."""
        path = self.work / f"{part}.conllu"
        if not path.exists():
            rules = self.settings["lemmas"]
            has_lemmas = part not in rules["unreliable"]
            write_corrected(self.language.treebank(part), path, rules, has_lemmas)
        return path

    @cached_property
    def _gold(self) -> list[list[Sentence]]:
        return [self._read_gold(part) for part in self.language.training_parts]

    def _read_gold(self, part: str) -> list[Sentence]:
        return read_treebank(self.treebank(part), None, None)

    def _more_readings(self, readings: list[Reading]) -> list[Reading]:
        """Those that a language derives from its dictionary's."""
        return []

    def _recut(self, words: Words) -> Words:
        """A silver sentence in a language's own tokens, where they are not the teacher's."""
        return words

    def _more_sentences(self, silver: list[Words]) -> list[Words]:
        """Those that a language derives from its silver text."""
        return []

    @property
    def _teacher_files(self) -> list[Path]:
        """The prose comes first, since the tokeniser learns best from plain text."""
        return [self.language.data / "silver" / f"{name}.tsv.bz2" for name in SILVER_KINDS]

    @cached_property
    def _teacher_text(self) -> list[list[Words]]:
        return [list(read_silver(path)) for path in self._teacher_files]

    @cached_property
    def _counts(self) -> Counter[str]:
        silver = chain.from_iterable(self._teacher_text)
        counts = Counter(word.form for words in silver for word in words)
        counts.update(form for file in self._gold for each in file for form in each.forms)
        return counts

    def dictionary(self) -> Path:
        path = self.work / "dictionary.tsv"
        if not path.exists():
            published = self.language.data / "forms.tsv.xz"
            readings = list(read_readings(published)) if published.exists() else []
            if package := self.settings["word_list"]:
                words = wordfreq.top_n_list(self.language.code, LISTED_WORDS)
                words = dict.fromkeys([*words, *map(str.lower, self._counts)])
                known = {(each.lemma, each.upos) for each in readings}
                more = WORD_LISTS[package](words)
                readings += [each for each in more if (each.lemma, each.upos) not in known]
            write_readings(readings + self._more_readings(readings), path)
        return path

    @cached_property
    def _readings(self) -> Dictionary:
        return by_form(read_readings(self.dictionary()))

    def silver(self) -> list[Path]:
        """The teacher's text, corrected by the dictionary and partly retyped."""
        paths = [self.work / f"silver-{name}.tsv" for name in SILVER_KINDS]
        if all(path.exists() for path in paths):
            return paths
        random = Random(0)
        typist = Typist(self.settings["typed"], random)
        gold = chain.from_iterable(self._gold)
        correct = FeatureCorrector(self._readings, gold, self.settings["min_agreement"])
        print(f"The dictionary corrects these features: {correct.trusted}")
        endings = self.settings["verb_endings"]
        verbs = set()
        if self.settings["lists_all_nouns"]:
            verbs = mistaken_verbs(chain(*self._teacher_text), self._readings)

        def corrected(words: Words) -> Words:
            words = [by_verb_ending(correct(word), endings) for word in words]
            for index, word in enumerate(words):
                if word.form.lower() in verbs and likeliest(word.upos) == "NOUN":
                    words[index] = word._replace(upos="VERB", feats="")
            return typist.with_interjections_marked(words)

        prose, everyday = (list(map(corrected, sentences)) for sentences in self._teacher_text)
        added = list(with_other_verbs(everyday + prose, self._readings, random))
        added += with_contractions(everyday + prose, self._gold[0])
        prose = list(map(self._recut, prose))
        everyday = list(map(self._recut, everyday))
        added += self._more_sentences(everyday + prose)
        greetings = [typist.retype(words, CASUAL_GREETINGS) for words in typist.greetings(everyday)]
        write_silver((typist.retype(words, CASUAL_PROSE) for words in prose), paths[0])
        write_silver([*map(typist.retype, everyday + added), *greetings], paths[1])
        return paths

    def vectors(self) -> list[Path]:
        if not self.settings["vectors"]:
            return []
        path = self.work / "vectors.bin"
        if not path.exists():
            from recipes.languages.vectors import write_vectors  # spaCy is slow to import.

            package = (self._spacy_models / self.settings["vectors"]).resolve()
            max_words = self.settings["network"]["word.most_words"]
            code = self.language.code
            write_vectors(code, package, self._counts, self._readings, max_words, path)
        return [path]

    def sentences(self) -> list[Sentence]:
        main, *others = self._gold
        silver = (islice(read_silver(path), REFERENCE_SENTENCES) for path in self.silver())
        return in_main_conventions(main, list(chain(*others)), chain(*silver))

    def _dev(self) -> list[Sentence]:
        """Most dev sets are too small to tell the best epoch, so silver text is added."""
        path = self.language.data / "silver" / "dev.tsv.bz2"
        silver = [as_sentence(words, str(path)) for words in read_silver(path)]
        return read_treebank(self.treebank("dev"), None, None) + silver

    def network(self) -> Path:
        """The slow step: a model without a tokeniser or lemmas, and its checkpoint."""
        path = self.work / "network.hinshi"
        if path.exists():
            return path
        settings = dict(self.settings["network"])
        if not self.vectors():
            del settings["word.vector_units"], settings["word.input_dropout"]
        tagger = train(
            self.sentences(),
            dev=self._dev(),
            silver=self.silver(),
            vectors=self.vectors(),
            variants=pairs_of(self.settings["variants"]),
            settings=settings,
            raw_text=False,
            checkpoint=self.work / "network.checkpoint",
        )
        tagger.model.write(path)
        return path

    def _lemma_dictionaries(self) -> list[Path]:
        """The dictionary, with the spellings that people type for its common words."""
        path = self.work / "dictionary-typed.tsv"
        if not path.exists():
            typist = Typist(self.settings["typed"], Random(0))
            rules = self.settings["lemmas"]
            listed = read_readings(self.dictionary())
            readings = [each for each in listed if each.lemma not in rules["dictionary_mistakes"]]
            if rules["copula"]:
                readings = with_copula(readings, rules["copula"])
            gold = chain.from_iterable(self._gold)
            write_readings([*readings, *typed_readings(readings, gold, self._counts, typist)], path)
        return [path] if path.stat().st_size else []

    def tokeniser(self) -> Path:
        """The network with a tokeniser."""
        path = self.work / "tokeniser.hinshi"
        if not path.exists():
            files = zip(self.language.training_parts, self._gold, strict=True)
            spaced = [
                file for part, file in files if part not in self.settings["not_for_tokeniser"]
            ]
            with_tokeniser(
                Model.read(self.network()),
                list(chain(*spaced)),
                self._teacher_files,
                self.language.hints,
                pairs_of(self.settings["variants"]),
            ).write(path)
        return path

    def model(self) -> Path:
        """The whole model, with lemmas."""
        path = self.work / "model.hinshi"
        if path.exists():
            return path
        model = with_lemmas(
            Model.read(self.tokeniser()),
            list(chain(*self._gold)),
            self.silver(),
            self._lemma_dictionaries(),
            wordfreq.top_n_list(self.language.code, KNOWN_WORDS),
        )
        dev = evaluate(Tagger(model), self.treebank("dev")).tagsets
        model.description["dev_accuracy"] = {name: each.words.f1 for name, each in dev.items()}
        model.description["credits"] = {
            "licence": "CC BY-SA 4.0",
            "credits": f"NOTICE.md in the package hinshi-{self.language.code}",
        }
        words = [word for each in self.vectors() for word in read_vectors(each).words]
        within_size(model, self.settings["max_bytes"], words).write(path)
        return path

    def results(self) -> Results:
        path = self.work / "results.json"
        model = self.model()
        if not path.exists() or path.stat().st_mtime < model.stat().st_mtime:
            results = measure(model, self.language.treebank("test"), self.treebank("test"))
            wrong = wrong_lemmas(Model.read(model), chain(*self._gold), self._lemma_dictionaries())
            results["wrong_lemmas"] = wrong
            path.write_text(json.dumps(results))
        return json.loads(path.read_text())
