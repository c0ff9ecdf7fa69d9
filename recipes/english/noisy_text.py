"""Rewrites that give a silver sentence typos, unknown words, symbols or emoji."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from itertools import chain
from random import Random

from recipes.english.silver_words import EnglishSentence, EnglishWord

# A longer sentence would spend most of its training time on words that did not change.
MAX_WORDS = 24
HURRIED_LENGTHS = range(2, 17)
DECORATED_LENGTHS = range(3, 17)
# A shorter word would be unrecognizable with a typo, or have no room for a made-up stem.
MIN_CHANGED_LETTERS = 5

EMOJI_CODE_POINTS = (
    range(0x1F600, 0x1F650),
    range(0x1F300, 0x1F3FB),
    range(0x1F400, 0x1F500),
    range(0x1F910, 0x1F9E0),
)
# These are outside those ranges, or have several code points. They are repeated so as to be drawn.
OTHER_EMOJI = ["❤️", "✨", "✅", "⭐", "☀️", "👍🏽", "🇯🇵", "🇧🇷", "👩‍💻", "🤷‍♂️", "👨‍👩‍👧"]
EMOJI = [*map(chr, chain(*EMOJI_CODE_POINTS)), *(12 * OTHER_EMOJI)]
TYPESET_FORMS = {"--": "—–", "...": "…", "$": "€£¥₹₩₽¢₺₪₦฿", "+": "±×÷−", "=": "≈≠≤≥→"}
WORDLIKE_NAMES = (  # noqa: SIM905
    "Will May Bill Mark Rose Hope Grace Pat Rob Sue Chase Hunter Faith Joy Dawn Frank Jack Drew "
    "Grant Ray Rich Chuck Can April June Iris Lily Miles Wade Art Max Penny Dean "
).split()
WORDLIKE_NAME_PROBABILITY = 0.6
GREETINGS = "Hi Hello Hey Hiya Howdy Bye Goodbye Yo Oh Wow Oops Ugh Yay Okay".split()  # noqa: SIM905
SYLLABLE_ONSETS = (*"bcdfgklmnprstvwz", "br", "gl", "kr", "pr", "qu", "sk", "st")
TOP_LEVEL_DOMAINS = ("com", "com", "org", "net", "io", "gov", "edu", "co.uk")

# `decorated` draws a number from 0 to 1, and adds the first of these whose limit is higher. Above
# them all, it adds a web address.
EMOJI_LIMIT = 0.4
TRADEMARK_LIMIT = 0.6
BULLET_LIMIT = 0.65
GREETING_LIMIT = 0.72


def hurried(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Write a sentence in lower case, with no punctuation or apostrophes."""
    words = []
    for word in sentence:
        if word.best_upos != "PUNCT":
            form = word.form.lower().replace("'", "").replace("’", "")
            words.append(word.with_form(form))
    if len(words) not in HURRIED_LENGTHS or not all(word.form for word in words):
        return None
    return words


def misspelt(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Drop, swap, double or replace a letter in one or two words."""

    def is_suitable(word: EnglishWord) -> bool:
        return len(word.form) >= MIN_CHANGED_LETTERS and word.form.isalpha()

    def with_typo(form: str) -> str:
        index = random.randrange(1, len(form) - 1)
        first, second = form[index : index + 2]
        vowel = random.choice("aeiou")
        typed = random.choice([second, second + first, first + first + second, vowel + second])
        return form[:index] + typed + form[index + 2 :]

    return _change_words(sentence, random, is_suitable, with_typo)


def jargon(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Put made-up stems on real endings, to look like unknown technical words."""

    def is_suitable(word: EnglishWord) -> bool:
        is_open_class = word.upos in ("NOUN", "VERB", "ADJ", "PROPN")
        return is_open_class and len(word.form) >= MIN_CHANGED_LETTERS

    def with_new_stem(form: str) -> str:
        stem = ""
        for _ in range(random.randint(1, 3)):
            stem += random.choice(SYLLABLE_ONSETS) + random.choice("aeiouy")
        if form[0].isupper():
            stem = stem.capitalize()
        ending_length = random.randint(3, 4)
        return stem + form[-ending_length:]

    return _change_words(sentence, random, is_suitable, with_new_stem)


def renamed(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Replace a name with one that looks like another word, or that ends in digits."""

    def is_suitable(word: EnglishWord) -> bool:
        return word.upos == "PROPN" and word.xpos == "NNP" and word.form.istitle()

    def new_name(form: str) -> str:
        if random.random() < WORDLIKE_NAME_PROBABILITY:
            return random.choice(WORDLIKE_NAMES)
        letters = random.choice([form, form, form[:3].upper(), form[0]])
        max_digits = random.randint(1, 3)
        return letters + str(random.randrange(10**max_digits))

    return _change_words(sentence, random, is_suitable, new_name, max_changes=1)


def typeset(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Use dashes, currency signs and symbols that are not on a keyboard."""
    return _change_words(
        sentence,
        random,
        is_suitable=lambda word: word.form in TYPESET_FORMS,
        change=lambda form: random.choice(TYPESET_FORMS[form]),
    )


def _change_words(
    sentence: EnglishSentence,
    random: Random,
    is_suitable: Callable[[EnglishWord], bool],
    change: Callable[[str], str],
    max_changes: int = 2,
) -> EnglishSentence | None:
    suitable = [index for index, word in enumerate(sentence) if is_suitable(word)]
    if not suitable or len(sentence) > MAX_WORDS:
        return None
    words = list(sentence)
    for index in sorted(random.sample(suitable, min(len(suitable), max_changes))):
        words[index] = words[index].with_form(change(words[index].form))
    return words


def decorated(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Add emoji, a trademark sign, a bullet, a greeting or a web address."""
    if len(sentence) not in DECORATED_LENGTHS:
        return None
    names = [index for index, word in enumerate(sentence) if word.upos == "PROPN"]
    kind = random.random()
    if kind < EMOJI_LIMIT:
        return _with_emoji(sentence, random)
    if kind < TRADEMARK_LIMIT and names:
        after_name = random.choice(names) + 1
        return _insert(sentence, after_name, EnglishWord(random.choice("®™©"), "SYM", "SYM"))
    if kind < BULLET_LIMIT:
        return [EnglishWord(random.choice("•·▪◦"), "PUNCT", "NFP"), *sentence]
    if kind < GREETING_LIMIT:
        return _greeting(random) + sentence
    return _with_address(sentence, names, random)


def _with_emoji(sentence: EnglishSentence, random: Random) -> EnglishSentence:
    end = len(sentence)
    index = random.choice([0, random.randrange(end), end - 1, end, end])
    count = random.choice([1, 1, 2])
    emoji = [EnglishWord(random.choice(EMOJI), "SYM", "NFP") for _ in range(count)]
    return _insert(sentence, index, *emoji)


def _greeting(random: Random) -> EnglishSentence:
    mark = random.choice([EnglishWord(",", "PUNCT", ","), EnglishWord("!", "PUNCT", ".")])
    marks = random.choice([[], [mark]])
    return [EnglishWord(random.choice(GREETINGS), "INTJ", "UH"), *marks]


def _with_address(sentence: EnglishSentence, names: list[int], random: Random) -> EnglishSentence:
    """Replace a one-word name after a preposition with an address, or else add one at the end."""
    replaceable = [
        index
        for index in names
        if index > 0 and sentence[index - 1].upos == "ADP" and index + 1 not in names
    ]
    index = random.choice(replaceable) if replaceable else len(sentence)
    address = EnglishWord(_random_address(random), "PROPN", "ADD")
    return [*sentence[:index], address, *sentence[index + 1 :]]


def _random_address(random: Random) -> str:
    def name() -> str:
        return "".join(random.choices(string.ascii_lowercase, k=random.randint(3, 9)))

    host = f"{name()}.{random.choice(TOP_LEVEL_DOMAINS)}"
    addresses = [
        host,
        f"{host}/{name()}",
        f"www.{host}",
        f"https://{host}/{name()}?id=7",
        f"{name()}@{host}",
    ]
    return random.choice(addresses)


def negative_number(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Put a minus sign before a number, where neither a hyphen nor a dash could stand."""
    numbers = []
    for index in range(1, len(sentence)):
        before = sentence[index - 1]
        allows_sign = before.best_upos in ("ADP", "AUX", "VERB", "ADV") or before.form in ("=", "(")
        if allows_sign and re.fullmatch(r"\d{1,3}(\.\d+)?", sentence[index].form):
            numbers.append(index)
    if not numbers or len(sentence) > MAX_WORDS:
        return None
    index = random.choice(numbers)
    return _insert(sentence, index, EnglishWord(random.choice("---−"), "SYM", "SYM"))


def footnoted(sentence: EnglishSentence, random: Random) -> EnglishSentence | None:
    """Put a superscript number after a noun or a punctuation mark, most often the last one."""
    ends = [
        index + 1 for index, word in enumerate(sentence) if word.xpos in (".", ",", "NN", "NNS")
    ]
    if not ends or len(sentence) > MAX_WORDS:
        return None
    index = random.choice([random.choice(ends), ends[-1]])
    digits = random.choices("¹²³⁴⁵⁶⁷⁸⁹", k=random.choice([1, 1, 2]))
    return _insert(sentence, index, EnglishWord("".join(digits), "NUM", "CD"))


def _insert(sentence: EnglishSentence, index: int, *words: EnglishWord) -> EnglishSentence:
    return [*sentence[:index], *words, *sentence[index:]]
