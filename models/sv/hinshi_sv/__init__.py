"""The Swedish model for hinshi: `hinshi.load("sv")`."""
