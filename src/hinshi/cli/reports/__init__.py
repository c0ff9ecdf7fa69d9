"""The reports of `hinshi search`. Each is a `TokenReport`, which turns tokens into text."""
