"""The float network, its losses and its optimisers: tensors in, tensors out."""
