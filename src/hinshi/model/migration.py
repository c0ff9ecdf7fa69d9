"""Converting a model of format 1 to the current format. Format 2 needs no conversion."""

from __future__ import annotations

import re
import struct
from typing import Any

from hinshi.model.file import TensorEntry

PAIR_BYTES = 4  # A pair of tags is two 16-bit indices: of the UPOS and of the XPOS.
FLOAT_BYTES = 4
STRING_END = b"\xff"  # It follows each string in a tensor of strings.

# Maps the start of a tensor's name in format 1 to its current one. The first match is used.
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
# The same for the rest of the name, in the window and context stages.
LAYER_NAMES = {
    r"layers$": "layers.shapes",
    r"(\d+)\.(?=gain|offset)": r"layers.\1.units.",
    r"(\d+)": r"layers.\1.dense",
}
# Maps each setting of format 1 that has moved to its current name.
SETTING_NAMES = {
    "blocks": "word.blocks",
    "smoothing": "word.smoothing",
    "most_words": "word.most_words",
    "learned": "word.learned",
    "least_count": "word.least_count",
    "vector_units": "word.vector_units",
    "mix_units": "word.mix_units",
    "direct_words": "word.direct_words",
    "input_dropout": "word.input_dropout",
    "row_dropout": "word.row_dropout",
    "word_dropout": "word.word_dropout",
    "rate": "optimiser.rate",
    "sparse_rate": "optimiser.sparse_rate",
    "beta": "optimiser.beta",
    "l1": "optimiser.l1",
    "l2": "optimiser.l2",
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


def tensors_from_format_1(entries: dict[str, TensorEntry]) -> dict[str, TensorEntry]:
    """Return the tensors in their current layout. A missing tensor raises `KeyError`."""
    remaining = dict(entries)
    converted = _convert_tags(remaining) + _convert_stages(remaining)
    for entry in remaining.values():
        converted.append(entry._replace(name=_current_name(entry.name)))
    return {entry.name: entry for entry in converted}


def settings_from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    """Return format 1's flat settings in their current, nested groups."""
    grouped: dict[str, Any] = {"stages": {"sentence": None}}
    for name, value in settings.items():
        *group_names, key = SETTING_NAMES.get(name, name).split(".")
        group = grouped
        for group_name in group_names:
            group = group.setdefault(group_name, {})
        group[key] = value
    if not settings.get("second_layers"):
        grouped["stages"]["context"] = None
    return grouped


def _convert_tags(entries: dict[str, TensorEntry]) -> list[TensorEntry]:
    """Turn each pair of tags into an analysis without features, and remove the old tensor."""
    pairs = _pop_data(entries, "tags.pairs")
    pair_count = len(pairs) // PAIR_BYTES
    upos_count = bytes(entries["tags.upos"].data).count(STRING_END)
    xpos_count = bytes(entries["tags.xpos"].data).count(STRING_END)
    no_features = struct.pack("<H", 0)  # The index of "_", the only string in `tags.feats`.
    analyses = b"".join(
        pairs[start : start + PAIR_BYTES] + no_features
        for start in range(0, len(pairs), PAIR_BYTES)
    )
    # Only a damaged file has too many pairs for 16 bits, and the engine rejects it.
    pair_indices = b"".join(struct.pack("<H", index & 0xFFFF) for index in range(pair_count))
    return [
        TensorEntry("tags.feats", "U8", [2], b"_" + STRING_END),
        TensorEntry("tags.analyses", "U16", [pair_count, 3], analyses),
        TensorEntry("pairs.sizes", "I32", [2], struct.pack("<2i", upos_count, xpos_count)),
        TensorEntry("pairs.classes", "U16", [pair_count, 2], pairs),
        TensorEntry("pairs.of_analyses", "U16", [pair_count], pair_indices),
    ]


def _convert_stages(entries: dict[str, TensorEntry]) -> list[TensorEntry]:
    """Gather the stages' separate numbers into tensors, and remove the old ones."""
    converted = []
    stage_count = 2
    margins = _pop_data(entries, "first.margin")
    if "second.layers" in entries:  # The model has a context stage.
        stage_count += 1
        margins += _pop_data(entries, "second.margin")
        shape = _pop_data(entries, "second.hidden_radius")
        shape += _pop_data(entries, "second.values_radius")
        shape += struct.pack("<i", 1)
        converted.append(TensorEntry("context.neighbours.shape", "I32", [3], shape))
    temperatures = _pop_data(entries, "scores.temperatures")[: FLOAT_BYTES * stage_count]
    converted.append(TensorEntry("cascades.fast.margins", "F32", [stage_count - 1], margins))
    converted.append(TensorEntry("cascades.fast.temperatures", "F32", [stage_count], temperatures))
    return converted


def _pop_data(entries: dict[str, TensorEntry], name: str) -> bytes:
    return bytes(entries.pop(name).data)


def _current_name(old_name: str) -> str:
    name = _replace_prefix(old_name, TENSOR_NAMES)
    stage, _, rest = name.partition(".")
    if stage in ("window", "context"):
        return f"{stage}.{_replace_prefix(rest, LAYER_NAMES)}"
    return name


def _replace_prefix(name: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        if match := re.match(old, name):
            return match.expand(new) + name[match.end() :]
    return name
