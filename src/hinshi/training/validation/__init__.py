"""Tagging the dev set with the float network, and scoring the result."""
