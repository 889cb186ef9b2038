"""Commands of the reward lab."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from wordle_lib.errors import InputError, require_extra
from wordle_lib.game.words import DEFAULT_WORDS


def add_commands(commands: Any) -> None:
    audit = commands.add_parser("audit", help="look for ways to exploit a reward")
    audit.set_defaults(run=_audit)
    train = commands.add_parser("train", help="train a small policy on a reward with GRPO")
    train.set_defaults(run=_train)
    for parser in (audit, train):
        parser.add_argument(
            "reward", metavar="REWARD", help="four-part, three-part or file.py:function"
        )
        parser.add_argument("--words", default=DEFAULT_WORDS, help="wordle-v0, common or a file")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--steps", type=int, default=120)
    train.add_argument("--json", action="store_true", help="print the result as JSON")
    train.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the curves in a file")
    train.add_argument("--tensorboard", type=Path, metavar="DIR", help="write TensorBoard logs")


def _audit(args: Namespace) -> int:
    from wordle_lib.lab import audit

    result = audit(args.reward, args.words)
    print(result)
    return 0 if result.passed else 1


def _train(args: Namespace) -> int:
    from wordle_lib.lab import train

    if args.tensorboard:
        require_extra("tensorboard", "tensorboard")
    if args.plot and args.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("--plot needs a file name that ends in .png, .svg or .pdf.")
    with redirect_stdout(sys.stderr):  # a print in the reward must not spoil the JSON
        run = train(args.reward, seed=args.seed, words=args.words, steps=args.steps)
    print(json.dumps(run.as_dict(), indent=2) if args.json else f"{run.text_curves()}\n\n{run}")
    if args.plot:
        run.plot(args.plot)
    if args.tensorboard:
        run.write_tensorboard(args.tensorboard)
    return 0
