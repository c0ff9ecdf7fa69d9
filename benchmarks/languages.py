"""Train hinshi with its defaults, python-crfsuite and UDPipe 1 on other languages' treebanks."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.contenders import Contender, hinshi_contender, time_command
from benchmarks.data import Data, accuracy, read_gold
from benchmarks.table import Row, Table, write_json
from benchmarks.taggers.udpipe import ITERATIONS
from hinshi.errors import HinshiError

TREEBANKS = ("fr_sequoia", "af_afribooms", "vi_vtb", "ja_gsd")
PEERS = {"crfsuite": "python-crfsuite", "udpipe": "UDPipe 1"}
NOTE = (
    "UPOS on the test set with gold tokens, and CPU seconds of training on one thread. No tagger "
    "is given a dev file; a treebank with no training file is trained on its dev file. UDPipe "
    f"runs {ITERATIONS} iterations, where its default is 20."
)


def compare(data: Data, name: str, peers_only: bool) -> Row:
    has_train = any((data.folder / "treebanks" / name).glob("*-train.conllu"))
    train = data.treebank(name, "train" if has_train else "dev")
    words, gold = read_gold(data.treebank(name, "test"), "upos")
    row: Row = {"treebank": name}

    def add(tagger: Contender, seconds: float) -> None:
        row[f"{tagger.name} %"] = accuracy(tagger.run("tags", "upos", sentences=words), gold)
        row[f"{tagger.name}, s"] = seconds

    if not peers_only:
        with TemporaryDirectory(dir=data.work) as folder:
            model = Path(folder, "model.hinshi")
            training = time_command("train", train, "-o", model)
            add(hinshi_contender(model), training["cpu_seconds"])
    for module, peer in PEERS.items():
        model = data.trained(module, train, "upos")
        add(Contender(peer, module, {"upos": model}), float((model / "seconds").read_text()))
    return row


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.languages", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with treebanks/")
    parser.add_argument("--treebanks", nargs="+", default=TREEBANKS, metavar="NAME")
    parser.add_argument("--work", type=Path, default=Path("work/benchmarks"), help="for the cache")
    parser.add_argument("--json", type=Path, help="default: languages.json in the work folder")
    parser.add_argument("--peers-only", action="store_true")
    options = parser.parse_args(argv)

    options.work.mkdir(parents=True, exist_ok=True)
    data = Data(options.data, options.work)
    try:
        rows = [compare(data, name, options.peers_only) for name in options.treebanks]
    except HinshiError as error:
        parser.exit(1, f"{error}\n")
    table = Table("Other languages", rows, NOTE)
    print(table.markdown())
    write_json(options.json or options.work / "languages.json", {}, [table])


if __name__ == "__main__":
    main()
