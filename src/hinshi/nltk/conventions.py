"""From the English Web Treebank's tokens and tags to NLTK's, which are the Penn Treebank's."""

from __future__ import annotations

from collections.abc import Iterable

from hinshi.nltk.compounds import tag_with_compounds
from hinshi.tagger import Tagger

TaggedSentence = list[tuple[str, str]]


def _inverted(groups: dict[str, str]) -> dict[str, str]:
    return {member: name for name, members in groups.items() for member in members.split()}


# How `word_tokenize` and the Penn Treebank write quotes and brackets.
AS_TYPED = _inverted({'"': "`` ''", "'": "`", "(": "-LRB- -LSB- -LCB-", ")": "-RRB- -RSB- -RCB-"})
TAG_OF_WORD = _inverted(
    {
        "TO": "to To TO",
        "(": "( [ { -LRB- -LSB- -LCB-",
        ")": ") ] } -RRB- -RSB- -RCB-",
        "``": "`` ` “",
        "''": "'' ”",
        ",": ",",
        ":": ": ; - -- --- – — ... .. …",
        "#": "#",
        "NN": "%",
    }
)
CLASSIC_TAG = _inverted(
    {"(": "-LRB-", ")": "-RRB-", ":": "HYPH ,", "NN": "ADD GW", "JJ": "AFX", "SYM": "NFP"}
)
UNIVERSAL_TAG = _inverted(
    {
        ".": "# $ '' `` ( ) , . :",
        "ADJ": "JJ JJR JJS",
        "ADP": "IN",
        "ADV": "RB RBR RBS WRB",
        "CONJ": "CC",
        "DET": "DT EX PDT WDT",
        "NOUN": "NN NNS NNP NNPS",
        "NUM": "CD",
        "PRON": "PRP PRP$ WP WP$",
        "PRT": "POS RP TO",
        "VERB": "MD VB VBD VBG VBN VBP VBZ",
    }
)


def tag_as_nltk(tagger: Tagger, tokens: Iterable[str], tagset: str | None) -> TaggedSentence:
    """No line of this runs for each token: the loops are `map` and `zip`, for speed."""
    if isinstance(tokens, str):
        raise TypeError("tokens: expected a list of strings, got a string")
    words = tokens if type(tokens) is list else list(tokens)
    try:
        text = "".join(words)
    except TypeError:
        text = ""  # The tagger says which token is no string.
    has_hyphen = "-" in text
    typed = words
    if has_hyphen or "`" in text or "''" in text:
        typed = list(map(AS_TYPED.get, words, words))
    own = tag_with_compounds(tagger, typed) if has_hyphen else tagger.tag(typed, "xpos")
    tags = map(TAG_OF_WORD.get, words, map(CLASSIC_TAG.get, own, own))
    if tagset == "universal":
        return [(word, UNIVERSAL_TAG.get(tag, "X")) for word, tag in zip(words, tags, strict=True)]
    if tagset:  # NLTK has no mapping to any other tag set, and says so in this way.
        return [(word, "UNK") for word in words]
    return list(zip(words, tags))  # noqa: B905 (a keyword takes zip off its fast path)
