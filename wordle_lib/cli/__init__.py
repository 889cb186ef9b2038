"""The `wordle-course` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys

from wordle_lib.cli import course, lab, rollouts
from wordle_lib.errors import run_command


def main(argv: list[str] | None = None) -> int:
    # jsonschema spends seconds loading this optional checker of IRIs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    parser = argparse.ArgumentParser(prog="wordle-course", description="The Wordle reward course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in (course, lab, rollouts):
        group.add_commands(commands)
    args = parser.parse_args(argv)
    return run_command(lambda: args.run(args))
