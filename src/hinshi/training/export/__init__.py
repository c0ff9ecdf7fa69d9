"""A trained network as the integers of a model file, and the way back for adapting."""
