"""Opening, decoding and replacing files, and reading tables."""
