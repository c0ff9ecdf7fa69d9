"""Files of any format, through the tagger, and out again.

`inputs` lists the files. `readers` opens each as a `Source`, which comes in parts that can be
tagged in any order. A `Writer` of `writers` tags and writes them, and `run` joins the two.
"""
