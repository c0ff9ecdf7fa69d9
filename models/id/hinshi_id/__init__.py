"""The Indonesian model for hinshi: `hinshi.load("id")`."""
