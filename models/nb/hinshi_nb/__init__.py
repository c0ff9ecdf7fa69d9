"""The Norwegian Bokmål model for hinshi: `hinshi.load("nb")`."""
