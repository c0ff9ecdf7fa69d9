"""The float network in PyTorch, with its losses and optimizers."""
