"""Who is measured, and how each gets a fresh process."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import hinshi
from benchmarks.data import Data
from hinshi.errors import HinshiError

ROOT = Path(__file__).resolve().parents[1]
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON")}
TIMED_SCRIPT = """
import sys, time
from benchmarks.taggers import peak_megabytes
wall, cpu = time.perf_counter(), time.process_time()
{}
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
import json
print(json.dumps(dict(seconds=wall, cpu_seconds=cpu, megabytes=peak_megabytes())))
"""

Measurement = dict[str, float]


def run_python(
    *arguments: object, job: object = None, kernel: str | None = None, build: Path | None = None
) -> Any:
    """The last line that a new Python process prints, read as JSON."""
    environment = os.environ | ONE_THREAD | ({"HINSHI_KERNEL": kernel} if kernel else {})
    path = [build, ROOT, os.environ.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(map(str, filter(None, path)))
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, input=json.dumps(job, default=str), capture_output=True, text=True, env=environment
    )
    if done.returncode:
        raise HinshiError(f"a measurement ended with status {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def time_script(code: str, *arguments: object, build: Path | None = None) -> Measurement:
    """Time and peak memory, in a process whose imports give the code no head start."""
    return dict(run_python("-c", TIMED_SCRIPT.format(code), *arguments, build=build))


def time_command(*arguments: object, build: Path | None = None) -> Measurement:
    code = "from hinshi.cli import main\nif status := main(sys.argv[1:]): sys.exit(status)"
    return time_script(code, *arguments, build=build)


@dataclass(frozen=True)
class Contender:
    name: str
    module: str  # In benchmarks/taggers.
    models: Mapping[str, Path | str]  # For each tag set that it has.
    package: str | None = None
    share: float = 1.0  # Of the text: a slow tagger takes only the start.
    other_conventions: bool = False
    kernel: str | None = None
    class_name: str = "Tagger"
    build: Path | None = None  # A folder that another hinshi is installed in.

    @property
    def label(self) -> str:
        return f"{self.name} †" if self.other_conventions else self.name

    def run(self, task: str, tagset: str = "xpos", **arguments: object) -> Any:
        """The result of a function of `benchmarks.worker`."""
        tagger = {"module": self.module, "class": self.class_name, "model": self.models[tagset]}
        job = {**tagger, "tagset": tagset, "task": task, "arguments": arguments}
        return run_python("-m", "benchmarks.worker", job=job, kernel=self.kernel, build=self.build)


def hinshi_contender(model: Path | None) -> Contender:
    tagsets = hinshi.load(model).tagsets
    return Contender("hinshi", "hinshi", dict.fromkeys(tagsets, model or ""), "hinshi")


def baseline_contender(build: Path) -> Contender:
    """Another build, with its own bundled model and default effort."""
    _first(build, "hinshi/__init__.py")
    code = "import json, hinshi; print(json.dumps(hinshi.load().tagsets))"
    tagsets = run_python("-c", code, build=build)
    return Contender("baseline", "hinshi", dict.fromkeys(tagsets, ""), "hinshi", build=build)


def peers(data: Data, nltk_data: Path | None, spacy_model: Path | None) -> list[Contender]:
    def trained(peer: str) -> dict[str, Path]:
        treebank = data.treebank("en_ewt", "train")
        return {tagset: data.trained(peer, treebank, tagset) for tagset in ("upos", "xpos")}

    found = [
        Contender("dictionary", "dictionary", trained("dictionary")),
        Contender("rustling HMM", "rustling", trained("rustling"), "rustling"),
        Contender("python-crfsuite", "crfsuite", trained("crfsuite"), "pycrfsuite", share=0.1),
    ]
    if nltk_data:
        models = {"xpos": _first(nltk_data, "taggers/averaged_perceptron_tagger_eng")}
        found.append(Contender("NLTK", "nltk", models, "nltk", 0.05, True))
        found.append(Contender("fastnltk", "fastnltk", models, "fastnltk", 0.1, True))
    if spacy_model:
        model = _first(spacy_model, "config.cfg", "*/config.cfg").parent
        models = dict.fromkeys(("upos", "xpos"), model)
        found.append(Contender("spaCy sm", "spacy", models, "spacy", 0.02, True))
    return found


def _first(folder: Path, *patterns: str) -> Path:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern)):
            return path
    raise HinshiError(f"{folder} holds no {patterns[0]}")
