"""The job of the section `speed`, with each kernel that this CPU can run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.run import Run
from benchmarks.table import ResultRow, ResultTable
from hinshi import _native

PORTABLE_FRACTION = 0.1  # The portable kernel is slow, so it gets only the start of the text.


def measure(run: Run) -> Iterator[ResultTable]:
    kernels = _native.kernel_names()
    default_kernel = kernels[0]
    rows: dict[str, ResultRow] = {kernel: {"kernel": kernel} for kernel in kernels}
    for effort in ("accurate", "fast"):
        tagger = run.hinshi.with_options(tagset="xpos", effort=effort)
        variants = []
        for kernel in kernels:
            fraction = PORTABLE_FRACTION if kernel == "portable" else 1.0
            variants.append(replace(tagger, name=kernel, kernel=kernel, fraction=fraction))
        results = run.time_batches(variants)
        for kernel, result in results.items():
            ratio = result.rate / results[default_kernel].rate
            rows[kernel][f"{effort}, × {default_kernel}"] = ratio
    yield ResultTable("kernels", "Speed of each kernel", list(rows.values()))
