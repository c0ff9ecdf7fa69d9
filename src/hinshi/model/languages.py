"""The languages that have a ready-made model, and the names that people give them."""

from __future__ import annotations

# Maps each language's code to its name in English. All but English are packages in models/.
READY_MADE = {
    "en": "English",
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "id": "Indonesian",
    "it": "Italian",
    "ja": "Japanese",
    "nb": "Norwegian",
    "nl": "Dutch",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sv": "Swedish",
    "uk": "Ukrainian",
    "zh": "Chinese",
}
# Each language's other ISO 639 codes, and its own names with and without accents.
_ALIASES = {
    "en": ["eng"],
    "cs": ["ces", "cze", "čeština", "cestina", "česky"],
    "da": ["dan", "dansk"],
    "de": ["deu", "ger", "deutsch"],
    "es": ["spa", "español", "espanol", "castellano"],
    "fi": ["fin", "suomi"],
    "fr": ["fra", "fre", "français", "francais"],
    "id": ["ind", "indonesia", "bahasa indonesia"],
    "it": ["ita", "italiano"],
    "ja": ["jpn", "日本語", "nihongo"],
    "nb": [
        "no",
        "nob",
        "nor",
        "norsk",
        "bokmål",
        "bokmal",
        "bokmaal",
        "norsk bokmål",
        "norwegian bokmål",
        "norwegian bokmal",
    ],
    "nl": ["nld", "dut", "nederlands"],
    "pt": ["por", "português", "portugues"],
    "ro": ["ron", "rum", "română", "romana"],
    "ru": ["rus", "русский"],
    "sv": ["swe", "svenska"],
    "uk": ["ukr", "українська"],
    "zh": [
        "zho",
        "chi",
        "cmn",
        "mandarin",
        "中文",
        "汉语",
        "漢語",
        "简体中文",
        "繁體中文",
        "simplified chinese",
        "traditional chinese",
    ],
}
_SCRIPTS = ("latn", "cyrl", "jpan", "hans", "hant")


def _codes_by_name() -> dict[str, str]:
    codes = {}
    for code, english_name in READY_MADE.items():
        for name in (code, english_name.lower(), *_ALIASES[code]):
            codes[name] = code
    return codes


_CODES_BY_NAME = _codes_by_name()


def language_code(name: str) -> str | None:
    """Return the code for a name or locale such as "Deutsch" or "pt_BR", if it has a model."""
    name = name.lower()
    if name in _CODES_BY_NAME:
        return _CODES_BY_NAME[name]
    language, *subtags = name.replace("_", "-").split("-")
    # "de-CH" is German, but "de-legal" is the name of some other model.
    if all(map(_is_region_or_script, subtags)):
        return _CODES_BY_NAME.get(language)
    return None


def _is_region_or_script(subtag: str) -> bool:
    is_country = len(subtag) == 2 and subtag.isalpha()
    is_area = len(subtag) == 3 and subtag.isdigit()  # Latin America is 419.
    return is_country or is_area or subtag in _SCRIPTS
