"""The Italian model for hinshi: `hinshi.load("it")`."""
