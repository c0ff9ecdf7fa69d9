"""The examples in the README and the docs give the results that they show, and the links work.

doc_examples.py describes how a page shows a result.
"""

import re
import shutil

import pytest
from doc_examples import EXAMPLE, ROOT, WrongResult, wrong_results

PAGE_PATTERNS = (
    "README.md",
    "CHANGELOG.md",
    "recipes/README.md",
    "docs/*.md",
    "models/*/README.md",
)
PAGES = [page for pattern in PAGE_PATTERNS for page in sorted(ROOT.glob(pattern))]
LOCAL_LINK = re.compile(r"\]\((?!https?:)(?P<path>[^)#]*)#?(?P<anchor>[^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)

pytestmark = pytest.mark.skipif(not (ROOT / "models").is_dir(), reason="an sdist has no models/")


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def pages_with_examples():
    for page in PAGES:
        if EXAMPLE.search(page.read_text("utf-8")):
            marks = [pytest.mark.extra("spark")] if page.name == "spark.md" else []
            yield pytest.param(page, marks=marks, id=page_name(page))


def anchors_of(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = HEADING.findall(page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_give_what_they_show(page, data, tmp_path):
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    assert wrong_results(page.read_text("utf-8"), tmp_path) == []


PAGE_WITH_MISTAKES = """
```python
for n in 1, 2: print('é', n)  # é 1 ... 3
[1]  # prose
[2]  # [2]
'a'
# 'b'
```

```sh
echo a | cat  # a
echo b | cat  # c
ls  # prose
```

```text
a b
```
"""


def test_a_wrong_result_is_noticed(tmp_path):
    assert wrong_results(PAGE_WITH_MISTAKES, tmp_path) == [
        WrongResult(shown="c", printed="b"),
        WrongResult(shown="a b\n", printed="a\nb\nexample"),
        WrongResult(shown="'b'", printed="'a'"),
        WrongResult(shown="é 1 ... 3", printed="é 1\né 2"),
    ]


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for link in LOCAL_LINK.finditer(page.read_text("utf-8")):
        target = page.parent / link["path"] if link["path"] else page
        assert target.exists(), link["path"]
        if link["anchor"]:
            assert link["anchor"] in anchors_of(target)
