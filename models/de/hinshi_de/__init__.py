"""The German model for hinshi: `hinshi.load("de")`."""
