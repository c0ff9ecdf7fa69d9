"""hinshi's modules import each other in one direction, and tagging imports nothing late."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import pytest

SOURCE = Path(__file__).parent.parent / "src" / "hinshi"
# From the top down, as in docs/contributing.md. A module that is not listed comes last.
LAYERS = [
    {"__main__", "cli"},
    {"tuning"},
    {"training"},
    {"evaluation"},
    {"streaming"},
    {"corpus", "formats"},
    {"nltk", "spacy", "spark", "arrow", "tagger_cache"},
    {"__init__", "_pyinstaller", "pattern"},
    {"tagger", "pipeline", "lexicon", "parallel"},
    {"display", "glossary"},
    {"model"},
    {"io"},
    {"tokens", "feats", "errors"},
]
# Makes a first call of each kind, and prints the modules that those calls imported.
FIRST_CALLS = """
import sys
import hinshi
import hinshi.nltk

already_imported = set(sys.modules)

words = ["Dogs", "bark", "."]
tagger = hinshi.load()
tagger.tag_text("Dogs don’t bark.")
tagger.tag_texts(["Dogs bark."] * 5000, threads=2)
for tagset in tagger.tagsets:
    tagger.tag(words, tagset)
    tagger.best_tags(words, 2, tagset)
    tagger.tag_batch([words] * 5000, tagset, threads=2)
tagger.pipeline.tag_words(words)
tagger.knows("dog")

hinshi.nltk.pos_tag(words)
hinshi.nltk.pos_tag_sents([words], tagset="universal")
hinshi.nltk.word_tokenize("Dogs bark.")
hinshi.nltk.WordNetLemmatizer().lemmatize("dogs")

print(*set(sys.modules) - already_imported)
"""


class Import(NamedTuple):
    """Each module is its path under src/hinshi, such as ("formats", "conllu")."""

    importer: tuple[str, ...]
    imported: tuple[str, ...]


def imported_names(path):
    """Yield the dotted names that a file imports, even in a function or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports must be absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def find_module(name_parts, modules):
    """Return the module that a dotted name refers to, or the module that defines the name."""
    for parts in (name_parts, name_parts[:-1]):
        for candidate in (tuple(parts), (*parts, "__init__")):
            if candidate in modules:
                return candidate
    pytest.fail(f"hinshi.{'.'.join(name_parts)} does not exist")


def layer_index(module):
    for index, layer in enumerate(LAYERS):
        if module[0] in layer:
            return index
    return len(LAYERS)


@pytest.fixture(scope="module")
def imports():
    """Every import of one of hinshi's Python modules by another."""
    files = {path.relative_to(SOURCE).with_suffix("").parts: path for path in SOURCE.rglob("*.py")}
    found = set()
    for module, path in files.items():
        for name in imported_names(path):
            package, *parts = name.split(".")
            if package == "hinshi" and "_native" not in parts:
                found.add(Import(module, find_module(parts, files)))
    # The tests below would also pass if no imports were found.
    assert Import(("tagger",), ("model", "__init__")) in found
    return found


def test_imports_run_down_the_layers(imports):
    upward = [pair for pair in imports if layer_index(pair.imported) < layer_index(pair.importer)]
    assert upward == []


def test_no_modules_or_folders_import_each_other_in_a_circle(imports):
    """An import links the two files or folders at which the modules' paths part.

    For example, a/b/x.py importing a/c/y.py is an edge from a/b to a/c.
    """
    graph = defaultdict(set)
    for importer, imported in imports:
        assert importer != imported
        depth = 1
        while importer[:depth] == imported[:depth]:
            depth += 1
        graph["/".join(importer[:depth])].add("/".join(imported[:depth]))
    TopologicalSorter(graph).prepare()  # It raises CycleError, which names the circle.


def test_first_calls_import_nothing():
    """If a process forks while another thread imports a module, the child can hang on its lock."""
    output = subprocess.check_output([sys.executable, "-c", FIRST_CALLS], text=True)
    assert output.split() == []
