from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

from hinshi.display import TaggedText
from hinshi.tokens import Token

class ModelError(ValueError): ...

class Tensors:
    def add(self, name: str, kind: str, shape: Sequence[int], data: bytes, /) -> None: ...
    def strings(self, name: str, /) -> list[str]: ...
    def unread(self) -> list[str]: ...
    def entries(self) -> list[tuple[str, str, list[int], bytes]]: ...

class KeyIndex:
    def __init__(self, tensors: Tensors, name: str, /) -> None: ...
    def __contains__(self, key: int, /) -> bool: ...

def text_key(text: str, /) -> int: ...

# Tagging

class Column(Enum):
    upos = 0
    xpos = 1
    feats = 2

class EntryTable:
    def add(self, word: str, constraint: int, lemma: str, /) -> int: ...
    def __len__(self) -> int: ...

class Lexicon:
    def __init__(
        self,
        analysis_count: int,
        constraints: list[list[int]],
        tags: EntryTable,
        lemmas: EntryTable,
        names: int,
        /,
    ) -> None: ...
    def tags(self) -> list[tuple[str, int, str]]: ...
    def lemmas(self) -> list[tuple[str, int, str]]: ...
    def __contains__(self, word: str, /) -> bool: ...

class Engine:
    def __init__(
        self,
        tensors: Tensors,
        kernel: int,
        is_fast: bool,
        lexicon: Lexicon,
        /,
    ) -> None: ...
    @property
    def kernel(self) -> str: ...
    def tag(self, words: Iterable[str], column: Column, names: tuple[str, ...]) -> list[str]: ...
    def tag_batch(
        self,
        sentences: Iterable[Iterable[str]],
        column: Column,
        names: tuple[str, ...],
        threads: int,
        /,
    ) -> list[list[str]]: ...
    def best_tags(
        self, words: Iterable[str], column: Column, names: tuple[str, ...], most: int
    ) -> list[list[tuple[str, float]]]: ...
    def deciding_stages(self, words: Iterable[str], /) -> list[int]: ...

def kernel_names() -> list[str]: ...
def analyses(tensors: Tensors, /) -> list[tuple[str, ...]]: ...

# Features, for training; the arrays are NumPy's

ATTRIBUTES: tuple[str, ...]
BOUNDARY_KEY: int
UNSEEN_KEY: int
FIRST_TAG_KEY: int
LONGEST_REACH: int
LONGEST_PIECE: int
PIECE_OVERLAP: int
LANES: int
GATE_RADIUS: int
GATE_WIDTH: int

def write_attributes(words: Iterable[str], out: Any) -> None: ...
def write_features(tensors: Tensors, attributes: Any, neighbours: Any, out: Any) -> None: ...

# Text and formats

class Pipeline:
    def __init__(self, tensors: Tensors, engine: Engine, /) -> None: ...
    @property
    def can_segment(self) -> bool: ...

class TokenMaker:
    def __init__(
        self, pipeline: Pipeline, token_type: type[Token], text_type: type[TaggedText], /
    ) -> None: ...
    def tag_texts(self, texts: list[str], sentence_per_line: bool, /) -> list[TaggedText]: ...
    def tag_block(self, converter: Converter, input: bytes, /) -> list[list[Token]]: ...
    def tag_words(self, words: Iterable[str]) -> list[Token]: ...

class FormatError(ValueError): ...

class Format(Enum):
    text = 0
    tokens = 1
    conllu = 2
    inline = 3
    vertical = 4
    jsonl = 5
    csv = 6
    tsv = 7

class Output:
    @property
    def sentence_numbers(self) -> int: ...
    @property
    def word_spans(self) -> tuple[list[int], list[int]]: ...
    def numbered(self, first: int, /) -> bytes: ...

class Converter:
    def __init__(
        self,
        pipeline: Pipeline,
        source: Format,
        target: Format,
        column: Column,
        sentence_per_line: bool,
        layout: object = None,
    ) -> None: ...
    def cut(self, input: bytearray, /) -> tuple[int, int]: ...
    def convert(self, input: bytes, before: bytes = b"", offset: int = 0) -> Output: ...
    def convert_records(
        self, records: list[tuple[bytes, str | list[str] | None, bytes]], /
    ) -> tuple[Output, int]: ...

SEGMENTER_EXAMPLE_SIZE: int

class Segmenter:
    def __init__(self, tensors: Tensors, /) -> None: ...
    @property
    def can_segment(self) -> bool: ...
    def segment(
        self, text: bytes, sentence_per_line: bool, /
    ) -> list[list[tuple[str, int, int, bool]]]: ...
    def cut(self, text: bytes, sentence_per_line: bool, /) -> tuple[int, int]: ...

def segmenter_examples(tensors: Tensors, text: bytes, answers: bytes, wanted: int, /) -> bytes: ...
def token_key(token: str, /) -> int: ...
def fold_token(token: str, /) -> str: ...

# NLTK

def with_tags(
    words: list[str], tags: list[str], overrides: dict[str, str], /
) -> list[tuple[str, str]]: ...

# Lemmas

class Lemmatiser:
    def __init__(self, tensors: Tensors, /) -> None: ...
    def lemmas(self, forms: Sequence[str], analyses: Sequence[int], /) -> list[str]: ...

def compose_accents(text: str, /) -> str: ...
def neighbour_features(
    forms: Sequence[str], analyses: Sequence[tuple[str, str, str]], word: int, /
) -> list[int]: ...
def numbers_key(seed: int, numbers: Sequence[int], /) -> int: ...

# Arrow

LONGEST_ARROW_ROW: int

def sentence_columns(converter: Converter, input: bytes, /) -> tuple[Any, Any]: ...

class ArrowRows:
    def __init__(
        self, strings: tuple[Any, ...], lists: tuple[Any, ...], first_string: int, /
    ) -> None: ...
    def cut(self, begin: int, /) -> int: ...
    def tags(self, engine: Engine, begin: int, end: int, column: Column, /) -> tuple[Any, ...]: ...
    def tokens(
        self, pipeline: Pipeline, begin: int, end: int, sentence_per_line: bool, /
    ) -> tuple[Any, ...]: ...
