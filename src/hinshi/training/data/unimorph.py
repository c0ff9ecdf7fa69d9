"""Converting UniMorph's labels, such as V;IND;FUT;1;SG, to a UPOS and universal features."""

from __future__ import annotations

import re

from hinshi.feats import format_feats

UPOS_OF = {
    "N": "NOUN",
    "PROPN": "PROPN",
    "ADJ": "ADJ",
    "ADV": "ADV",
    "PRO": "PRON",
    "DET": "DET",
    "ART": "DET",
    "NUM": "NUM",
    "AUX": "AUX",
    "V": "VERB",
    "V.PTCP": "VERB",
    "V.CVB": "VERB",
    "V.MSDR": "VERB",
}
# For each universal feature, the value that each of UniMorph's labels stands for.
VALUES = {
    "Animacy": {"ANIM": "Anim", "INAN": "Inan", "HUM": "Hum"},
    "Aspect": {"IPFV": "Imp", "PFV": "Perf", "PROG": "Prog", "HAB": "Hab"},
    "Case": {
        "NOM": "Nom",
        "ACC": "Acc",
        "GEN": "Gen",
        "DAT": "Dat",
        "INS": "Ins",
        "VOC": "Voc",
        "LOC": "Loc",
        "ABL": "Abl",
        "ERG": "Erg",
        "ABS": "Abs",
        "ESS": "Ess",
        "PRT": "Par",
        "TRANS": "Tra",
        "COM": "Com",
        "PRIV": "Abe",
        "TERM": "Ter",
        "IN+ESS": "Ine",
        "IN+ALL": "Ill",
        "IN+ABL": "Ela",
        "AT+ESS": "Ade",
        "AT+ALL": "All",
        "AT+ABL": "Abl",
        "ALL": "All",
    },
    "Definite": {"DEF": "Def", "INDF": "Ind"},
    "Degree": {"CMPR": "Cmp", "SPRL": "Sup"},
    "Gender": {"MASC": "Masc", "FEM": "Fem", "NEUT": "Neut", "MASC+FEM": "Com"},
    "Mood": {"IND": "Ind", "SBJV": "Sub", "IMP": "Imp", "COND": "Cnd", "POT": "Pot", "OPT": "Opt"},
    "Number": {"SG": "Sing", "PL": "Plur", "DU": "Dual"},
    "Person": {"1": "1", "2": "2", "3": "3"},
    "Polarity": {"POS": "Pos", "NEG": "Neg"},
    "Polite": {"FORM": "Form", "INFM": "Infm"},
    "Tense": {"PRS": "Pres", "PST": "Past", "FUT": "Fut"},
    "VerbForm": {"FIN": "Fin", "NFIN": "Inf", "V.PTCP": "Part", "V.CVB": "Conv", "V.MSDR": "Ger"},
    "Voice": {"ACT": "Act", "PASS": "Pass", "MID": "Mid"},
}
FEATURE_OF = {
    label: (name, value) for name, values in VALUES.items() for label, value in values.items()
}


def is_bundle(text: str) -> bool:
    """Return whether text is a bundle of UniMorph's labels that includes a part of speech."""
    if "=" in text or ";" not in text:
        return False
    return any(label in UPOS_OF for label in _split_labels(text))


def read_bundle(text: str) -> tuple[str, str]:
    """Return a bundle's UPOS and features. Either may be "". Unknown labels are ignored."""
    labels = _split_labels(text)
    upos = next((UPOS_OF[label] for label in labels if label in UPOS_OF), "")
    features = dict(FEATURE_OF[label] for label in labels if label in FEATURE_OF)
    if not features:
        return upos, ""  # In a dictionary, this means "not given", unlike "_".
    if upos == "VERB" and ("Mood" in features or "Person" in features):
        features.setdefault("VerbForm", "Fin")
    return upos, format_feats({name: [value] for name, value in features.items()})


def _split_labels(text: str) -> list[str]:
    """Split at semicolons, and also at the brackets of UniMorph 4, as in N;NOM(SG)."""
    return [label for label in re.split(r"[;(),\s]+", text.upper()) if label]
