"""The `hinshi` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(arguments)`. It is imported
only when it is used, and its docstring is its help text.
"""

from __future__ import annotations

import argparse
import importlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hinshi.display.terminal import printable
from hinshi.errors import HinshiError, PatternError

COMMANDS = {
    "tag": "tag text, documents, tables or a corpus",
    "search": "find phrases by their tags, as a concordance or a frequency list",
    "train": "train a model on tagged sentences",
    "evaluate": "score a model, or another tagger's output, against gold tags",
    "tune": "search for the best training settings",
    "info": "describe a model and the engine, and list the installed models",
}
# The extra that installs each optional dependency.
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
TERMINATING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGBREAK")
ERROR_STATUS = 1
INTERRUPTED_STATUS = 130  # Shells use this for a command that Ctrl-C has ended.


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Expected errors are printed as one line."""
    if argv is None:
        argv = sys.argv[1:]
    try:
        with _signals_as_interrupts():
            _run(argv)
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED_STATUS)
    except PatternError as error:  # Its message has several lines, and is already escaped.
        print(f"hinshi: {error}", file=sys.stderr)
        return ERROR_STATUS
    except HinshiError as error:
        return _fail(str(error))
    except OSError as error:
        prefix = f"{error.filename}: " if error.filename else ""
        return _fail(f"{prefix}{error.strerror or error}")
    except MemoryError:
        return _fail("out of memory")
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        if package not in EXTRA_OF_PACKAGE:
            raise
        # The extra "tune" includes everything that tuning needs, such as PyTorch.
        extra = "tune" if argv[0] == "tune" else EXTRA_OF_PACKAGE[package]
        return _fail(f"this needs {package}; install it with: pip install 'hinshi[{extra}]'")
    return 0


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """Make termination clean up as Ctrl-C does, so that no half-written file is left behind."""
    old_handlers = {}
    for number in signal.Signals:
        # A signal that is ignored, as under nohup, stays ignored.
        if number.name in TERMINATING_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
            old_handlers[number] = signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)


def _run(argv: Sequence[str]) -> None:
    if not argv or argv[0] not in COMMANDS:
        parser = _top_level_parser()
        if parser.parse_args(argv[:1]).version:
            print("hinshi", _version())
        else:
            parser.print_help()
        return
    name, *command_argv = argv
    command = importlib.import_module(f"hinshi.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"hinshi {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(command_argv))


def _top_level_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hinshi",
        description="A small, fast part-of-speech tagger with neural accuracy.",
        epilog="Run `hinshi COMMAND --help` for the options of a command.",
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


def _fail(message: str, status: int = ERROR_STATUS) -> int:
    print(f"hinshi: {printable(message)}", file=sys.stderr)
    return status
