"""Benchmarks of hinshi and its peers. See docs/benchmarks.md for the results and the method.

`__main__` runs the modules of `sections/`, each of which yields tables. A section measures
`contenders` by running `tasks` in new processes (`timing`). A task reaches a tagger's library
through its wrapper in `taggers/`.
"""
