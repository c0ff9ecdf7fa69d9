"""The Ukrainian model for hinshi: `hinshi.load("uk")`."""
