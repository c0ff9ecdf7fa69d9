"""A part-of-speech tagger with neural accuracy at close to dictionary speed."""
