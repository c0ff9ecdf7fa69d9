"""The examples of the README and the docs run and give what they show, and every link leads on.

A page shows a result in one of these ways, where `...` stands for any text:

- a comment beside or straight under a `print(...)`, or a shell line that starts `echo ... |`;
- such a comment on any other Python expression, if it starts like a value and not like prose;
- a `text` block straight after a `python` or `sh` block, for all that the block prints.
"""

import ast
import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PATTERNS = "README.md", "recipes/README.md", "docs/*.md", "models/*/README.md"
PAGES = [page for pattern in PATTERNS for page in sorted(ROOT.glob(pattern))]
# The examples find the language packages in the checkout, so that none has to be installed.
PACKAGES = [str(model.parent.parent) for model in ROOT.glob("models/*/*/model.hinshi")]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```$(?:\n+```text\n(.*?)^```$)?", re.M | re.S)
COMMENT = r"(?: +|\n *)# (.*(?:\n# .*)*)"
VALUE = re.compile(r"""[-\d\[({<'"]|True|False|None|\w+\(""")
ECHO = re.compile(rf"^((?:echo|printf) .*\| [^>\n]*?){COMMENT}", re.M)
MARK = re.compile(r"@@\d+@@")

pytestmark = pytest.mark.skipif(not (ROOT / "models").is_dir(), reason="an sdist has no models/")


class Program:
    """A page's blocks in one language, which print a mark around each result that is shown."""

    def __init__(self, language):
        self.is_python, self.code, self.shown = language == "python", "", []

    def add(self, block, output):
        block = self._with_python_marks(block) if self.is_python else self._with_shell_marks(block)
        if output:
            mark = self._new_mark(output)
            block = f"{mark}\n{block}\n{mark}"
        self.code += block + "\n"

    def wrong_results(self, folder):
        """Runs the program, and gives pairs of what the page shows and what was printed."""
        (folder / "example").write_text(self.code, encoding="utf-8")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        modules = os.pathsep.join(filter(None, [*PACKAGES, os.environ.get("PYTHONPATH")]))
        environment = {"PATH": path, "PYTHONPATH": modules, "HF_HOME": str(folder)}
        run = subprocess.run(
            [
                *([sys.executable, "-u"] if self.is_python else ["bash", "-eo", "pipefail"]),
                "example",
            ],
            cwd=folder,
            env=os.environ | environment | {"SPARK_LOCAL_IP": "127.0.0.1"},
            capture_output=True,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
        )
        assert run.returncode == 0, run.stderr
        wrong = []
        for number, shown in enumerate(self.shown):
            printed = MARK.sub("", "".join(run.stdout.split(f"@@{number}@@")[1::2]))
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            if not doctest.OutputChecker().check_output(shown, printed, flags):
                wrong.append((shown, printed.strip()))
        return wrong

    def _new_mark(self, shown):
        self.shown.append(re.sub(r"\n# ", "\n", shown))
        mark = f"@@{len(self.shown) - 1}@@"
        return f"print('{mark}', end='')" if self.is_python else f"printf {mark}"

    def _with_shell_marks(self, block):
        def marked(found):
            if " -o " in found[1]:
                return found[0]
            mark = self._new_mark(found[2])
            return f"{mark}; {found[1]}; {mark}"

        return ECHO.sub(marked, block)

    def _with_python_marks(self, block):
        lines = block.encode().splitlines(keepends=True)  # The parser's columns count bytes.
        expressions = [node for node in ast.walk(ast.parse(block)) if isinstance(node, ast.Expr)]
        for node in sorted(expressions, key=lambda node: -node.lineno):
            rest = b"".join(lines[node.end_lineno - 1 :])[node.end_col_offset :].decode()
            code, comment = ast.unparse(node), re.match(COMMENT, rest)
            if comment and (code.startswith("print(") or VALUE.match(comment[1])):
                code = code if code.startswith("print(") else f"print(repr(({code})))"
                mark, start = self._new_mark(comment[1]), lines[node.lineno - 1][: node.col_offset]
                line = start + f"{mark}; {code}; {mark}\n".encode()
                lines[node.lineno - 1 : node.end_lineno] = [line]
        return b"".join(lines).decode()


def wrong_results(page_text, folder):
    """A page's shell blocks run first, then its Python blocks as one program."""
    programs = {language: Program(language) for language in ("sh", "python")}
    for language, block, output in BLOCK.findall(page_text):
        programs[language].add(block, output)
    return [pair for each in programs.values() if each.code for pair in each.wrong_results(folder)]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def pages_with_examples():
    for page in PAGES:
        if BLOCK.search(page.read_text("utf-8")):
            marks = [pytest.mark.extra("spark")] if page.name == "spark.md" else []
            yield pytest.param(page, marks=marks, id=name_of(page))


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_give_what_they_show(page, data, tmp_path):
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    assert wrong_results(page.read_text("utf-8"), tmp_path) == []


def test_a_wrong_result_is_noticed(tmp_path):
    python = "for n in 1, 2: print('é', n)  # é 1 ... 3\n[1]  # prose\n[2]  # [2]\n'a'\n# 'b'\n"
    shell = "echo a | cat  # a\necho b | cat  # c\nls  # prose\n"
    page = f"```python\n{python}```\n\n```sh\n{shell}```\n\n```text\na b\n```\n"
    assert wrong_results(page, tmp_path) == [
        ("c", "b"),
        ("a b\n", "a\nb\nexample"),
        ("'b'", "'a'"),
        ("é 1 ... 3", "é 1\né 2"),
    ]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
