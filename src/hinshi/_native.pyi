"""The C++ module that is built from native/. It is internal to hinshi."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any, TypeVar

from hinshi.display import TaggedText
from hinshi.tokens import Token

_Name = TypeVar("_Name")

class ModelError(ValueError):
    """A tensor is missing, or has the wrong type, shape or content."""

class Tensors:
    """The named arrays of a model."""

    def add(
        self,
        name: str,
        kind: str,
        shape: Sequence[int],
        data: bytes | memoryview,
        whole: object = None,
    ) -> None:
        """Add a tensor. `kind` is a safetensors type, such as "F32".

        If `whole` is given, `data` must be a view of it. The data is then not copied, so `whole`
        must never change.
        """

    def __contains__(self, name: str, /) -> bool: ...
    def strings(self, name: str, /) -> list[str]:
        """Return the strings that a tensor of bytes holds."""

    def unread(self) -> list[str]:
        """Return the names of the tensors that no native code has read."""

    def entries(self) -> list[tuple[str, str, list[int], bytes]]:
        """Return the name, kind, shape and data of every tensor."""

class KeyIndex:
    """The set of keys in one sorted tensor."""

    def __init__(self, tensors: Tensors, name: str, /) -> None: ...
    def __contains__(self, key: int, /) -> bool: ...

def is_symbol_word(word: str, /) -> bool:
    """Return whether the word starts with punctuation or a symbol, and has no letter or number."""

def text_key(text: str, /) -> int:
    """Return the 32-bit hash under which models store a string."""

# Tagging

class Column(Enum):
    upos = 0
    xpos = 1
    feats = 2

class EntryTable:
    """The entries of a user's lexicon, while it is being built."""

    def add(self, word: str, constraint: int, lemma: str, /) -> int:
        """Add an entry. Return the constraint of the word's previous entry, or 0."""

    def __len__(self) -> int: ...

class NormalForm:
    """The Unicode normalization that a model's network applies to words."""

    def __init__(self, tensors: Tensors = ..., /) -> None: ...
    def of(self, word: str, /) -> str:
        """Return the normalized word."""

class Lexicon:
    """A user's lexicon. Creating it empties the two tables that are passed in.

    A constraint is a sorted list of allowed analyses. Entries refer to constraints by number,
    from 1, and 0 allows everything.
    """

    def __init__(
        self,
        analysis_count: int,
        constraints: list[list[int]],
        tags: EntryTable,
        lemmas: EntryTable,
        proper_nouns: int,
        model: Tensors,
        /,
    ) -> None: ...
    def tags(self) -> list[tuple[str, int, str]]:
        """Return the word, constraint and lemma of each entry that restricts tags."""

    def lemmas(self) -> list[tuple[str, int, str]]:
        """Return the word, constraint and lemma of each entry that sets a lemma."""

    def __contains__(self, word: str, /) -> bool: ...

class Engine:
    """Tags tokenized sentences. `kernel` is an index into `kernel_names()`.

    In the methods, `names` has the object to return for each analysis of the model.
    """

    def __init__(
        self,
        tensors: Tensors,
        kernel: int,
        is_fast: bool,
        lexicon: Lexicon | None,
    ) -> None: ...
    @property
    def kernel(self) -> str: ...
    def tag(self, words: Iterable[str], column: Column, names: tuple[str, ...]) -> list[str]: ...
    def tag_batch(
        self,
        sentences: Iterable[Iterable[str]],
        column: Column,
        names: tuple[_Name, ...],
        threads: int,
        /,
    ) -> list[list[_Name]]: ...
    def best_tags(
        self, words: Iterable[str], column: Column, names: tuple[str, ...], limit: int
    ) -> list[list[tuple[str, float]]]:
        """Return up to `limit` tags for each word, with their probabilities."""

    def deciding_stages(self, words: Iterable[str], /) -> list[int]:
        """Return the index of the stage that decides each word."""

def kernel_names() -> list[str]:
    """Return the kernels that this CPU can run, the fastest first."""

def analyses(tensors: Tensors, /) -> list[tuple[str, ...]]:
    """Return the UPOS, XPOS and features of each analysis of a model."""

# Features for training. The arrays are NumPy arrays.

ATTRIBUTES: tuple[str, ...]
BOUNDARY_KEY: int
UNSEEN_KEY: int
FIRST_TAG_KEY: int
MAX_REACH: int
MAX_PIECE_WORDS: int
PIECE_OVERLAP: int
LANES: int
GATE_RADIUS: int
GATE_WIDTH: int

def write_attributes(words: Iterable[str], normal_form: NormalForm, out: Any) -> None:
    """Fill `out` with a row of keys for each word, in the order of ATTRIBUTES."""

def write_settled_keys(attributes: Any, words: Any, pairs: Any, out: Any) -> None:
    """Fill `out` with the key of each word and pair. `words` indexes the rows of `attributes`."""

def write_features(tensors: Tensors, attributes: Any, neighbours: Any, out: Any) -> None:
    """Fill `out` with each word's sparse feature keys.

    `neighbours` has a row for each word, with the rows of `attributes` in a window around it.
    """

# Text and formats

class Pipeline:
    """A model's segmenter, engine and lemmatizer."""

    def __init__(self, tensors: Tensors, engine: Engine, /) -> None: ...
    @property
    def has_lemmas(self) -> bool: ...
    @property
    def can_segment(self) -> bool: ...

class TokenMaker:
    """Runs a pipeline, and returns its results as Python objects."""

    def __init__(
        self, pipeline: Pipeline, token_type: type[Token], text_type: type[TaggedText], /
    ) -> None: ...
    def tag_texts(self, texts: list[str], sentence_per_line: bool, /) -> list[TaggedText]: ...
    def label_words(
        self, sentences: list[list[str]], labels: tuple[Any, ...], /
    ) -> tuple[list[Any], list[str]]:
        """Return the label and the lemma of every word. `labels` has an item for each analysis."""

    def label_text(
        self, text: str, labels: tuple[Any, ...], finest: Column, /
    ) -> tuple[list[int], list[int], list[int], list[Any], list[tuple[int, list[str]]]]:
        """Return sentence bounds, word starts, word ends, labels and multiword tokens."""

    def tag_block(self, converter: Converter, input: bytes, /) -> list[list[Token]]:
        """Return the tagged sentences in a block of a file."""

    def tag_words(self, words: Iterable[str]) -> list[Token]: ...

class FormatError(ValueError):
    """Malformed input. The arguments are the line in the block, counted from 0, and a message."""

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
    """The bytes for one block, with placeholders for the numbers of its sentences."""

    @property
    def sentence_numbers(self) -> int:
        """How many sentence numbers the block uses."""

    @property
    def word_spans(self) -> tuple[list[int], list[int]]:
        """The words' starts and ends, in bytes, when raw text is converted to vertical."""

    def numbered(self, first: int, /) -> bytes:
        """Return the bytes, with the sentences numbered from `first`."""

class WordReader:
    """Reads the words of a tagged file."""

    def __init__(self, format: Format, layout: object) -> None: ...
    def find_split(self, input: bytearray, /) -> int:
        """Return the length of the complete sentences at the start of the input."""

    def read(
        self, input: bytes, first_line: int, /
    ) -> tuple[list[str], list[str], list[int], list[int], list[tuple[int, int, str]]]:
        """Return the fields of `hinshi.formats.words.ParsedBlock`."""

    def cells(self, rest: str, /) -> list[str]:
        """Split the text that follows a word in a vertical file into cells."""

class Converter:
    """Tags blocks of UTF-8 in one format, and writes them in another."""

    def __init__(
        self,
        pipeline: Pipeline,
        source: Format,
        target: Format,
        column: Column,
        sentence_per_line: bool,
        layout: object = None,
    ) -> None: ...
    def find_split(self, input: bytearray, /) -> tuple[int, int]:
        """Return where the first block ends and the next starts, or (0, 0) if more is needed."""

    def convert(self, input: bytes, before: bytes = b"", offset: int = 0) -> Output:
        """Convert a block.

        `before` starts each row of a table or object of JSON Lines. `offset` is the number of
        characters of raw text before the block.
        """

    def convert_records(
        self, records: list[tuple[bytes, str | list[str] | None, bytes]], /
    ) -> tuple[Output, int]:
        """Convert texts or lists of words, each with the bytes to write before and after it.

        Return the output, and the number of records that were left out for having no words.
        """

SEGMENTER_EXAMPLE_SIZE: int

class Segmenter:
    """Splits raw text into sentences and words. Offsets are in bytes."""

    def __init__(self, tensors: Tensors, /) -> None: ...
    def segment(
        self, text: bytes, sentence_per_line: bool, /
    ) -> list[list[tuple[str, int, int, bool]]]:
        """Return each word's form, start and end, and whether it continues a multiword token."""

    def find_split(self, text: bytes, sentence_per_line: bool, /) -> tuple[int, int]:
        """Return where the first chunk ends and the next starts, or (0, 0) if more is needed."""

class WordList:
    """The dictionary of a language without spaces."""

    def __init__(self, tensors: Tensors, /) -> None: ...

GAP_EXAMPLE_SIZE: int

class Alphabet:
    """Features for learning word boundaries. native/bindings/gaps.cpp describes the results."""

    def __init__(self, tensors: Tensors, /) -> None: ...
    def word_hashes(self, words: bytes, /) -> bytes: ...
    def word_matches(self, words: WordList, text: bytes, /) -> bytes: ...
    def gap_examples(self, words: WordList, text: bytes, /) -> bytes: ...

def segmenter_examples(tensors: Tensors, text: bytes, answers: bytes, wanted: int, /) -> bytes:
    """Return a row of SEGMENTER_EXAMPLE_SIZE 32-bit numbers for each question about the text.

    `answers` has a byte for each byte of the text, with a bit for each kind of question. `wanted`
    has a bit for each kind that should be recorded.
    """

def token_key(token: str, /) -> int:
    """Return a token's key in the segmenter's vocabulary."""

def fold_token(token: str, /) -> str:
    """Return a token as the segmenter sees it: normalized, in lower case, with 0 for each digit."""

# NLTK

def with_tags(
    words: list[str], tags: list[str], overrides: dict[str, str], /
) -> list[tuple[str, str]]:
    """Return `[(word, overrides.get(word, tag)), ...]`."""

# Lemmas

class Lemmatizer:
    """A model's lemmatizer."""

    def __init__(self, tensors: Tensors, /) -> None: ...
    def lemmas(self, forms: Sequence[str], analyses: Sequence[int], /) -> list[str]:
        """Return the lemmas of one sentence."""

class LemmaGuesser:
    """The part of the lemmatizer that handles words which are in no table."""

    def __init__(self, tensors: Tensors, /) -> None: ...
    def guesses(self, form: str, analysis: int, /) -> list[tuple[str, float, float]]:
        """Return candidate lemmas, each with its log probability and its bonus for being known."""

class Orthography:
    """How the lemmatizer normalizes words and changes their case."""

    def __init__(self, tensors: Tensors, /) -> None: ...
    def read(self, form: str, /) -> tuple[str, str, int] | None:
        """Return a word's lookup form, written form and case shape, or None if it is too long."""

def neighbour_features(
    forms: Sequence[str], analyses: Sequence[tuple[str, ...]], word: int, /
) -> list[int]:
    """Return the keys that describe the context of the word at index `word`."""

def numbers_key(seed: int, numbers: Sequence[int], /) -> int:
    """Return the 32-bit hash of a sequence of numbers."""

# Arrow

MAX_ARROW_ROW_BYTES: int

def sentence_columns(converter: Converter, input: bytes, /) -> tuple[Any, Any]:
    """Return the Arrow layouts of the texts and the tokens of the sentences in a block."""

class ArrowRows:
    """The buffers of an Arrow column. The results are (length, buffers, children)."""

    def __init__(
        self, strings: tuple[Any, ...], lists: tuple[Any, ...], first_string: int, /
    ) -> None: ...
    def find_split(self, begin: int, /) -> int:
        """Return the end of the batch from `begin`, or `begin` if that row is too long."""

    def tags(self, engine: Engine, begin: int, end: int, column: Column, /) -> tuple[Any, ...]: ...
    def tokens(
        self, pipeline: Pipeline, begin: int, end: int, sentence_per_line: bool, /
    ) -> tuple[Any, ...]: ...
