"""Treebanks, silver text and vectors, read and checked, and their grouping into batches."""
