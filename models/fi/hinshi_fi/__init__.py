"""The Finnish model for hinshi: `hinshi.load("fi")`."""
