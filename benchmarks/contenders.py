"""The taggers that are measured: builds of hinshi, and their peers."""

from __future__ import annotations

import importlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import tasks
from benchmarks.child import Stopwatch
from benchmarks.data import DataFolder
from benchmarks.timing import Measurement, call_in_new_process, time_in_new_process
from hinshi.errors import InputError
from hinshi.formats import read_tagged

# A line of CoNLL-U that holds a word, as opposed to a comment or a multiword token.
WORD_LINE = re.compile(rb"^\d+\t", re.MULTILINE)
# The file beside a trained model that holds the CPU time of its training.
TRAINING_TIME_FILE = "seconds"
# This mark follows the name of a contender whose model follows other conventions than EWT's.
OTHER_CONVENTIONS_MARK = " †"


@dataclass(frozen=True)
class Contender:
    name: str
    wrapper: str  # a module of benchmarks.taggers
    options: Mapping[str, Any] = field(default_factory=dict)  # the arguments of its Tagger
    package: str | None = None  # the library's import name, to find its size on disk
    fraction: float = 1.0  # A slow tagger is timed on this fraction of the text.
    has_other_conventions: bool = False
    kernel: str | None = None
    build: Path | None = None  # a folder that holds another build of hinshi

    @property
    def label(self) -> str:
        """The name for tables of accuracy."""
        return self.name + OTHER_CONVENTIONS_MARK if self.has_other_conventions else self.name

    def with_options(self, **options: object) -> Contender:
        return replace(self, options={**self.options, **options})

    def call(self, task: Callable[..., Any], **arguments: object) -> Any:
        """Run a function of `tasks` with this tagger in a new process, and return its result."""
        wrapper = {"module": self.wrapper, "options": self.options}
        return call_in_new_process(
            task, kernel=self.kernel, build=self.build, wrapper=wrapper, **arguments
        )

    def time(self, task: Callable[..., Any], **arguments: object) -> Measurement:
        """Like `call`, for a task that returns a measurement."""
        return Measurement(**self.call(task, **arguments))

    def time_command(self, *arguments: object, threads: int | None = 1) -> Measurement:
        """Time the `hinshi` command, with the model and effort of this build of hinshi."""
        options = {
            "--model": self.options.get("model"),
            "--effort": self.options.get("effort"),
            "--threads": threads,
        }
        command = [str(argument) for argument in arguments]
        for option, value in options.items():
            if value is not None:
                command += [option, str(value)]
        return time_in_new_process(tasks.time_command, build=self.build, arguments=command)

    def time_tagging_to_conllu(self, text: Path, threads: int = 1) -> Measurement:
        """Time `hinshi tag` from a text file to a CoNLL-U file, and count the words."""
        output = text.with_suffix(".conllu")
        result = self.time_command("tag", text, "-o", output, threads=threads)
        words = len(WORD_LINE.findall(output.read_bytes()))
        output.unlink()
        return replace(result, count=words)


def hinshi_efforts(model: Path | str | None) -> list[Contender]:
    """Return this build of hinshi at its default effort, and at the fast one."""
    return [
        Contender("hinshi", "hinshi", {"model": model}, package="hinshi"),
        Contender("hinshi, fast", "hinshi", {"model": model, "effort": "fast"}, package="hinshi"),
    ]


def hinshi_baseline(build: Path) -> Contender:
    """Return another build of hinshi, with its own bundled model and default effort."""
    if not (build / "hinshi" / "__init__.py").is_file():
        raise InputError(build, None, "this folder has no package hinshi")
    return Contender("baseline", "hinshi", package="hinshi", build=build)


def nltk_peers(nltk_data: Path) -> list[Contender]:
    """Return NLTK and fastnltk, which both run NLTK's model."""
    model = nltk_data.resolve() / "taggers" / "averaged_perceptron_tagger_eng"
    if not model.is_dir():
        raise InputError(model, None, "NLTK's model is missing")
    nltk = Contender(
        "NLTK", "nltk", {"model": model}, package="nltk", fraction=0.05, has_other_conventions=True
    )
    fastnltk = replace(nltk, name="fastnltk", wrapper="fastnltk", package="fastnltk", fraction=0.1)
    return [nltk, fastnltk]


def spacy_peers(folders: Iterable[Path]) -> dict[str, Contender]:
    """Return spaCy for each language that has a pipeline in the folders, at any depth.

    If a language has several pipelines, the first is used.
    """
    peers: dict[str, Contender] = {}
    for folder in folders:
        pipelines = [config.parent for config in sorted(folder.rglob("config.cfg"))]
        if not pipelines:
            raise InputError(folder, None, "this folder has no spaCy pipeline")
        for pipeline in pipelines:
            meta = json.loads((pipeline / "meta.json").read_text("utf-8"))
            size = meta["name"].split("_")[-1]  # "core_news_sm" gives "sm".
            peer = Contender(
                f"spaCy {size}",
                "spacy",
                {"model": pipeline},
                package="spacy",
                fraction=0.02,
                has_other_conventions=True,
            )
            peers.setdefault(meta["lang"], peer)
    return peers


class Trainable(NamedTuple):
    """A peer that the benchmarks train themselves."""

    name: str
    package: str | None
    fraction: float


TRAINABLE_PEERS = {
    "dictionary": Trainable("dictionary", package=None, fraction=1.0),
    "rustling": Trainable("rustling HMM", package="rustling", fraction=1.0),
    "crfsuite": Trainable("python-crfsuite", package="pycrfsuite", fraction=0.1),
    "udpipe": Trainable("UDPipe 1", package="ufal", fraction=1.0),
}


def trained_peer(data: DataFolder, wrapper: str, treebank: Path, tagset: str) -> Contender:
    """Return a peer with a model of the treebank, which is trained if the cache lacks it."""

    def train(folder: Path) -> None:
        result = time_in_new_process(
            time_peer_training, wrapper=wrapper, treebank=treebank, tagset=tagset, folder=folder
        )
        (folder / TRAINING_TIME_FILE).write_text(str(result.cpu_seconds))

    model = data.cached(f"{wrapper}-{treebank.stem}-{tagset}", [treebank], train)
    peer = TRAINABLE_PEERS[wrapper]
    options = {"model": model, "tagset": tagset}
    return Contender(peer.name, wrapper, options, package=peer.package, fraction=peer.fraction)


def time_peer_training(wrapper: str, treebank: str, tagset: str, folder: str) -> dict[str, float]:
    """Train a peer, and save its model in the folder. This runs in a new process."""
    module = importlib.import_module(f"benchmarks.taggers.{wrapper}")
    sentences = list(read_tagged(treebank))
    with Stopwatch() as stopwatch:
        module.train(sentences, tagset, Path(folder))
    return stopwatch.report()
