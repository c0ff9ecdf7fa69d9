"""Converting a trained network to the integers of a model file, and back for adapting."""
