"""Running the examples in a Markdown page, and comparing their output with what the page shows.

A page can show a result in three ways. In each, `...` stands for any text.

- A comment beside or directly under a `print(...)`, or a shell line that starts with `echo ... |`.
- Such a comment on any other Python expression, if it starts like a value and not like prose.
- A `text` block directly after a `python` or `sh` block, for everything that the block prints.

To tell which output belongs to which result, the code is changed to print a numbered marker before
and after it. For example, `len(tags)  # 4` runs as the equivalent of:

    print("@@0@@"); print(repr(len(tags))); print("@@0@@")
"""

import ast
import doctest
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
# The examples find the language packages in the checkout, so that none has to be installed.
PACKAGE_FOLDERS = [str(model.parents[1]) for model in ROOT.glob("models/*/*/model.hinshi")]

EXAMPLE = re.compile(
    r"^```(?P<language>python|sh)\n(?P<code>.*?)^```$"
    r"(?:\n+```text\n(?P<output>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)
# A comment on the same line or on the next one. It may continue over more lines.
COMMENT = r"(?: +|\n *)# (?P<comment>.*(?:\n# .*)*)"
START_OF_VALUE = re.compile(r"""[-\d\[({<'"]|True|False|None|\w+\(""")
COMMENTED_PIPELINE = re.compile(
    rf"^(?P<command>(?:echo|printf) .*\| [^>\n]*?){COMMENT}", re.MULTILINE
)
MARKER = re.compile(r"@@\d+@@")


class WrongResult(NamedTuple):
    shown: str
    printed: str


def wrong_results(page_text, folder):
    """Run a page's shell blocks in the folder, and then its Python blocks as one program."""
    programs = {"sh": ShellProgram(), "python": PythonProgram()}
    for example in EXAMPLE.finditer(page_text):
        programs[example["language"]].add_block(example["code"], example["output"])
    wrong = []
    for program in programs.values():
        if program.code:
            wrong += program.wrong_results(folder)
    return wrong


class Program:
    """All of a page's blocks in one language, with markers around each result that is shown."""

    interpreter: tuple[str, ...]
    print_marker: str  # a statement that prints {} without a newline

    def __init__(self):
        self.code = ""
        self.shown_results = []

    def mark_comments(self, block):
        """Return the block with markers around each statement whose comment shows its result."""
        raise NotImplementedError

    def add_block(self, block, shown_output):
        block = self.mark_comments(block)
        if shown_output:
            marker = self.new_marker(shown_output)
            block = f"{marker}\n{block}\n{marker}"
        self.code += block + "\n"

    def new_marker(self, shown):
        """Record a result that the page shows, and return the statement that prints its marker."""
        number = len(self.shown_results)
        self.shown_results.append(shown.replace("\n# ", "\n"))
        return self.print_marker.format(f"@@{number}@@")

    def wrong_results(self, folder):
        output = self.run(folder)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        wrong = []
        for number, shown in enumerate(self.shown_results):
            # A statement in a loop prints its pair of markers several times.
            between_markers = output.split(f"@@{number}@@")[1::2]
            printed = MARKER.sub("", "".join(between_markers))
            if not doctest.OutputChecker().check_output(shown, printed, flags):
                wrong.append(WrongResult(shown, printed.strip()))
        return wrong

    def run(self, folder):
        """Run the program in the folder, and return its standard output."""
        (folder / "example").write_text(self.code, encoding="utf-8")
        module_folders = [*PACKAGE_FOLDERS, os.environ.get("PYTHONPATH")]
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(filter(None, module_folders)),
            "HF_HOME": str(folder),
            "SPARK_LOCAL_IP": "127.0.0.1",
        }
        process = subprocess.run(
            [*self.interpreter, "example"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert process.returncode == 0, process.stderr
        return process.stdout


class ShellProgram(Program):
    interpreter = ("bash", "-eo", "pipefail")
    print_marker = "printf {}"

    def mark_comments(self, block):
        return COMMENTED_PIPELINE.sub(self._mark_pipeline, block)

    def _mark_pipeline(self, match):
        if " -o " in match["command"]:  # It writes to a file, so its comment is prose.
            return match[0]
        marker = self.new_marker(match["comment"])
        return f"{marker}; {match['command']}; {marker}"


class PythonProgram(Program):
    interpreter = (sys.executable, "-u")
    print_marker = "print('{}', end='')"

    def mark_comments(self, block):
        lines = block.encode().splitlines(keepends=True)  # The parser's columns count bytes.
        expressions = [node for node in ast.walk(ast.parse(block)) if isinstance(node, ast.Expr)]
        # Go from the bottom up, so that an edit does not move the lines that are still to come.
        for node in sorted(expressions, key=lambda node: node.lineno, reverse=True):
            text_after = b"".join(lines[node.end_lineno - 1 :])[node.end_col_offset :].decode()
            match = re.match(COMMENT, text_after)
            if not match:
                continue
            code = ast.unparse(node)
            if not code.startswith("print("):
                if not START_OF_VALUE.match(match["comment"]):
                    continue
                code = f"print(repr(({code})))"
            marker = self.new_marker(match["comment"])
            text_before = lines[node.lineno - 1][: node.col_offset]
            marked_line = text_before + f"{marker}; {code}; {marker}\n".encode()
            lines[node.lineno - 1 : node.end_lineno] = [marked_line]
        return b"".join(lines).decode()
