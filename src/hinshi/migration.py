"""A model of an older format, as one of today's."""

from __future__ import annotations

import re
import struct
from typing import Any

# A tensor's name, type, shape and bytes.
Entry = tuple[str, str, list[int], bytes | memoryview]

# The start of a tensor's name in format 1, and today's. The first that fits is taken.
TENSOR_NAMES = {
    r"word\.mix\.(?=gain|offset)": "embedding.mix.units.",
    r"word\.mix": "embedding.mix.dense",
    r"word\.values": "embedding.output",
    r"word\.linear": "word.rows.dense",
    r"word\.window": "window.rows.dense",
    r"word\.direct": "window.rows.direct",
    r"word\.": "embedding.",
    r"linear\.": "word.",
    r"scores\.bias": "word.bias",
    r"(sparse|ambiguity)\.": r"word.\1.",
    r"support\.keys\.(?=gain|offset)": "word.gate.key_units.",
    r"support\.": "word.gate.",
    r"first\.": "window.",
    r"second\.": "context.",
}
LAYER_NAMES = {
    r"layers$": "layers.shapes",
    r"(\d+)\.(?=gain|offset)": r"layers.\1.units.",
    r"(\d+)": r"layers.\1.dense",
}
# Where format 1's settings are today, but for those that have not moved.
SETTING_NAMES = {
    **{
        name: f"word.{name}"
        for name in (
            *("blocks", "smoothing", "most_words", "learned", "least_count", "vector_units"),
            *("mix_units", "direct_words", "input_dropout", "row_dropout", "word_dropout"),
        )
    },
    **{name: f"optimiser.{name}" for name in ("rate", "sparse_rate", "beta", "l1", "l2")},
    "optimiser": "optimiser.name",
    "word_values": "word.lexical_units",
    "rare_values": "word.rare_units",
    "spelling_values": "word.spelling_units",
    "templates": "stages.word.templates",
    "feature_dropout": "stages.word.feature_dropout",
    "linear_radius": "stages.word.radius",
    "support": "stages.word.exit_gate",
    "first_margin": "stages.window.margin",
    "window_radius": "stages.window.radius",
    "layers": "stages.window.layers",
    "second_margin": "stages.context.margin",
    "values_radius": "stages.context.radius",
    "hidden_radius": "stages.context.hidden_radius",
    "second_layers": "stages.context.layers",
}


def tensors_from_format_1(entries: dict[str, Entry]) -> dict[str, Entry]:
    """Raises KeyError if one is missing."""

    def take(*names: str) -> bytes:
        return b"".join(entries.pop(name)[3] for name in names)

    has_context = "second.layers" in entries
    pairs, stages = take("tags.pairs"), 2 + has_context
    count = len(pairs) // 4
    sizes = [bytes(entries[name][3]).count(b"\xff") for name in ("tags.upos", "tags.xpos")]
    # Each pair of tags becomes an analysis without features.
    analyses = b"".join(pairs[at : at + 4] + bytes(2) for at in range(0, len(pairs), 4))
    numbers = b"".join((number % 65536).to_bytes(2, "little") for number in range(count))
    new: list[Entry] = [
        ("tags.feats", "U8", [2], b"_\xff"),
        ("tags.analyses", "U16", [count, 3], analyses),
        ("pairs.sizes", "I32", [2], struct.pack("<2i", *sizes)),
        ("pairs.classes", "U16", [count, 2], pairs),
        ("pairs.of_analyses", "U16", [count], numbers),
        (
            "cascades.fast.margins",
            "F32",
            [stages - 1],
            take("first.margin", *["second.margin"] * has_context),
        ),
        ("cascades.fast.temperatures", "F32", [stages], take("scores.temperatures")[: 4 * stages]),
    ]
    if has_context:
        shape = take("second.hidden_radius", "second.values_radius") + struct.pack("<i", 1)
        new.append(("context.neighbours.shape", "I32", [3], shape))
    for name, kind, sides, data in entries.values():
        name = _renamed(name, TENSOR_NAMES)
        stage, _, rest = name.partition(".")
        if stage in ("window", "context"):
            name = f"{stage}.{_renamed(rest, LAYER_NAMES)}"
        new.append((name, kind, sides, data))
    return {entry[0]: entry for entry in new}


def settings_from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    grouped: dict[str, Any] = {"stages": {"sentence": None}}
    for name, value in settings.items():
        *path, last = SETTING_NAMES.get(name, name).split(".")
        group = grouped
        for step in path:
            group = group.setdefault(step, {})
        group[last] = value
    if not settings.get("second_layers"):
        grouped["stages"]["context"] = None
    return grouped


def _renamed(name: str, names: dict[str, str]) -> str:
    for old, new in names.items():
        if found := re.match(old, name):
            return found.expand(new) + name[found.end() :]
    return name
