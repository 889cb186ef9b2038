"""Commands for taking and for writing the course."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("build", help="generate the notebooks from solutions/src")
    parser.add_argument("lessons", nargs="*", metavar="LESSON", help="run these again")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
    parser.set_defaults(run=_build)


def _build(args: Namespace) -> int:
    from wordle_lib.lessons.build import build

    stale = build(Path(), args.lessons, args.check)
    for path in stale:
        print(f"stale: {path}" if args.check else f"wrote {path}")
    if not stale:
        print("The generated files are up to date.")
    return int(args.check and bool(stale))
