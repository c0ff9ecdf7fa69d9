"""The sections of the benchmarks. Each module has a function `measure(run)` that yields tables.

To add a section, write its module, name it in `options.py`, and give its tables markers in
docs/benchmarks.md. A job's own speed belongs in one table only. Another table that needs that job
as its reference gives ratios to it.
"""
