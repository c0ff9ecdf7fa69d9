"""The Czech model for hinshi: `hinshi.load("cs")`."""
