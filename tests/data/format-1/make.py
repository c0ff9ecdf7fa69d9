"""Train the models in this folder and record their results. It needs hinshi at commit cc9f16f."""

import json
import random
import sys
import tempfile
from pathlib import Path

import hinshi
from hinshi.corpus import Sentence
from hinshi.formats import read_tagged
from hinshi.training import train

HERE = Path(__file__).parent
TRAIN, DEV = (Path(sys.argv[1]) / name for name in ("train.conllu", "dev.conllu"))
TEXT = (
    "The cat sleeps in the garden. Birds don't eat cakes, and Tom's brother can't sell 2 horses!\n"
    "We will book a room in Oslo (e.g. at www.example.com) for $3.50. Is the SOUP warm?\n\n"
    "“Open the door,” she said. We like sonic. The wombat and a numbat were painting quietly.\n"
    "Zoë's naïve well-known friends visited 東京 twice 🙂 Whee\n\n"
    "the old sailors clean boats that the small dogs watch when a bird sings and cats walk to work"
)
SMALL = {"word_values": 8, "spelling_values": 6, "mix_units": 7, "epochs": 8}
POOLED = [{"pooling": "l2", "units": 3, "group": 2}, {"pooling": "maxout", "units": 5, "group": 2}]
DISTILLED = SMALL | {
    "rare_values": 4,
    "vector_units": 5,
    "layers": [{"pooling": "l2", "units": 6, "group": 2}],
    "second_layers": [{"pooling": "relu", "units": 9}],
    "first_margin": 3.0,
    "second_margin": 1.5,
    "epochs": 4,
}


def silver_and_vectors(folder: Path) -> dict[str, Path]:
    """The treebank with words swapped for others of their tags, and random vectors."""
    draw, gold = random.Random(0), list(read_tagged(TRAIN))
    rows = [list(zip(each.forms, each.upos, each.xpos, strict=True)) for each in gold]
    words = [word for sentence in rows for word in sentence]
    with (folder / "silver.tsv").open("w") as file:
        for sentence in rows * 8:
            for _, upos, xpos in sentence:
                form = draw.choice([word[0] for word in words if word[1:] == (upos, xpos)])
                print(form, f"{upos} 0.9 X 0.1", xpos, sep="\t", file=file)
            print(file=file)
    with (folder / "vectors.txt").open("w") as file:
        for form in sorted({word[0].lower() for word in words} | {"wombat", "numbat"}):
            print(form, *(f"{draw.gauss(0, 1):.3f}" for _ in range(6)), file=file)
    return {"silver": folder / "silver.tsv", "vectors": folder / "vectors.txt"}


def make(name: str, treebank: object = TRAIN, **options: object) -> None:
    train(treebank, HERE / f"{name}.hinshi", dev=DEV, **options)
    sentences = hinshi.load(HERE / f"{name}.hinshi").tag_text(TEXT)
    lines = [json.dumps(each, ensure_ascii=False) for each in (TEXT, *sentences)]
    (HERE / f"{name}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


make("default", settings=SMALL | {"layers": POOLED})
make("paper-deep", preset="paper-deep", settings={"layers": POOLED})
with tempfile.TemporaryDirectory() as temporary:
    make("distilled", settings=DISTILLED, **silver_and_vectors(Path(temporary)))
gene = Sentence(
    ["We", "like", "sonic", "."], ["PRON", "VERB", "GENE", "PUNCT"], ["PRP", "VBP", "GN", "."]
)
make(
    "adapted",
    [gene] * 20 + list(read_tagged(TRAIN)),
    init=HERE / "distilled.hinshi",
    settings={"epochs": 3, "rate": 0.003},
)
