"""The Japanese model for hinshi: `hinshi.load("ja")`."""
