"""The Russian model for hinshi: `hinshi.load("ru")`."""
