"""The `hinshi` command.

Each command is a module here with `add_arguments(parser)` and `run(arguments)`. It is imported only
when it is used, and its docstring is its help.
"""

from __future__ import annotations

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Sequence

from hinshi.display.terminal import printable
from hinshi.errors import HinshiError
from hinshi.pattern import PatternError

COMMANDS = {
    "tag": "tag text, documents, tables or a corpus",
    "search": "find phrases by their tags, as a concordance or a frequency list",
    "train": "train a model on tagged sentences",
    "evaluate": "score a model, or another tagger's output, against gold tags",
    "tune": "search for the best training settings",
    "info": "describe a model and the engine, and list the installed models",
}
EXTRA_OF_PACKAGE = {
    "numpy": "train",
    "scipy": "train",
    "torch": "train",
    "optuna": "tune",
    "matplotlib": "plot",
    "pyarrow": "arrow",
    "cmarkgfm": "documents",
    "lxml": "documents",
    "mammoth": "documents",
    "w3lib": "documents",
    "python_calamine": "documents",
}
ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGBREAK")


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command, and returns its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    # Being terminated cleans up as Ctrl-C does, so that no half-written file stays behind.
    handlers = {
        number: signal.signal(number, signal.default_int_handler)
        for number in signal.Signals
        if number.name in ENDING_SIGNALS and signal.getsignal(number) != signal.SIG_IGN  # nohup
    }
    try:
        _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except PatternError as error:  # It has several lines, and escapes what they show.
        print(f"hinshi: {error}", file=sys.stderr)
        return 1
    except HinshiError as error:
        return _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}")
    except MemoryError:
        return _fail("out of memory")
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package not in EXTRA_OF_PACKAGE:
            raise
        extra = "tune" if argv[0] == "tune" else EXTRA_OF_PACKAGE[package]
        return _fail(f"this needs {package}; install it with: pip install 'hinshi[{extra}]'")
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0


def _run(argv: Sequence[str]) -> None:
    if not argv or argv[0] not in COMMANDS:
        overview = _overview()
        if overview.parse_args(argv[:1]).version:
            print("hinshi", _version())
        else:
            overview.print_help()
        return
    command = importlib.import_module(f"hinshi.cli.{argv[0]}")
    parser = argparse.ArgumentParser(
        prog=f"hinshi {argv[0]}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(argv[1:]))


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hinshi",
        description="A small, fast part-of-speech tagger with neural accuracy.",
        epilog="`hinshi COMMAND --help` describes a command.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("hinshi")
    except PackageNotFoundError:
        return "(from a source tree that is not installed)"


def _fail(message: str, status: int = 1) -> int:
    print(f"hinshi: {printable(message)}", file=sys.stderr)
    return status
