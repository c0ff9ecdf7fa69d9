"""A language's settings, and the paths of its files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

SETTINGS_FOLDER = Path(__file__).parent / "settings"
HINTS_FOLDER = Path(__file__).parents[1] / "hints"


def all_codes() -> list[str]:
    return sorted(path.stem for path in SETTINGS_FOLDER.glob("??.toml"))


def read_settings(code: str) -> dict[str, Any]:
    """Return the default settings, updated from the language's own file."""
    settings = _read_toml(SETTINGS_FOLDER / "defaults.toml")
    for name, value in _read_toml(SETTINGS_FOLDER / f"{code}.toml").items():
        if name not in settings:
            raise ValueError(f"{code}.toml has a setting that defaults.toml lacks: {name}")
        if isinstance(value, dict):
            settings[name].update(value)
        else:
            settings[name] = value
    return settings


def parse_pairs(setting: str) -> dict[str, str]:
    """Turn "é:e ß:ss" into {"é": "e", "ß": "ss"}."""
    return dict(pair.split(":") for pair in setting.split())


def _read_toml(path: Path) -> dict[str, Any]:
    return tomlkit.parse(path.read_text(encoding="utf-8")).unwrap()


@dataclass
class Language:
    code: str
    settings: dict[str, Any]
    data: Path  # the folder with the language's treebanks, silver text and dictionary
    work: Path  # the folder for each step's result

    def treebank(self, part: str) -> Path:
        """Return the published file of a part, such as "train" or "extra-pud"."""
        return self.data / f"{self.code}-{part}.conllu.xz"

    @property
    def training_parts(self) -> list[str]:
        """The parts to train on. The main treebank is first, because its conventions win."""
        parts = ["train"]
        for path in sorted(self.data.glob(f"{self.code}-extra*.conllu.xz")):
            parts.append(path.name.removeprefix(f"{self.code}-").removesuffix(".conllu.xz"))
        return parts

    @property
    def hints(self) -> Path | None:
        path = HINTS_FOLDER / f"{self.code}.txt"
        return path if path.exists() else None
