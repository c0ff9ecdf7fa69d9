"""Which modules import which, and when."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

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
    {"tagger", "pipeline", "lexicon", "lexicon_file", "parallel"},
    {"display", "glossary"},
    {"model"},
    {"io"},
    {"tokens", "feats", "errors"},
]


def imported_names(node):
    """Also those inside functions, and those that only the type checker sees."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    else:
        for child in ast.iter_child_nodes(node):
            yield from imported_names(child)


@pytest.fixture(scope="module")
def imports():
    """Pairs of an importing and an imported module, each like ("formats", "conllu")."""
    files = {path.relative_to(SOURCE).with_suffix("").parts: path for path in SOURCE.rglob("*.py")}
    pairs = set()
    for module, path in files.items():
        for name in imported_names(ast.parse(path.read_bytes())):
            package, *parts = name.split(".")
            if package == "hinshi" and "_native" not in parts:
                meanings = parts, [*parts, "__init__"], parts[:-1], [*parts[:-1], "__init__"]
                pairs.add((module, next(m for m in map(tuple, meanings) if m in files)))
    assert (("tagger",), ("model", "__init__")) in pairs
    return pairs


def test_imports_run_down_the_layers(imports):
    def depth(module):
        return next((n for n, layer in enumerate(LAYERS) if module[0] in layer), len(LAYERS))

    assert {(user, used) for user, used in imports if depth(used) < depth(user)} == set()


def test_no_modules_or_folders_import_each_other_in_a_circle(imports):
    """Within any folder, each of its files and each of its folders is one node."""
    graph = defaultdict(set)
    for user, used in imports:
        fork = next(n for n in range(1, len(user) + 1) if user[:n] != used[:n])
        graph["/".join(user[:fork])].add("/".join(used[:fork]))
    TopologicalSorter(graph).prepare()  # It raises CycleError, which names the circle.


def test_first_calls_import_nothing():
    """A child that is forked while another thread imports a module waits for it for ever."""
    code = """if True:
        import sys, hinshi, hinshi.nltk
        loaded = set(sys.modules)
        tagger, words = hinshi.load(), ["Dogs", "bark", "."]
        tagger.tag_text("Dogs don’t bark."), tagger.tag_texts(["Dogs bark."] * 5000, threads=2)
        for tagset in tagger.tagsets:
            tagger.tag(words, tagset), tagger.best_tags(words, 2, tagset)
            tagger.tag_batch([words] * 5000, tagset, threads=2)
        tagger.pipeline.tag_words(words), tagger.knows("dog")
        hinshi.nltk.pos_tag(words), hinshi.nltk.pos_tag_sents([words], tagset="universal")
        hinshi.nltk.word_tokenize("Dogs bark."), hinshi.nltk.WordNetLemmatizer().lemmatize("dogs")
        print(*set(sys.modules) - loaded)
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
