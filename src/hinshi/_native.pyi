from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from hinshi.tokens import Token

class ModelError(ValueError): ...

class Tensors:
    def add(self, name: str, kind: str, shape: Sequence[int], data: bytes, /) -> None: ...
    def has(self, name: str, /) -> bool: ...
    def strings(self, name: str, /) -> list[str]: ...
    def entries(self) -> list[tuple[str, str, list[int], bytes]]: ...

class KeyIndex:
    def __init__(self, tensors: Tensors, name: str, /) -> None: ...
    def __contains__(self, key: int, /) -> bool: ...

def text_key(text: str, /) -> int: ...

# Tagging

class Engine:
    def __init__(
        self,
        tensors: Tensors,
        kernel: int,
        constraints: dict[str, int],
        allowed: list[list[int]],
        /,
    ) -> None: ...
    @property
    def kernel(self) -> str: ...
    def tag(self, words: Iterable[str], names: tuple[str, ...]) -> list[str]: ...
    def tag_batch(
        self, sentences: Iterable[Iterable[str]], names: tuple[str, ...], threads: int, /
    ) -> list[list[str]]: ...
    def likely_pairs(self, words: Iterable[str]) -> list[list[tuple[int, float]]]: ...

def kernel_names() -> list[str]: ...
def tag_pairs(tensors: Tensors, /) -> list[tuple[str, str]]: ...

# Features, for training; the arrays are NumPy's

ATTRIBUTES: tuple[str, ...]
BOUNDARY_KEY: int
UNSEEN_KEY: int
FIRST_TAG_KEY: int
LONGEST_REACH: int

def write_attributes(words: Iterable[str], out: Any) -> None: ...
def write_features(tensors: Tensors, attributes: Any, neighbours: Any, out: Any) -> None: ...

# Text and formats

class Pipeline:
    def __init__(self, tensors: Tensors, engine: Engine, /) -> None: ...
    @property
    def can_segment(self) -> bool: ...

class TokenMaker:
    def __init__(self, pipeline: Pipeline, token_type: type[Token], /) -> None: ...
    def tag_text(self, text: str, sentence_per_line: bool, /) -> list[list[Token]]: ...
    def tag_words(self, words: Iterable[str]) -> list[Token]: ...

class FormatError(ValueError): ...

class Format(Enum):
    text = 0
    tokens = 1
    conllu = 2
    inline = 3
    vertical = 4
    jsonl = 5

class Output:
    @property
    def sentence_numbers(self) -> int: ...
    def numbered(self, first: int, /) -> bytes: ...

class Converter:
    def __init__(
        self,
        pipeline: Pipeline,
        source: Format,
        target: Format,
        xpos: bool,
        sentence_per_line: bool,
        separator: str = "/",
        spaced: bool = False,
        marks_sentences: bool = False,
    ) -> None: ...
    def cut(self, input: bytearray, /) -> tuple[int, int]: ...
    def convert(self, input: bytes, /) -> Output: ...
    def convert_records(
        self, records: list[tuple[bytes, str | list[str] | None, bytes]], /
    ) -> tuple[Output, int]: ...
