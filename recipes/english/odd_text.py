"""Rewrite silver sentences as the short and odd text that treebanks lack, keeping their tags.

Each rewrite takes a sentence and gives a new one, or None if the sentence does not suit it.
"""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from random import Random

from recipes.english.silver_words import Sentence, Word

Rewrite = Callable[[Sentence, Random], Sentence | None]

FINITE = {"VBZ", "VBP", "VBD", "MD"}
EMOJI = [
    chr(code)
    for code in (
        *range(0x1F600, 0x1F650),
        *range(0x1F300, 0x1F3FB),
        *range(0x1F400, 0x1F500),
        *range(0x1F910, 0x1F9E0),
    )
]
EMOJI += ["❤️", "✨", "✅", "⭐", "☀️", "👍🏽", "🇯🇵", "🇧🇷", "👩‍💻", "🤷‍♂️", "👨‍👩‍👧"] * 12
TYPOGRAPHY = {"--": "—–", "...": "…", "$": "€£¥₹₩₽¢₺₪₦฿", "+": "±×÷−", "=": "≈≠≤≥→"}
NAMES_LIKE_WORDS = (  # noqa: SIM905
    "Will May Bill Mark Rose Hope Grace Pat Rob Sue Chase Hunter Faith Joy Dawn Frank Jack Drew "
    "Grant Ray Rich Chuck Can April June Iris Lily Miles Wade Art Max Penny Dean "
).split()
GREETINGS = (  # noqa: SIM905
    "Hi Hello Hey Hiya Howdy Bye Goodbye Yo Oh Wow Oops Ugh Yay Okay "
).split()
ONSETS = (*"bcdfgklmnprstvwz", "br", "gl", "kr", "pr", "qu", "sk", "st")
# No verb leads more commands than this, so that the rare ones are heard.
COMMANDS_OF_VERB = 40


def command(sentence: Sentence, random: Random) -> Sentence | None:
    """ "You should book a table, I think." gives "Book a table." """
    starts = [at for at, word in enumerate(sentence[:-1]) if at and word[1:3] == ("VERB", "VB")]
    if not starts:
        return None
    words = first_clause(sentence[random.choice(starts) :])
    if not 3 <= len(words) <= 14 or words[-1].upos_tag not in ("NOUN", "PROPN", "ADV", "NUM"):
        return None
    words[0] = words[0]._replace(feats="Mood=Imp|VerbForm=Fin")
    opening = [Word("please", "INTJ", "UH")] * (random.random() < 0.08)
    return _as_typed([*opening, *words], random)


def caption(sentence: Sentence, random: Random) -> Sentence | None:
    """A noun phrase alone, so that not every first word is taken for a command."""
    starts = [
        at + 1 for at, word in enumerate(sentence[:-1]) if word.form.lower() in ("a", "an", "the")
    ]
    if not starts:
        return None
    words = first_clause(sentence[random.choice(starts) :])
    if not 2 <= len(words) <= 10 or words[-1].upos_tag not in ("NOUN", "PROPN"):
        return None
    return None if any(word.xpos_tag == "VB" for word in words) else _as_typed(words, random)


def terse_command(sentence: Sentence, random: Random) -> Sentence | None:
    """Without articles or an ending, as in a commit message or a list of things to do."""
    words = [
        w
        for w in command(sentence, random) or ()
        if w.upos_tag not in ("DET", "PUNCT", "PRON", "INTJ")
    ]
    if not 2 <= len(words) <= 6 or words[-1].upos_tag != "NOUN" or words[0].xpos != "VB":
        return None
    return [capitalised(words[0]), *words[1:]] if random.random() < 0.6 else words


def field(sentence: Sentence, random: Random) -> Sentence | None:
    """A label and its number, as in a form or a report."""
    ends = [at for at, word in enumerate(sentence) if word.xpos in ("NN", "NNS")]
    if not ends:
        return None
    end = random.choice(ends)
    near = sentence[max(end - 1, 0) : end + 2]
    label = [word for word in near if word is sentence[end] or word.xpos in ("NN", "JJ", "VBN")]
    number = Word(str(random.randrange(10 ** random.choice([1, 1, 2, 3]))), "NUM", "CD")
    return [capitalised(label[0]), *label[1:], Word(":", "PUNCT", ":"), number]


def statement(sentence: Sentence, random: Random) -> Sentence | None:
    """ "The firm's profits rose sharply in May, he said." gives "Profits rose sharply." """
    verb = next((at for at, word in enumerate(sentence) if word.xpos_tag in FINITE), 0)
    if not verb or sentence[verb].upos != "VERB" or sentence[verb - 1].upos_tag != "NOUN":
        return None
    start = verb - 1
    while start and sentence[start - 1].xpos_tag in ("NN", "JJ") and random.random() < 0.8:
        start -= 1
    rest = first_clause(sentence[verb + 1 :])
    ends = [at for at, word in enumerate(rest) if word.xpos_tag == "IN" and random.random() < 0.6]
    words = [*sentence[start : verb + 1], *rest[: min(ends, default=len(rest))]]
    is_whole = words[-1].upos_tag in ("NOUN", "PROPN", "ADV", "NUM", "VERB", "ADJ")
    return _as_typed(words, random) if is_whole and 3 <= len(words) <= 10 else None


def headline(sentence: Sentence, random: Random) -> Sentence | None:
    """Without articles, "is" or a full stop, and with capitals."""
    if sentence[0].upos_tag == "PRON" or not any(
        word.upos_tag == "VERB" and word.xpos_tag in ("VBZ", "VBP", "VBN") for word in sentence
    ):
        return None
    words = [
        word
        for word in sentence
        if word.form.lower() not in ("a", "an", "the", ".")
        and not (word.upos_tag == "AUX" and word.form in ("is", "are", "was", "were"))
    ]
    if not 3 <= len(words) <= 11 or any(word.upos_tag == "PRON" for word in words):
        return None
    kept_small = random.choice([(), ("ADP", "CCONJ", "PART"), ("ADP", "CCONJ", "PART")])
    if random.random() < 0.75:
        words = [word if word.upos_tag in kept_small else capitalised(word) for word in words]
    return [capitalised(words[0]), *words[1:]]


def hurried(sentence: Sentence, random: Random) -> Sentence | None:
    """In lower case, with no punctuation or apostrophes."""
    words = [
        word._replace(form=word.form.lower().replace("'", "").replace("’", ""))
        for word in sentence
        if word.upos_tag != "PUNCT"
    ]
    return words if 2 <= len(words) <= 16 and all(word.form for word in words) else None


def misspelt(sentence: Sentence, random: Random) -> Sentence | None:
    def slip(form: str) -> str:
        at = random.randrange(1, len(form) - 1)
        here, after = form[at], form[at + 1]
        typed = random.choice(
            [after, after + here, here + here + after, random.choice("aeiou") + after]
        )
        return form[:at] + typed + form[at + 2 :]

    return _replace_some(sentence, random, lambda w: len(w.form) > 4 and w.form.isalpha(), slip)


def jargon(sentence: Sentence, random: Random) -> Sentence | None:
    """Made-up stems on real endings, as unknown technical words have."""

    def coin(form: str) -> str:
        stem = "".join(
            random.choice(ONSETS) + random.choice("aeiouy") for _ in range(random.randint(1, 3))
        )
        return (stem.capitalize() if form[0].isupper() else stem) + form[-random.randint(3, 4) :]

    def is_open(word: Word) -> bool:
        return word.upos in ("NOUN", "VERB", "ADJ", "PROPN") and len(word.form) > 4

    return _replace_some(sentence, random, is_open, coin)


def renamed(sentence: Sentence, random: Random) -> Sentence | None:
    """Names that look like other words, or that end in digits."""

    def rename(form: str) -> str:
        if random.random() < 0.6:
            return random.choice(NAMES_LIKE_WORDS)
        return random.choice([form, form, form[:3].upper(), form[0]]) + str(
            random.randrange(10 ** random.randint(1, 3))
        )

    return _replace_some(
        sentence, random, lambda w: w[1:3] == ("PROPN", "NNP") and w.form.istitle(), rename, 1
    )


def typeset(sentence: Sentence, random: Random) -> Sentence | None:
    """Dashes, currencies and signs that are not on a keyboard."""
    return _replace_some(
        sentence, random, lambda w: w.form in TYPOGRAPHY, lambda f: random.choice(TYPOGRAPHY[f])
    )


def decorated(sentence: Sentence, random: Random) -> Sentence | None:
    """With emoji, marks, bullets, greetings or an address."""
    if not 3 <= len(sentence) <= 16:
        return None
    words, kind = list(sentence), random.random()
    names = [at for at, word in enumerate(words) if word.upos == "PROPN"]
    if kind < 0.4:
        at = random.choice(
            [0, random.randrange(len(words)), len(words) - 1, len(words), len(words)]
        )
        words[at:at] = [
            Word(random.choice(EMOJI), "SYM", "NFP") for _ in range(random.choice([1, 1, 2]))
        ]
    elif kind < 0.6 and names:
        words.insert(random.choice(names) + 1, Word(random.choice("®™©"), "SYM", "SYM"))
    elif kind < 0.65:
        words.insert(0, Word(random.choice("•·▪◦"), "PUNCT", "NFP"))
    elif kind < 0.72:
        comma = [Word(random.choice(",!"), "PUNCT", ",")] * random.randint(0, 1)
        comma = [word._replace(xpos=".") if word.form == "!" else word for word in comma]
        words[:0] = [Word(random.choice(GREETINGS), "INTJ", "UH"), *comma]
    else:
        places = [at for at in names if at and words[at - 1].upos == "ADP" and at + 1 not in names]
        at = random.choice(places) if places else len(words)
        words[at : at + 1] = [Word(_address(random), "PROPN", "ADD")]
    return words


def negative(sentence: Sentence, random: Random) -> Sentence | None:
    """With a minus sign before a number, where neither a hyphen nor a dash would stand."""
    numbers = [
        index
        for index, (before, word) in enumerate(pairwise(sentence), 1)
        if re.fullmatch(r"\d{1,3}(\.\d+)?", word.form)
        and (before.upos_tag in ("ADP", "AUX", "VERB", "ADV") or before.form in ("=", "("))
    ]
    if not numbers or len(sentence) > 24:
        return None
    index = random.choice(numbers)
    return [*sentence[:index], Word(random.choice("---−"), "SYM", "SYM"), *sentence[index:]]


def footnoted(sentence: Sentence, random: Random) -> Sentence | None:
    ends = [i + 1 for i, word in enumerate(sentence) if word.xpos in (".", ",", "NN", "NNS")]
    if not ends or len(sentence) > 24:
        return None
    index = random.choice([random.choice(ends), ends[-1]])
    mark = "".join(random.choices("¹²³⁴⁵⁶⁷⁸⁹", k=random.choice([1, 1, 2])))
    return [*sentence[:index], Word(mark, "NUM", "CD"), *sentence[index:]]


# How many sentences each rewrite gives for a thousand, at most.
REWRITES: dict[Rewrite, int] = {
    command: 45,
    caption: 25,
    statement: 25,
    headline: 30,
    hurried: 25,
    misspelt: 20,
    jargon: 10,
    renamed: 6,
    typeset: 4,
    decorated: 15,
    terse_command: 10,
    field: 2,
    negative: 4,
    footnoted: 1,
}
# For the last stretch of training, which is short enough to give the shortest text more weight.
SHORT_REWRITES: dict[Rewrite, int] = {terse_command: 30, caption: 20, statement: 25, field: 4}


def rewrite(
    sentences: Iterable[Sentence], rewrites: dict[Rewrite, int], seed: int
) -> Iterator[Sentence]:
    random, verbs = Random(seed), Counter[str]()
    owed = dict.fromkeys(rewrites, 0.0)
    for labelled in sentences:
        sentence = [Word(*word[:3]) for word in labelled]  # A rewrite may change their features.
        for each, share in rewrites.items():
            owed[each] += share / 1000
            if owed[each] < 1 or not (words := each(sentence, random)):
                continue
            if each in (command, terse_command):
                verb = next(word.form.lower() for word in words if word.upos == "VERB")
                verbs[verb] += 1
                if verbs[verb] > COMMANDS_OF_VERB:
                    continue
            owed[each] -= 1
            yield words


def first_clause(words: Sentence) -> Sentence:
    """Up to the first punctuation, or nothing if another clause starts before it."""
    end = next(
        (at for at, w in enumerate(words) if w.upos_tag == "PUNCT" and w.xpos_tag != "HYPH"), None
    )
    return [] if any(word.xpos_tag in FINITE for word in words[:end]) else words[:end]


def _as_typed(words: Sentence, random: Random) -> Sentence:
    style = random.random()
    if style < 0.25:
        return [word._replace(form=word.form.lower()) for word in words]
    ending = [Word(random.choice("....!"), "PUNCT", ".")] * (style < 0.7)
    return [capitalised(words[0]), *words[1:], *ending]


def capitalised(word: Word) -> Word:
    return word if word.form == "n't" else word._replace(form=word.form[:1].upper() + word.form[1:])


def _replace_some(
    sentence: Sentence,
    random: Random,
    suits: Callable[[Word], bool],
    change: Callable[[str], str],
    most: int = 2,
) -> Sentence | None:
    places = [at for at, word in enumerate(sentence) if suits(word)]
    if not places or len(sentence) > 24:
        return None
    chosen = random.sample(places, min(len(places), most))
    return [w._replace(form=change(w.form)) if at in chosen else w for at, w in enumerate(sentence)]


def _address(random: Random) -> str:
    def name() -> str:
        return "".join(random.choices(string.ascii_lowercase, k=random.randint(3, 9)))

    host = f"{name()}.{random.choice(['com', 'com', 'org', 'net', 'io', 'gov', 'edu', 'co.uk'])}"
    return random.choice(
        [
            host,
            f"{host}/{name()}",
            f"www.{host}",
            f"https://{host}/{name()}?id=7",
            f"{name()}@{host}",
        ]
    )
