"""The Chinese model for hinshi: `hinshi.load("zh")`."""
