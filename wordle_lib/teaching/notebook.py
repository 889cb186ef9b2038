"""Small conveniences of a running lesson."""

import inspect
import re
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import Markdown, display

from wordle_lib.game.engine import replay
from wordle_lib.game.episode import Episode
from wordle_lib.game.protocol import JAM, guess_tag
from wordle_lib.game.words import DEFAULT_WORDS, Words
from wordle_lib.language import set_language
from wordle_lib.teaching.answers import quote_bare_answers


def setup(lesson: str, language: str) -> None:
    """The first call of a notebook. Grading also reads it, to learn what was handed in."""
    set_language(language)
    shell = get_ipython()
    if shell and quote_bare_answers not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(quote_bare_answers)


def episode(answer: str, moves: str = "", words: Words = DEFAULT_WORDS) -> Episode:
    """A scripted game in short: each word is a tidy reply, and `-` is a reply with no guess.

    >>> episode("crane", "slate - crane").rejected
    1
    """
    return replay(
        answer, [JAM if move == "-" else guess_tag(move) for move in moves.split()], words
    )


def show_source(*objects: Any, docstrings: bool = True) -> None:
    """Show library code as it is, or without its docstrings."""
    source = "\n\n".join(inspect.getsource(one) for one in objects)
    if not docstrings:
        source = re.sub(r'^ *""".*?"""\n', "", source, flags=re.DOTALL | re.MULTILINE)
    display(Markdown(f"```python\n{source}```"))
