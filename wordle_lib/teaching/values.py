"""Values as plain data: all that passes between a student's function and its check.

`encode` gives what JSON can hold. `decode` builds only the types named here, so whoever wrote the
data, reading it runs none of their code.
"""

import sys
from collections.abc import Callable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from wordle_lib.game.episode import Episode, Turn
from wordle_lib.teaching.answers import NumberOrText

SIMPLE = (type(None), bool, int, float, str)
COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}

Convert = Callable[[Any], Any]


def encode(value: Any, other: Convert) -> Any:
    """A simple value as it is, and any other as [kind, content]. `other` takes what is not data."""
    if type(value) in SIMPLE:
        return value
    if isinstance(value, Episode):
        return ["episode", _episode_fields(value)]
    if isinstance(value, Mapping):
        return ["dict", [[encode(k, other), encode(v, other)] for k, v in value.items()]]
    for kind, collection in COLLECTIONS.items():
        if isinstance(value, collection):
            return [kind, [encode(item, other) for item in value]]  # type: ignore[attr-defined]
    if isinstance(value, NumberOrText):
        return ["number or text", [float(value), value.text]]
    if _is_array_of_numbers(value):
        return ["array", value.tolist()]
    if not callable(value):
        if hasattr(value, "tolist"):  # NumPy's single values, and pandas
            return encode(value.tolist(), other)
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, int):
            return int(value)
        if isinstance(value, Real | Decimal):
            return float(value)
    return ["other", other(value)]


def decode(data: Any, other: Convert) -> Any:
    if type(data) in SIMPLE:
        return data
    kind, content = data
    if kind == "episode":
        answer, guesses, patterns, rejected, depth, most, turns = content
        played = tuple([Turn(*turn) for turn in turns])
        return Episode(answer, tuple(guesses), tuple(patterns), rejected, depth, most, played)
    if kind == "dict":
        return {decode(key, other): decode(value, other) for key, value in content}
    if kind in COLLECTIONS:
        return COLLECTIONS[kind]([decode(item, other) for item in content])
    if kind == "number or text":
        return NumberOrText(*content)
    if kind == "array":
        import numpy as np

        return np.array(content)
    return other(content)


def copied(value: Any) -> Any:
    """The value as it would arrive in another process, except that what is not data is kept."""
    return decode(encode(value, lambda kept: kept), lambda kept: kept)


def _episode_fields(ep: Episode) -> list[Any]:
    turns = [
        [t.reply, t.word, t.pattern, t.rejection, t.well_formatted, t.turns_left] for t in ep.turns
    ]
    counts = [int(ep.rejected), int(ep.reference_depth), int(ep.max_guesses)]
    return [ep.answer, list(ep.guesses), list(ep.patterns), *counts, turns]


def _is_array_of_numbers(value: Any) -> bool:
    np = sys.modules.get("numpy")  # where it has not been loaded, nothing is an array
    return bool(np and isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf")
