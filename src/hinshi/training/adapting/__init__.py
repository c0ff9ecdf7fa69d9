"""Training a model further on new sentences, without making it forget the rest."""
