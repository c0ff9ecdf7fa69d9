"""Describe a model, name the kernels that this CPU tags with, and list the installed models."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from hinshi import _native
from hinshi.cli.options import MODEL_HELP
from hinshi.errors import ModelError
from hinshi.model import registry
from hinshi.tagger import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", help=MODEL_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON, with every setting")


def run(arguments: argparse.Namespace) -> None:
    tagger, path = load(arguments.model), Path(registry.find(arguments.model).path)
    facts = tagger.model.description | {
        "name": tagger.name,
        "path": str(path),
        "bytes": path.stat().st_size,
        "format": tagger.model.format,
        "tags": {tagset: tagger.tags(tagset) for tagset in tagger.tagsets},
        "raw_text": tagger.pipeline.can_segment,
        "lemmas": tagger.pipeline.has_lemmas,
        "kernel": tagger.engine.kernel,
        "kernels": _native.kernel_names(),
        "installed": registry.installed(),
    }
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return
    try:
        rows = _rows(facts)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ModelError(f"{path}: the model's description is damaged") from None
    for name, value in rows:
        print(f"{name:<10} {value}")


def _rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    settings = facts["settings"]
    silver = f" and {facts['silver_words']:,} silver words" if facts["silver_words"] else ""
    dev = facts["dev_accuracy"]
    accuracy = [f"{name.upper()} {dev[name]:.2f}" for name in facts["tags"] if name in dev]
    start = "adapted from another model" if facts.get("adapted") else f"preset {facts['preset']}"
    stages = [_stage(name, settings["stages"][name]) for name in ("window", "context", "sentence")]
    absent = [code for code in registry.READY_MADE if code not in facts["installed"]]
    how = registry.how_to_install("NAME")
    return [
        ("model", f"{facts['path']} ({facts['bytes'] / 1e6:.1f} MB, format {facts['format']})"),
        *(
            (
                name.upper(),
                f"{len(tags)} tags: {' '.join(_features(tags) if name == 'feats' else tags)}",
            )
            for name, tags in facts["tags"].items()
        ),
        ("raw text", "yes" if facts["raw_text"] else "no: it needs tokens"),
        ("lemmas", "yes" if facts["lemmas"] else "no"),
        ("network", "; ".join(filter(None, stages))),
        ("blocks", ", ".join(facts["blocks"]) or "none"),
        ("trained", f"{start}, on {facts['gold_words']:,} gold words{silver}"),
        ("dev set", f"{', '.join(accuracy)} (before rounding to int8)"),
        *((str(name), str(text)) for name, text in facts["credits"].items()),
        ("kernel", f"{facts['kernel']} (this CPU runs: {', '.join(facts['kernels'])})"),
        ("installed", _with_languages(facts["installed"])),
        *([("available", f"{_with_languages(absent)}; {how}")] if absent else []),
    ]


def _with_languages(names: list[str]) -> str:
    languages = registry.READY_MADE
    return ", ".join(f"{name} ({languages[name]})" if name in languages else name for name in names)


def _features(bundles: list[str]) -> list[str]:
    return sorted(
        {feature.partition("=")[0] for each in bundles for feature in each.split("|")} - {"_"}
    )


def _stage(name: str, stage: dict[str, Any] | None) -> str:
    if stage and "layers" in stage:
        return f"{name}: " + ", ".join(
            "{pooling} {units} x {group}".format_map(each) for each in stage["layers"]
        )
    return f"{name}: {len(stage['hidden_units'])} blocks of {stage['units']}" if stage else ""
