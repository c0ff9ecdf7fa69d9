"""The meanings of the features of Universal Dependencies."""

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
        "SCONJ subordinating conjunction; VERB verb; NUM numeral",
    ),
    "Foreign": ("foreign word", "Yes yes"),
    "Gender": ("gender", "Masc masculine; Fem feminine; Neut neuter; Com common"),
    "Gender[psor]": ("possessor's gender", "Masc masculine; Fem feminine; Neut neuter"),
    "Hyph": ("part of a hyphenated word", "Yes yes"),
    "InflClass": ("inflection", "Ind indeclinable"),
    "Mood": (
        "mood",
        "Ind indicative; Imp imperative; Sub subjunctive; Cnd conditional; Opt optative; "
        "Pot potential; Jus jussive",
    ),
    "NameType": (
        "kind of name",
        "Giv given name; Sur surname; Pat patronymic; Prs person; Geo place; Com organisation; "
        "Pro product; Zoo animal; Oth other",
    ),
    "Number": (
        "number",
        "Sing singular; Plur plural; Dual dual; Ptan plural only; Coll collective",
    ),
    "Number[psor]": ("possessor's number", "Sing singular; Plur plural"),
    "NumForm": (
        "how a number is written",
        "Word in letters; Digit in digits; Roman in Roman numerals; Combi in digits and letters",
    ),
    "NumType": (
        "kind of number",
        "Card cardinal; Ord ordinal; Mult multiplicative; Frac fraction; Range range; Sets sets",
    ),
    "PartType": ("kind of particle", "Int interrogative"),
    "Person": ("person", "1 first; 2 second; 3 third; 0 impersonal"),
    "Polarity": ("polarity", "Pos affirmative; Neg negative"),
    "Polite": ("politeness", "Infm informal; Form formal; Elev elevating; Humb humbling"),
    "Poss": ("possessive", "Yes yes"),
    "PrepCase": ("form after a preposition", "Pre used there; Npr not used there"),
    "PronType": (
        "kind of pronoun, determiner or adverb",
        "Prs personal; Art article; Dem demonstrative; Int interrogative; Rel relative; "
        "Ind indefinite; Neg negative; Tot total; Rcp reciprocal; Emp emphatic; Exc exclamative",
    ),
    "PunctSide": ("side of a pair of marks", "Ini opening; Fin closing"),
    "PunctType": (
        "kind of mark",
        "Peri full stop; Comm comma; Colo colon; Semi semicolon; Qest question mark; "
        "Excl exclamation mark; Quot quotation mark; Brck bracket; Dash dash; Elip ellipsis",
    ),
    "Reflex": ("reflexive", "Yes yes"),
    "Style": (
        "style",
        "Arch archaic; Coll colloquial; Expr expressive; Form formal; Slng slang; Vrnc vernacular",
    ),
    "Tense": ("tense", "Pres present; Past past; Fut future; Imp imperfect; Pqp pluperfect"),
    "Typo": ("misspelt", "Yes yes"),
    "Variant": ("variant", "Short short form"),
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
