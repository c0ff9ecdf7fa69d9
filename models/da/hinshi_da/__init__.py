"""The Danish model for hinshi: `hinshi.load("da")`."""
