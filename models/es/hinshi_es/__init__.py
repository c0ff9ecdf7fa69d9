"""The Spanish model for hinshi: `hinshi.load("es")`."""
