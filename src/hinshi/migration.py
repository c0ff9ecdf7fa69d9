"""The tensors of older model formats, as those of today's."""

from __future__ import annotations

Entry = tuple[str, str, list[int], bytes]


def from_format_1(entries: dict[str, Entry]) -> dict[str, Entry]:
    """Each pair of tags becomes an analysis without features."""
    if "tags.pairs" in entries:
        _, kind, shape, pairs = entries.pop("tags.pairs")
        rows = b"".join(pairs[at : at + 4] + bytes(2) for at in range(0, len(pairs), 4))
        entries["tags.analyses"] = "tags.analyses", kind, [*shape[:1], 3], rows
    return entries | {"tags.feats": ("tags.feats", "U8", [2], b"_\xff")}
