"""The Dutch model for hinshi: `hinshi.load("nl")`."""
