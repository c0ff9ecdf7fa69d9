"""The French model for hinshi: `hinshi.load("fr")`."""
