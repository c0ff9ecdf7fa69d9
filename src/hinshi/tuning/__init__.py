"""A Bayesian search for training settings, on Optuna (extra `tune`)."""

from hinshi.tuning.search import tune

__all__ = ["tune"]
