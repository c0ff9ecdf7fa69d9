"""Describe a model, name the kernels that this CPU can run, and list the installed models."""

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

LABEL_WIDTH = 10
STAGE_NAMES = ("window", "context", "sentence")

ModelInfo = dict[str, Any]  # This is what --json prints.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?", help=MODEL_HELP)
    parser.add_argument(
        "--json", action="store_true", help="print JSON, which includes every training setting"
    )


def run(arguments: argparse.Namespace) -> None:
    info = _collect_info(arguments.model)
    if arguments.json:
        print(json.dumps(info, indent=2))
        return
    try:
        rows = _summary_rows(info)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ModelError(f"{info['path']}: the model's description is damaged") from None
    for label, value in rows:
        print(f"{label:<{LABEL_WIDTH}} {value}")


def _collect_info(model: str | None) -> ModelInfo:
    tagger = load(model)
    path = Path(registry.find(model).path)
    return tagger.model.description | {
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


def _summary_rows(info: ModelInfo) -> list[tuple[str, str]]:
    """Return a label and a value for each line of the summary."""
    rows = [("model", f"{info['path']} ({info['bytes'] / 1e6:.1f} MB, format {info['format']})")]
    for tagset, tags in info["tags"].items():
        # There are too many bundles of features to list, so only the features' names are shown.
        shown = _feature_names(tags) if tagset == "feats" else tags
        rows.append((tagset.upper(), f"{len(tags)} tags: {' '.join(shown)}"))
    rows += [
        ("raw text", "yes" if info["raw_text"] else "no: it needs tokens"),
        ("lemmas", "yes" if info["lemmas"] else "no"),
        ("network", _describe_network(info["settings"]["stages"])),
        ("blocks", ", ".join(info["blocks"]) or "none"),
        ("trained", _describe_training(info)),
        ("dev set", _describe_accuracy(info)),
    ]
    rows += [(str(name), str(text)) for name, text in info["credits"].items()]
    rows.append(("kernel", f"{info['kernel']} (this CPU runs: {', '.join(info['kernels'])})"))
    rows.append(("installed", _list_models(info["installed"])))
    available = [name for name in registry.READY_MADE if name not in info["installed"]]
    if available:
        rows.append(("available", f"{_list_models(available)}; {registry.how_to_install('NAME')}"))
    return rows


def _feature_names(bundles: list[str]) -> list[str]:
    names = set()
    for bundle in bundles:
        for feature in bundle.split("|"):
            name, _, _ = feature.partition("=")  # In CoNLL-X, a feature may have no value.
            names.add(name)
    return sorted(names - {"_"})


def _describe_network(stages: dict[str, Any]) -> str:
    descriptions = []
    for name in STAGE_NAMES:
        stage = stages[name]
        if not stage:
            continue
        if "layers" in stage:
            layers = ("{pooling} {units} x {group}".format_map(layer) for layer in stage["layers"])
            descriptions.append(f"{name}: {', '.join(layers)}")
        else:
            descriptions.append(f"{name}: {len(stage['hidden_units'])} blocks of {stage['units']}")
    return "; ".join(descriptions)


def _describe_training(info: ModelInfo) -> str:
    start = "adapted from another model" if info.get("adapted") else f"preset {info['preset']}"
    description = f"{start}, on {info['gold_words']:,} gold words"
    if info["silver_words"]:
        description += f" and {info['silver_words']:,} silver words"
    return description


def _describe_accuracy(info: ModelInfo) -> str:
    accuracy = info["dev_accuracy"]
    scores = [f"{name.upper()} {accuracy[name]:.2f}" for name in info["tags"] if name in accuracy]
    return f"{', '.join(scores)} (before rounding to int8)"


def _list_models(names: list[str]) -> str:
    """Join the names of models, each with its language if it is a ready-made one."""
    languages = registry.READY_MADE
    return ", ".join(f"{name} ({languages[name]})" if name in languages else name for name in names)
