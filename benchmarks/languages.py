"""Train hinshi with its defaults, python-crfsuite and UDPipe 1 on other languages' treebanks."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.contenders import Contender, hinshi_contender, time_command
from benchmarks.data import Data, accuracy, read_gold
from benchmarks.run import rate
from benchmarks.table import Row, Table, write_json
from hinshi.errors import HinshiError

TREEBANKS = ("pt", "fr_sequoia", "af_afribooms", "vi_vtb", "ja_gsd")
# Each peer's name, and what it gives.
PEERS = {"crfsuite": ("python-crfsuite", ["upos"]), "udpipe": ("UDPipe 1", ["upos", "feats"])}
TAGGERS = ("hinshi", *PEERS)
ROUNDS = 5


def measure(tagger: Contender, test: Path) -> Row:
    """The accuracy of each tag set that the test set has, and then its speed."""
    scores: Row = {}
    speeds: Row = {}
    for tagset in ("upos", "feats"):
        words, gold = read_gold(test, tagset)
        if tagset in tagger.models and any(tag != "_" for tags in gold for tag in tags):
            name = tagset.upper()
            scores[f"{name} %"] = accuracy(
                tagger.run("tags", tagset, sentences=words), gold, tagset
            )
            rounds = ROUNDS if tagger.module == "hinshi" else 1  # Its call takes milliseconds.
            times = (tagger.run("batch", tagset, sentences=words) for _ in range(rounds))
            speeds[f"{name}, tokens/s"] = median(map(rate, times))
    return scores | speeds


def compare(data: Data, name: str, taggers: Sequence[str]) -> Iterator[Row]:
    train, test = data.treebank(name, "train", "dev"), data.treebank(name, "test")

    def row(tagger: Contender, files: Iterable[Path], seconds: float) -> Row:
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        costs = {"model, MB": megabytes, "training, CPU s": seconds}
        return {"treebank": name, "tagger": tagger.name, **measure(tagger, test), **costs}

    if "hinshi" in taggers:
        with TemporaryDirectory(dir=data.work) as folder:
            model = Path(folder, "model.hinshi")
            training = time_command("train", train, "-o", model)
            yield row(hinshi_contender(model), [model], training["cpu_seconds"])
    for module, (peer, tagsets) in PEERS.items():
        if module in taggers:
            model = data.trained(module, train, "upos")
            tagger = Contender(peer, module, dict.fromkeys(tagsets, model))
            yield row(tagger, model.glob("model.*"), float((model / "seconds").read_text()))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.languages", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with treebanks/ and languages/")
    parser.add_argument("--treebanks", nargs="+", default=TREEBANKS, metavar="NAME")
    parser.add_argument("--work", type=Path, default=Path("work/benchmarks"), help="for the cache")
    parser.add_argument("--json", type=Path, help="default: languages.json in the work folder")
    parser.add_argument("--taggers", nargs="+", choices=TAGGERS, default=TAGGERS)
    options = parser.parse_args(argv)

    options.work.mkdir(parents=True, exist_ok=True)
    data = Data(options.data, options.work)
    try:
        rows = [row for name in options.treebanks for row in compare(data, name, options.taggers)]
    except HinshiError as error:
        parser.exit(1, f"{error}\n")
    table = Table("Other languages", rows)
    print(table.markdown())
    write_json(options.json or options.work / "languages.json", {}, [table])


if __name__ == "__main__":
    main()
