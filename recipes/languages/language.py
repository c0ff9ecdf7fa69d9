"""A language's settings, and where its files are."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

SETTINGS = Path(__file__).parent / "settings"
HINTS = Path(__file__).parents[1] / "hints"


def read_toml(path: Path) -> dict[str, Any]:
    return tomlkit.parse(path.read_text(encoding="utf-8")).unwrap()


def all_codes() -> list[str]:
    return sorted(path.stem for path in SETTINGS.glob("??.toml"))


def read_settings(code: str) -> dict[str, Any]:
    """The defaults, with each table updated from the language's own file."""
    settings = read_toml(SETTINGS / "defaults.toml")
    for name, value in read_toml(SETTINGS / f"{code}.toml").items():
        if name not in settings:
            raise ValueError(f"{code}.toml has a setting that defaults.toml lacks: {name}")
        settings[name] = settings[name] | value if isinstance(value, dict) else value
    return settings


@dataclass
class Language:
    code: str
    settings: dict[str, Any]
    data: Path  # the language's folder of treebanks, silver text and dictionary
    work: Path  # a folder for each step's results

    def treebank(self, part: str) -> Path:
        """A file as it was published, such as "train" or "extra-pud"."""
        return self.data / f"{self.code}-{part}.conllu.xz"

    @property
    def training_parts(self) -> list[str]:
        """The main treebank comes first, since its conventions win."""
        extras = sorted(self.data.glob(f"{self.code}-extra*.conllu.xz"))
        names = [path.name.removeprefix(f"{self.code}-").partition(".")[0] for path in extras]
        return ["train", *names]

    @property
    def hints(self) -> Path | None:
        path = HINTS / f"{self.code}.txt"
        return path if path.exists() else None
