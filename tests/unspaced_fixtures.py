"""A toy Japanese treebank, and a short way to write how a text is tokenized."""

from itertools import product

from hinshi.formats import Sentence

NOUNS = ["猫", "学生", "先生", "電車", "テレビ", "子供", "友達", "コーヒー", "魚", "新聞"]
PATTERNS = [
    "{}/NOUN が/ADP {}/NOUN を/ADP 見/VERB た/AUX 。/PUNCT",
    "{}/NOUN は/ADP {}/NOUN から/ADP 逃げ/VERB まし/AUX た/AUX 。/PUNCT",
    "{}/NOUN と/ADP 、/PUNCT {}/NOUN です/AUX 。/PUNCT",
]


def treebank():
    for pair, pattern in product(product(NOUNS, repeat=2), PATTERNS):
        forms, upos = zip(*(word.split("/") for word in pattern.format(*pair).split()), strict=True)
        count = len(forms)
        yield Sentence(list(forms), list(upos), xpos=[None] * count, space_after=[False] * count)


def cut(tagger, text):
    return " ‖ ".join("|".join(t.form for t in sentence) for sentence in tagger.tag_text(text))
