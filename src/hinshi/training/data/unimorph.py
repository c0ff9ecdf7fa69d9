"""UniMorph's labels, such as V;IND;FUT;1;SG, as a UPOS and Universal Dependencies' features."""

from __future__ import annotations

import re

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
# For each feature, UniMorph's label and then the value that it stands for.
VALUES = {
    "Animacy": "ANIM Anim, INAN Inan, HUM Hum",
    "Aspect": "IPFV Imp, PFV Perf, PROG Prog, HAB Hab",
    "Case": "NOM Nom, ACC Acc, GEN Gen, DAT Dat, INS Ins, VOC Voc, LOC Loc, ABL Abl, ERG Erg, "
    "ABS Abs, ESS Ess, PRT Par, TRANS Tra, COM Com, PRIV Abe, TERM Ter, IN+ESS Ine, IN+ALL Ill, "
    "IN+ABL Ela, AT+ESS Ade, AT+ALL All, AT+ABL Abl, ALL All",
    "Definite": "DEF Def, INDF Ind",
    "Degree": "CMPR Cmp, SPRL Sup",
    "Gender": "MASC Masc, FEM Fem, NEUT Neut, MASC+FEM Com",
    "Mood": "IND Ind, SBJV Sub, IMP Imp, COND Cnd, POT Pot, OPT Opt",
    "Number": "SG Sing, PL Plur, DU Dual",
    "Person": "1 1, 2 2, 3 3",
    "Polarity": "POS Pos, NEG Neg",
    "Polite": "FORM Form, INFM Infm",
    "Tense": "PRS Pres, PST Past, FUT Fut",
    "VerbForm": "FIN Fin, NFIN Inf, V.PTCP Part, V.CVB Conv, V.MSDR Ger",
    "Voice": "ACT Act, PASS Pass, MID Mid",
}
FEATURE_OF = {
    pair.split()[0]: (name, pair.split()[1])
    for name, pairs in VALUES.items()
    for pair in pairs.split(", ")
}


def labels_of(text: str) -> list[str]:
    """UniMorph 4 groups some labels in brackets, as in N;NOM(SG)."""
    return [label for label in re.split(r"[;(),\s]+", text.upper()) if label]


def is_bundle(text: str) -> bool:
    labels = labels_of(text)
    return "=" not in text and ";" in text and any(label in UPOS_OF for label in labels)


def read_bundle(text: str) -> tuple[str, str]:
    """The UPOS, or "" if there is none, and the features. Unknown labels are left out."""
    labels = labels_of(text)
    upos = next((UPOS_OF[label] for label in labels if label in UPOS_OF), "")
    features = dict(FEATURE_OF[label] for label in labels if label in FEATURE_OF)
    if upos == "VERB" and ("Mood" in features or "Person" in features):
        features.setdefault("VerbForm", "Fin")
    return upos, "|".join(f"{name}={value}" for name, value in sorted(features.items()))
