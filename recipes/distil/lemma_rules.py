"""Lemmas as labels that a head can choose among: "lower 3 y" turns "Flies" into "fly"."""

from __future__ import annotations

from itertools import takewhile
from operator import eq

CASES = {"lower": str.lower, "title": str.capitalize, "upper": str.upper, "same": str}
NO_RULE = "same 999 "  # Stands for the rules that are too rare to learn. It fits no word.


def apply_rule(rule: str, form: str) -> str | None:
    """None if the form is too short for the rule."""
    case, cut, ending = rule.split(" ", 2)
    kept = len(form) - int(cut)
    return CASES[case](form[:kept]) + ending if kept >= 0 else None


def rule_for(form: str, lemma: str) -> str | None:
    shared = sum(takewhile(bool, map(eq, form.lower(), lemma.lower())))
    rules = (f"{case} {len(form) - shared} {lemma[shared:]}" for case in CASES)
    return next((rule for rule in rules if apply_rule(rule, form) == lemma), None)
