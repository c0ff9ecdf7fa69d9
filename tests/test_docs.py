"""Every `python` and `sh` block of the README and the docs runs, and every link leads somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "recipes" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name_of
)
def test_examples_run(page, data, tmp_path):
    """A page's shell blocks run first, then its Python blocks as one program."""
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    blocks = BLOCK.findall(page.read_text("utf-8"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {
        "PATH": path,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "HF_HOME": str(tmp_path),
    }
    for language, command in (("sh", ["bash", "-eo", "pipefail"]), ("python", [sys.executable])):
        if code := "\n".join(text for kind, text in blocks if kind == language):
            (tmp_path / "example").write_text(code, encoding="utf-8")
            run = subprocess.run(
                [*command, "example"],
                cwd=tmp_path,
                env=environment,
                capture_output=True,
                text=True,
                stdin=subprocess.DEVNULL,
            )
            assert run.returncode == 0, run.stderr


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
