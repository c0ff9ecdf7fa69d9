"""What the tags mean: Universal Dependencies' tags and features, and the Penn Treebank's tags."""

from __future__ import annotations

from hinshi.errors import HinshiError

UPOS = {
    "ADJ": "adjective (big, old, first)",
    "ADP": "adposition: a preposition or postposition (in, to, during)",
    "ADV": "adverb (very, here, quickly)",
    "AUX": "auxiliary or copula (is, has, will)",
    "CCONJ": "coordinating conjunction (and, or, but)",
    "DET": "determiner (the, a, this)",
    "INTJ": "interjection (oh, yes, please)",
    "NOUN": "common noun (dog, ideas)",
    "NUM": "numeral (two, 2024, IV)",
    "PART": "particle (not, 's, the to of an infinitive)",
    "PRON": "pronoun (she, my, something)",
    "PROPN": "proper noun (Mary, London)",
    "PUNCT": "punctuation",
    "SCONJ": "subordinating conjunction (if, because, that)",
    "SYM": "symbol ($, %, an emoji)",
    "VERB": "verb (run, ate)",
    "X": "other, such as a foreign word or a fragment",
}
XPOS = {
    "CC": "coordinating conjunction (and, or)",
    "CD": "cardinal number (two, 3.5)",
    "DT": "determiner (the, every)",
    "EX": "existential there (there is)",
    "FW": "foreign word",
    "IN": "preposition or subordinating conjunction (of, because)",
    "JJ": "adjective (big)",
    "JJR": "adjective, comparative (bigger)",
    "JJS": "adjective, superlative (biggest)",
    "LS": "list item marker (1., a)",
    "MD": "modal verb (can, would)",
    "NN": "noun, singular or mass (dog, water)",
    "NNS": "noun, plural (dogs)",
    "NNP": "proper noun, singular (London)",
    "NNPS": "proper noun, plural (Alps)",
    "PDT": "predeterminer (the all of all the dogs)",
    "POS": "possessive ending ('s)",
    "PRP": "personal pronoun (she, them)",
    "PRP$": "possessive pronoun (my, their)",
    "RB": "adverb (quickly, not)",
    "RBR": "adverb, comparative (sooner)",
    "RBS": "adverb, superlative (soonest)",
    "RP": "particle of a phrasal verb (the up of give up)",
    "SYM": UPOS["SYM"],
    "TO": "to before an infinitive",
    "UH": "interjection (oh, yes)",
    "VB": "verb, base form (take)",
    "VBD": "verb, past tense (took)",
    "VBG": "verb, gerund or present participle (taking)",
    "VBN": "verb, past participle (taken)",
    "VBP": "verb, present tense, not third person singular (take, are)",
    "VBZ": "verb, present tense, third person singular (takes)",
    "WDT": "wh-determiner (which)",
    "WP": "wh-pronoun (who, what)",
    "WP$": "possessive wh-pronoun (whose)",
    "WRB": "wh-adverb (where, how)",
    "ADD": "web or email address",
    "AFX": "affix that stands alone (the mid of mid - July)",
    "GW": "part of a word that is written with a space in it",
    "HYPH": "hyphen within a compound",
    "NFP": "emoticon or decorative punctuation",
    "$": "currency symbol",
    ".": "punctuation that ends a sentence",
    ",": "comma, or another mark within a sentence",
    ":": "colon or dash",
    "``": "opening quotation mark",
    "''": "closing quotation mark",
    "-LRB-": "opening bracket",
    "-RRB-": "closing bracket",
}
# For each feature: what it tells, and its values with their meanings.
_FEATURES = {
    "Abbr": ("abbreviation", "Yes yes"),
    "Animacy": ("animacy", "Anim animate; Inan inanimate; Hum human; Nhum not human"),
    "Aspect": (
        "aspect",
        "Imp imperfective; Perf perfective; Prog progressive; Hab habitual; Iter iterative; "
        "Prosp prospective",
    ),
    "Case": (
        "case",
        "Nom nominative; Acc accusative; Gen genitive; Dat dative; Ins instrumental; Loc locative; "
        "Voc vocative; Abl ablative; Par partitive; Com comitative; Erg ergative; Abs absolutive; "
        "Ess essive; Tra translative; Ine inessive; Ill illative; Ela elative; Ade adessive; "
        "All allative; Abe abessive",
    ),
    "Definite": ("definiteness", "Def definite; Ind indefinite; Cons construct state"),
    "Degree": (
        "degree",
        "Pos positive; Cmp comparative; Sup superlative; Abs absolute superlative; Dim diminutive",
    ),
    "Evident": ("evidentiality", "Fh firsthand; Nfh not firsthand"),
    "ExtPos": (
        "part of speech of the fixed phrase that the word starts",
        "ADJ adjective; ADP adposition; ADV adverb; AUX auxiliary; CCONJ coordinating conjunction; "
        "DET determiner; INTJ interjection; NOUN noun; PRON pronoun; PROPN proper noun; "
        "SCONJ subordinating conjunction; VERB verb",
    ),
    "Foreign": ("foreign word", "Yes yes"),
    "Gender": ("gender", "Masc masculine; Fem feminine; Neut neuter; Com common"),
    "Mood": (
        "mood",
        "Ind indicative; Imp imperative; Sub subjunctive; Cnd conditional; Opt optative; "
        "Pot potential; Jus jussive",
    ),
    "Number": (
        "number",
        "Sing singular; Plur plural; Dual dual; Ptan plural only; Coll collective",
    ),
    "NumForm": (
        "how a number is written",
        "Word in letters; Digit in digits; Roman in Roman numerals; Combi in digits and letters",
    ),
    "NumType": (
        "kind of number",
        "Card cardinal; Ord ordinal; Mult multiplicative; Frac fraction; Range range; Sets sets",
    ),
    "Person": ("person", "1 first; 2 second; 3 third; 0 impersonal"),
    "Polarity": ("polarity", "Pos affirmative; Neg negative"),
    "Polite": ("politeness", "Infm informal; Form formal; Elev elevating; Humb humbling"),
    "Poss": ("possessive", "Yes yes"),
    "PronType": (
        "kind of pronoun, determiner or adverb",
        "Prs personal; Art article; Dem demonstrative; Int interrogative; Rel relative; "
        "Ind indefinite; Neg negative; Tot total; Rcp reciprocal; Emp emphatic; Exc exclamative",
    ),
    "Reflex": ("reflexive", "Yes yes"),
    "Style": (
        "style",
        "Arch archaic; Coll colloquial; Expr expressive; Form formal; Slng slang; Vrnc vernacular",
    ),
    "Tense": ("tense", "Pres present; Past past; Fut future; Imp imperfect; Pqp pluperfect"),
    "Typo": ("misspelt", "Yes yes"),
    "VerbForm": (
        "form of the verb",
        "Fin finite; Inf infinitive; Part participle; Ger gerund; Conv converb; Vnoun verbal noun; "
        "Sup supine",
    ),
    "Voice": ("voice", "Act active; Pass passive; Mid middle; Cau causative"),
}
FEATURES = {
    name: (meaning, dict(value.split(" ", 1) for value in values.split("; ")))
    for name, (meaning, values) in _FEATURES.items()
}


def explain(tag: str) -> str:
    """What a UPOS or Penn Treebank tag means, or a feature ("Tense"), or a word's `feats`."""
    if not isinstance(tag, str):
        raise TypeError(f"expected a tag such as 'VBN', not {type(tag).__name__}")
    if meaning := UPOS.get(tag) or XPOS.get(tag):
        return meaning
    if tag == "_":
        return "no features"
    if tag in FEATURES:
        meaning, values = FEATURES[tag]
        return f"{meaning}: {', '.join(f'{value} ({name})' for value, name in values.items())}"
    features = tag.split("|")
    if (meanings := list(map(_explain_feature, features))) != features:
        return "; ".join(meanings)
    raise HinshiError(
        f"{tag!r} is no universal tag or feature, and no Penn Treebank tag; "
        "for another tag set, see its treebank's documentation"
    )


def _explain_feature(feature: str) -> str:
    """One that only some treebank has is left as it is."""
    name, _, values = feature.partition("=")
    meaning, names = FEATURES.get(name, ("", {}))
    meanings = [names.get(value, "") for value in values.split(",")]
    return f"{meaning}: {' or '.join(meanings)}" if all(meanings) else feature
