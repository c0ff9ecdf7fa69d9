"""The languages that have a ready-made model, and the names that people give them."""

from __future__ import annotations

# Each has its name in English, its other ISO 639 codes, and its own names, also without accents.
# All but English are packages in the repository's models/ folder.
_NAMES = {
    "en": ("English", "eng"),
    "cs": ("Czech", "ces", "cze", "čeština", "cestina", "česky"),
    "da": ("Danish", "dan", "dansk"),
    "de": ("German", "deu", "ger", "deutsch"),
    "es": ("Spanish", "spa", "español", "espanol", "castellano"),
    "fi": ("Finnish", "fin", "suomi"),
    "fr": ("French", "fra", "fre", "français", "francais"),
    "id": ("Indonesian", "ind", "indonesia", "bahasa indonesia"),
    "it": ("Italian", "ita", "italiano"),
    "ja": ("Japanese", "jpn", "日本語", "nihongo"),
    "nb": (
        *("Norwegian", "no", "nob", "nor", "norsk", "bokmål", "bokmal", "bokmaal"),
        *("norsk bokmål", "norwegian bokmål", "norwegian bokmal"),
    ),
    "nl": ("Dutch", "nld", "dut", "nederlands"),
    "pt": ("Portuguese", "por", "português", "portugues"),
    "ro": ("Romanian", "ron", "rum", "română", "romana"),
    "ru": ("Russian", "rus", "русский"),
    "sv": ("Swedish", "swe", "svenska"),
    "uk": ("Ukrainian", "ukr", "українська"),
    "zh": (
        *("Chinese", "zho", "chi", "cmn", "mandarin", "中文", "汉语", "漢語"),
        *("简体中文", "繁體中文", "simplified chinese", "traditional chinese"),
    ),
}
READY_MADE = {code: names[0] for code, names in _NAMES.items()}
_CODE_OF_NAME = {name.lower(): code for code, names in _NAMES.items() for name in (code, *names)}
_SCRIPTS = ("latn", "cyrl", "jpan", "hans", "hant")


def code_of(name: str) -> str | None:
    """The code of the ready-made model for a name or a locale, such as `Deutsch` or `pt_BR`."""
    name = name.lower()
    if name in _CODE_OF_NAME:
        return _CODE_OF_NAME[name]
    language, *subtags = name.replace("_", "-").split("-")
    # `de-legal` is somebody else's model.
    if all(map(_is_region_or_script, subtags)):
        return _CODE_OF_NAME.get(language)
    return None


def _is_region_or_script(subtag: str) -> bool:
    is_country = len(subtag) == 2 and subtag.isalpha()
    is_area = len(subtag) == 3 and subtag.isdigit()  # Latin America is 419.
    return is_country or is_area or subtag in _SCRIPTS
