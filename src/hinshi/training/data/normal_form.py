"""The tensor that makes a model look words up in their normal form."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from hinshi.errors import HinshiError
from hinshi.training.arrays import Arrays


def normal_form_arrays(variants: Mapping[str, str] | None = None) -> Arrays:
    """Return that tensor. `variants` maps characters to those read instead: {"語": "语"}."""
    rows = []
    for variant, usual in sorted((variants or {}).items()):
        if len(variant) != 1 or len(usual) != 1 or variant.isascii():
            raise HinshiError(
                "variants must map one character outside ASCII to one other character, "
                f"not {variant!r} to {usual!r}"
            )
        rows.append((ord(variant), ord(usual)))
    return {"normal_form.variants": np.array(rows, np.uint32).reshape(-1, 2)}
