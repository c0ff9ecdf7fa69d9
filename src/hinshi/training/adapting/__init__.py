"""Going on with a model's training, on a user's sentences, without forgetting the rest."""
