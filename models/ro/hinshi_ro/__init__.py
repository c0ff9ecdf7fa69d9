"""The Romanian model for hinshi: `hinshi.load("ro")`."""
