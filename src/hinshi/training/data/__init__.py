"""Reading and checking treebanks, silver text, dictionaries and vectors, and batching sentences."""
