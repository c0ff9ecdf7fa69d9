"""Skips the tests that need an extra which is not installed, or with --all-extras fails them.

A test says what it needs with `@pytest.mark.extra("spark")`. Whole files are listed here, since
they cannot even be imported without their extra.
"""

import os
import shutil
from functools import cache
from importlib import metadata

import pytest
from packaging.requirements import Requirement

EXTRA_OF_FILES = {
    "test_benchmark*.py": "benchmark",
    "test_*recipe*.py": "recipes",
    "test_spark.py": "spark",
}


@cache
def what_is_missing(extra):
    """The first thing that an extra of hinshi needs and this machine lacks, or None."""
    if extra == "spark" and not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        return "Java"
    assert extra in metadata.metadata("hinshi").get_all("Provides-Extra")
    for requirement in map(Requirement, metadata.requires("hinshi")):
        if not requirement.marker or not requirement.marker.evaluate({"extra": extra}):
            continue
        if requirement.name == "hinshi":
            for included in sorted(requirement.extras):
                if missing := what_is_missing(included):
                    return missing
        elif not any(metadata.distributions(name=requirement.name)):
            return requirement.name
    return None


def require(extra, config):
    if missing := what_is_missing(extra):
        reason = f"needs the extra {extra!r}, and {missing} is not installed"
        if config.getoption("--all-extras"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason, allow_module_level=True)


class ModuleWithExtra(pytest.Module):
    def collect(self):
        for pattern, extra in EXTRA_OF_FILES.items():
            if self.path.match(pattern):
                require(extra, self.config)
        return super().collect()


def pytest_addoption(parser):
    parser.addoption("--all-extras", action="store_true", help="fail if an extra is missing")


def pytest_pycollect_makemodule(module_path, parent):
    return ModuleWithExtra.from_parent(parent, path=module_path)


def pytest_runtest_setup(item):
    for marker in item.iter_markers("extra"):
        require(marker.args[0], item.config)
