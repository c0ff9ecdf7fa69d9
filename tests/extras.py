"""A pytest plugin that skips a test if one of hinshi's extras is not installed.

A single test names its extra with `@pytest.mark.extra("spark")`. Files that cannot even be imported
without an extra are listed here. With --all-extras, such tests fail instead of being skipped.
"""

import os
import shutil
from functools import cache
from importlib import metadata

import pytest
from packaging.requirements import Requirement

EXTRA_BY_FILE_PATTERN = {
    "test_benchmark*.py": "benchmark",
    "test_*recipe*.py": "recipes",
    "test_spark.py": "spark",
}


def requirements_of(extra):
    """Return the requirements that an extra adds to hinshi's own."""
    assert extra in metadata.metadata("hinshi").get_all("Provides-Extra")
    requirements = map(Requirement, metadata.requires("hinshi"))
    return [
        requirement
        for requirement in requirements
        if requirement.marker and requirement.marker.evaluate({"extra": extra})
    ]


@cache
def first_missing_dependency(extra):
    """Return the name of something that the extra needs and that is not installed, or None."""
    if extra == "spark" and not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        return "Java"
    for requirement in requirements_of(extra):
        if requirement.name == "hinshi":  # One extra includes others, as in hinshi[train,plot].
            for included in sorted(requirement.extras):
                if missing := first_missing_dependency(included):
                    return missing
        elif not any(metadata.distributions(name=requirement.name)):
            return requirement.name
    return None


def require(extra, config):
    """Skip or fail the current test or module, unless the extra is installed."""
    if missing := first_missing_dependency(extra):
        reason = f"needs the extra {extra!r}, and {missing} is not installed"
        if config.getoption("--all-extras"):
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason, allow_module_level=True)


class ModuleWithExtra(pytest.Module):
    """A test module that checks for its extra before it is imported."""

    def collect(self):
        for pattern, extra in EXTRA_BY_FILE_PATTERN.items():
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
