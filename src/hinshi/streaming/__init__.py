"""Files of any format into records, through the tagger, and out again.

`inputs` lists the files, and `sources` opens each as blocks of text or words, or as records, which
have fields besides. `conversion` and `parquet_output` tag and write them; `sentences` gives tokens.
"""
