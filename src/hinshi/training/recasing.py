"""Sentences in the wrong case, as people type queries, shout and write headlines."""

from __future__ import annotations

import numpy as np


def lower(forms: list[str]) -> list[str]:
    return [form.lower() for form in forms]


def upper(forms: list[str]) -> list[str]:
    return [form.upper() for form in forms]


def capitalised(forms: list[str]) -> list[str]:
    return [form[:1].upper() + form[1:] for form in forms]


def headline(forms: list[str]) -> list[str]:
    return [form[:1].upper() + form[1:] if len(form) > 3 else form for form in forms]


# Each as often as it is listed.
CASINGS = (lower, lower, lower, upper, upper, upper, capitalised, headline)


def recase(
    sentences: list[list[str]], share: float, random: np.random.Generator
) -> list[list[str]]:
    return [
        CASINGS[int(draw / share * len(CASINGS))](forms) if draw < share else forms
        for forms, draw in zip(sentences, random.random(len(sentences)).tolist(), strict=True)
    ]
