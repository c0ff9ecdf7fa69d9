"""The Portuguese model for hinshi: `hinshi.load("pt")`."""
