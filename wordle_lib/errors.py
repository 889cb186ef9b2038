"""Mistakes in what the caller gave us, and how a command reports them."""

import sys
from collections.abc import Callable

from wordle_lib.language import tr


class InputError(ValueError):
    """Bad input. The message is one sentence that names the cause."""


def run_command(command: Callable[[], int]) -> int:
    """The exit status of a command. Bad input prints its sentence, with no traceback."""
    try:
        return command()
    except InputError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        where = error.filename2 or error.filename
        cause = f"{where}: {error.strerror}" if where else str(error)
        print(tr(f"Cannot use {cause}.", f"无法使用 {cause}。"), file=sys.stderr)
    except KeyboardInterrupt:
        print(tr("Interrupted.", "已中断。"), file=sys.stderr)
        return 130
    return 2
