"""Train the models in this folder and record their results. It needs hinshi at commit 9dd554e."""

import json
import random
import runpy
import sys
import tempfile
from pathlib import Path

import hinshi
from hinshi.formats import read_tagged
from hinshi.training import train

HERE = Path(__file__).parent
TESTS = Path(sys.argv[1])
TRAIN = list(read_tagged(TESTS / "data" / "train.conllu"))
DEV = TESTS / "data" / "dev.conllu"
Sentence = type(TRAIN[0])

# Much of it is written in ways that later formats read differently.
TEXT = (
    "The cat sleeps in the garden. Birds don't eat cakes, and Tom's brother can't sell 2 horses!\n"
    "We will book a room in Oslo (e.g. at www.example.com) for $3,500.50. Is the SOUP warm?\n\n"
    "“Open the door,” she said. We like sonic. The geese and two oxen were paint\u00ading.\n"
    "Zoe\u0308’s naïve well‐known friends ﬂed to 東京 twice 👩\u200d🚀 Whee\n\n"
    "She isn´t here, they`re late and ＤＯＧＳ can‘t swim.² It was the ﬁrst time that we had\n"
    "\fwalked. We bought BRK.B from Yahoo! Japan. No. 20 people paid. Lehrer:innen sing.\n\n"
    "the old sailors clean boats. the small dogs watch when a bird sings and cats walk to work"
)
UNSPACED_TEXT = (
    "猫が魚を見た。学生はﾃﾚﾋﾞから逃げました。「先生と、友達です。」「子供がＴＶを見た。」"
    "電車（２台）と、コーヒーです！\n\n新聞が猫を見た"
)
SMALL = {
    "word": {"lexical_units": 8, "spelling_units": 6, "mix_units": 7},
    "stages.window.layers": [{"pooling": "l2", "units": 6, "group": 2}],
    "stages.sentence": {"units": 16, "scan_units": 16, "hidden_units": [16, 16]},
    "head.units": 8,
    "epochs": 8,
}
DISTILLED = SMALL | {
    "word": SMALL["word"] | {"rare_units": 4, "vector_units": 5},
    "stages.context.layers": [{"pooling": "relu", "units": 9}],
    "epochs": 4,
}


def silver_and_vectors(folder: Path) -> dict[str, Path]:
    """The treebank with words swapped for others of their tags, and random vectors."""
    draw = random.Random(0)
    rows = [list(zip(each.forms, each.upos, each.xpos, strict=True)) for each in TRAIN]
    words = [word for sentence in rows for word in sentence]
    with (folder / "silver.tsv").open("w") as file:
        for sentence in rows * 8:
            for _, upos, xpos in sentence:
                form = draw.choice([word[0] for word in words if word[1:] == (upos, xpos)])
                print(form, f"{upos} 0.9 X 0.1", xpos, sep="\t", file=file)
            print(file=file)
    with (folder / "vectors.txt").open("w") as file:
        for form in sorted({word[0].lower() for word in words} | {"geese", "oxen"}):
            print(form, *(f"{draw.gauss(0, 1):.3f}" for _ in range(6)), file=file)
    return {"silver": folder / "silver.tsv", "vectors": folder / "vectors.txt"}


def make(name: str, treebank: object, text: str = TEXT, **options: object) -> None:
    path = HERE / f"{name}.hinshi"
    train(treebank, path, **options)
    lines = [json.dumps(text)]
    lines += [json.dumps(each) for each in hinshi.load(path).tag_text(text)]
    path.with_suffix(".jsonl").write_text("\n".join(lines) + "\n")


with tempfile.TemporaryDirectory() as temporary:
    dictionary = Path(temporary) / "dictionary.tsv"
    dictionary.write_text(
        "form\tlemma\ttag\ngeese\tgoose\tNOUN\noxen\tox\tNOUN\nfled\tflee\tVERB\n"
    )
    make("default", TRAIN, dev=DEV, settings=SMALL, dictionary=dictionary)
    make("distilled", TRAIN, dev=DEV, settings=DISTILLED, **silver_and_vectors(Path(temporary)))
gene = Sentence(
    ["We", "like", "sonic", "."], ["PRON", "VERB", "GENE", "PUNCT"], ["PRP", "VBP", "GN", "."]
)
make("adapted", TRAIN + [gene] * 20, init=HERE / "distilled.hinshi", settings={"epochs": 3})

unspaced = list(runpy.run_path(TESTS / "unspaced_fixtures.py")["treebank"]())
make("unspaced", unspaced, UNSPACED_TEXT, settings=SMALL | {"epochs": 3})
