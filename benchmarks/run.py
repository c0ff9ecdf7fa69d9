"""What a section gets to work with: the options, the data and the contenders."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import cycle
from pathlib import Path

from benchmarks import contenders, tasks
from benchmarks.contenders import Contender
from benchmarks.data import DataFolder, EnglishText, write_lines
from benchmarks.timing import ROOT, Measurement, Name, median_measurements
from hinshi.model import registry

# Roughly, in English. It only converts --tokens into the size of a raw text.
CHARACTERS_PER_TOKEN = 5


class Run:
    """The context of one section. `scratch` is a folder that is deleted afterwards."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.tokens: int = options.tokens
        self.data = DataFolder(options.data, options.work)
        self.hinshi, self.hinshi_fast = contenders.hinshi_efforts(options.model)

    # Contenders

    @cached_property
    def builds(self) -> list[Contender]:
        """hinshi at each effort, and the baseline if there is one."""
        builds = [self.hinshi, self.hinshi_fast]
        if self.options.baseline:
            builds.append(contenders.hinshi_baseline(self.options.baseline))
        return builds

    @cached_property
    def nltk_peers(self) -> list[Contender]:
        if not self.options.nltk_data:
            print("NLTK and fastnltk are left out: --nltk-data is not given", file=sys.stderr)
            return []
        return contenders.nltk_peers(self.options.nltk_data)

    @cached_property
    def _spacy_by_language(self) -> dict[str, Contender]:
        return contenders.spacy_peers(self.options.spacy_model)

    def spacy_peer(self, job: str, language: str = "en") -> Contender | None:
        """Return spaCy with the components for a job (see its wrapper), if it has a pipeline."""
        if language not in self._spacy_by_language:
            print(f"spaCy is left out: --spacy-model has nothing for {language}", file=sys.stderr)
            return None
        return self._spacy_by_language[language].with_options(job=job)

    def word_taggers(self, tagset: str) -> list[Contender]:
        """Return every English contender that can tag lists of words with a tag set."""
        taggers = []
        for build in self.builds:
            if tagset in build.call(tasks.list_tagsets):
                taggers.append(build.with_options(tagset=tagset))
        if tagset == "feats":
            return taggers
        treebank = self.data.treebank("en_ewt", "train")
        for wrapper in ("dictionary", "rustling", "crfsuite"):
            taggers.append(contenders.trained_peer(self.data, wrapper, treebank, tagset))
        if tagset == "xpos":
            taggers += self.nltk_peers
        if spacy := self.spacy_peer(tagset):
            taggers.append(spacy)
        return taggers

    @cached_property
    def language_models(self) -> dict[str, str]:
        """The model of each language that --languages chooses, by the language's code.

        Unless a file is given, it is the checkout's model, or else the installed one.
        """
        all_codes = [code for code in registry.READY_MADE if code != registry.BUNDLED_NAME]
        models = {}
        for choice in self.options.languages or all_codes:
            code, _, file = choice.partition("=")
            in_checkout = ROOT / "models" / code / f"hinshi_{code}" / registry.MODEL_FILE
            if file:
                models[code] = file
            elif in_checkout.is_file():
                models[code] = str(in_checkout)
            else:
                models[code] = code
        return models

    # Inputs

    @cached_property
    def english(self) -> EnglishText:
        return self.data.english_text()

    def paragraphs(self, scale: float = 1.0) -> list[str]:
        """Return about `scale` times --tokens of English. The text repeats if it is too short."""
        size = scale * self.tokens * CHARACTERS_PER_TOKEN
        paragraphs = []
        characters = 0
        for paragraph in cycle(tasks.read_texts(str(self.english.paragraphs))):
            paragraphs.append(paragraph)
            characters += len(paragraph) + 1
            if characters >= size:
                break
        return paragraphs

    def text_file(self, scale: float = 1.0) -> Path:
        """Return a file that holds `paragraphs(scale)`, one on each line."""
        path = self.scratch / f"english-{scale}.txt"
        if not path.exists():
            write_lines(path, self.paragraphs(scale))
        return path

    # Timing

    def medians(self, jobs: Mapping[Name, Callable[[], Measurement]]) -> dict[Name, Measurement]:
        """Run the jobs in turn for --rounds rounds, and return each job's median."""
        return median_measurements(jobs, self.options.rounds)

    def time_batches(self, taggers: Sequence[Contender]) -> dict[str, Measurement]:
        """Time each tagger on lists of English words, in one call."""
        jobs = {}
        for tagger in taggers:
            tokens = self.tokens * tagger.fraction
            jobs[tagger.name] = partial(
                tagger.time, tasks.time_batch, path=self.english.sentences, tokens=tokens
            )
        return self.medians(jobs)
