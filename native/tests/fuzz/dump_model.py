"""Write a model's tensors in the plain form that native test programs read.

python native/tests/fuzz/dump_model.py OUT [MODEL]
"""

import sys
from pathlib import Path

import hinshi


def dump(tagger: hinshi.Tagger, path: Path) -> None:
    with path.open("wb") as file:
        for name, kind, shape, data in tagger.model.tensors.entries():
            file.write(" ".join(map(str, [name, kind, len(data), len(shape), *shape])).encode())
            file.write(b"\n" + data)


if __name__ == "__main__":
    dump(hinshi.load(*sys.argv[2:3]), Path(sys.argv[1]))
