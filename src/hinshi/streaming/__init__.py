"""Tagging files of any format, as a stream.

`inputs` lists the files. `readers` opens each one as a `Source`, whose parts can be tagged in any
order. `writers` tags the parts and writes the results, and `run` connects the two.
"""
