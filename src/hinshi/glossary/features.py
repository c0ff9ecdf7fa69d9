"""The meanings of the features of Universal Dependencies."""

from typing import NamedTuple


class Feature(NamedTuple):
    meaning: str
    values: dict[str, str]  # Maps each value to its meaning.


FEATURES = {
    "Abbr": Feature("abbreviation", {"Yes": "yes"}),
    "AdpType": Feature(
        "type of adposition",
        {
            "Prep": "preposition",
            "Post": "postposition",
            "Voc": "vocalized preposition",
            "Comprep": "part of a compound preposition",
        },
    ),
    "Animacy": Feature(
        "animacy",
        {"Anim": "animate", "Inan": "inanimate", "Hum": "human", "Nhum": "not human"},
    ),
    "Animacy[gram]": Feature("grammatical animacy", {"Anim": "animate", "Inan": "inanimate"}),
    "Aspect": Feature(
        "aspect",
        {
            "Imp": "imperfective",
            "Perf": "perfective",
            "Prog": "progressive",
            "Hab": "habitual",
            "Iter": "iterative",
            "Prosp": "prospective",
        },
    ),
    "BadStyle": Feature("nonstandard word", {"Yes": "yes"}),
    "Case": Feature(
        "case",
        {
            "Nom": "nominative",
            "Acc": "accusative",
            "Gen": "genitive",
            "Dat": "dative",
            "Ins": "instrumental",
            "Loc": "locative",
            "Voc": "vocative",
            "Abl": "ablative",
            "Par": "partitive",
            "Com": "comitative",
            "Erg": "ergative",
            "Abs": "absolutive",
            "Ess": "essive",
            "Tra": "translative",
            "Ine": "inessive",
            "Ill": "illative",
            "Ela": "elative",
            "Ade": "adessive",
            "All": "allative",
            "Abe": "abessive",
        },
    ),
    "Clitic": Feature(
        "clitic",
        {
            "Yes": "yes",
            "Han": "-han",
            "Ka": "-ka",
            "Kaan": "-kaan",
            "Kin": "-kin",
            "Ko": "-ko",
            "Pa": "-pa",
            "S": "-s",
        },
    ),
    "Clusivity": Feature("clusivity", {"In": "inclusive", "Ex": "exclusive"}),
    "Connegative": Feature("verb form used with a negative auxiliary", {"Yes": "yes"}),
    "Definite": Feature(
        "definiteness",
        {"Def": "definite", "Ind": "indefinite", "Cons": "construct state"},
    ),
    "Degree": Feature(
        "degree",
        {
            "Pos": "positive",
            "Cmp": "comparative",
            "Sup": "superlative",
            "Abs": "absolute superlative",
            "Dim": "diminutive",
        },
    ),
    "Derivation": Feature(
        "derivational suffix",
        {
            "Inen": "-inen",
            "Ja": "-ja",
            "Lainen": "-lainen",
            "Llinen": "-llinen",
            "Minen": "-minen",
            "Sti": "-sti",
            "Ton": "-ton",
            "Ttain": "-ttain",
            "U": "-u",
            "Vs": "-uus",
        },
    ),
    "Evident": Feature("evidentiality", {"Fh": "firsthand", "Nfh": "not firsthand"}),
    "ExtPos": Feature(
        "part of speech of the fixed expression that starts with this word",
        {
            "ADJ": "adjective",
            "ADP": "adposition",
            "ADV": "adverb",
            "AUX": "auxiliary",
            "CCONJ": "coordinating conjunction",
            "DET": "determiner",
            "INTJ": "interjection",
            "NOUN": "noun",
            "PRON": "pronoun",
            "PROPN": "proper noun",
            "SCONJ": "subordinating conjunction",
            "VERB": "verb",
            "NUM": "numeral",
        },
    ),
    "Foreign": Feature("foreign word", {"Yes": "yes"}),
    "Gender": Feature(
        "gender",
        {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter", "Com": "common"},
    ),
    "Gender[psor]": Feature(
        "possessor's gender",
        {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"},
    ),
    "Hyph": Feature("part of a hyphenated word", {"Yes": "yes"}),
    "InfForm": Feature("form of the infinitive", {"1": "first", "2": "second", "3": "third"}),
    "InflClass": Feature("inflection class", {"Ind": "indeclinable"}),
    "Mood": Feature(
        "mood",
        {
            "Ind": "indicative",
            "Imp": "imperative",
            "Sub": "subjunctive",
            "Cnd": "conditional",
            "Opt": "optative",
            "Pot": "potential",
            "Jus": "jussive",
        },
    ),
    "NameType": Feature(
        "type of name",
        {
            "Giv": "given name",
            "Sur": "surname",
            "Pat": "patronymic",
            "Prs": "person",
            "Geo": "place",
            "Com": "organization",
            "Pro": "product",
            "Zoo": "animal",
            "Oth": "other",
        },
    ),
    "Number": Feature(
        "number",
        {
            "Sing": "singular",
            "Plur": "plural",
            "Dual": "dual",
            "Ptan": "plural only",
            "Coll": "collective",
        },
    ),
    "Number[psor]": Feature("possessor's number", {"Sing": "singular", "Plur": "plural"}),
    "NumForm": Feature(
        "written form of a numeral",
        {
            "Word": "in letters",
            "Digit": "in digits",
            "Roman": "in Roman numerals",
            "Combi": "in digits and letters",
        },
    ),
    "NumType": Feature(
        "type of numeral",
        {
            "Card": "cardinal",
            "Ord": "ordinal",
            "Mult": "multiplicative",
            "Frac": "fraction",
            "Range": "range",
            "Sets": "number of sets",
        },
    ),
    "PartForm": Feature(
        "form of the participle", {"Pres": "present", "Past": "past", "Agt": "agent"}
    ),
    "PartType": Feature("type of particle", {"Int": "interrogative", "Inf": "infinitive marker"}),
    "Person": Feature("person", {"1": "first", "2": "second", "3": "third", "0": "impersonal"}),
    "Person[psor]": Feature("possessor's person", {"1": "first", "2": "second", "3": "third"}),
    "Polarity": Feature("polarity", {"Pos": "affirmative", "Neg": "negative"}),
    "Polite": Feature(
        "politeness",
        {"Infm": "informal", "Form": "formal", "Elev": "honorific", "Humb": "humble"},
    ),
    "Position": Feature("position", {"Prenom": "before the noun", "Postnom": "after the noun"}),
    "Poss": Feature("possessive", {"Yes": "yes"}),
    "PrepCase": Feature(
        "prepositional form", {"Pre": "used after a preposition", "Npr": "used elsewhere"}
    ),
    "PronType": Feature(
        "type of pronoun, determiner or adverb",
        {
            "Prs": "personal",
            "Art": "article",
            "Dem": "demonstrative",
            "Int": "interrogative",
            "Rel": "relative",
            "Ind": "indefinite",
            "Neg": "negative",
            "Tot": "total",
            "Rcp": "reciprocal",
            "Emp": "emphatic",
            "Exc": "exclamative",
        },
    ),
    "PunctSide": Feature("side of paired punctuation", {"Ini": "opening", "Fin": "closing"}),
    "PunctType": Feature(
        "type of punctuation",
        {
            "Peri": "full stop",
            "Comm": "comma",
            "Colo": "colon",
            "Semi": "semicolon",
            "Qest": "question mark",
            "Excl": "exclamation mark",
            "Quot": "quotation mark",
            "Brck": "bracket",
            "Dash": "dash",
            "Elip": "ellipsis",
        },
    ),
    "Reflex": Feature("reflexive", {"Yes": "yes"}),
    "Strength": Feature("form of the pronoun", {"Strong": "strong", "Weak": "weak"}),
    "Style": Feature(
        "style",
        {
            "Arch": "archaic",
            "Coll": "colloquial",
            "Expr": "expressive",
            "Form": "formal",
            "Slng": "slang",
            "Vrnc": "vernacular",
        },
    ),
    "Tense": Feature(
        "tense",
        {
            "Pres": "present",
            "Past": "past",
            "Fut": "future",
            "Imp": "imperfect",
            "Pqp": "pluperfect",
        },
    ),
    "Typo": Feature("misspelled word", {"Yes": "yes"}),
    "Uninflect": Feature("uninflected word", {"Yes": "yes"}),
    "Variant": Feature("variant", {"Short": "short form"}),
    "VerbForm": Feature(
        "verb form",
        {
            "Fin": "finite",
            "Inf": "infinitive",
            "Part": "participle",
            "Ger": "gerund",
            "Conv": "converb",
            "Vnoun": "verbal noun",
            "Sup": "supine",
        },
    ),
    "Voice": Feature(
        "voice", {"Act": "active", "Pass": "passive", "Mid": "middle", "Cau": "causative"}
    ),
}
