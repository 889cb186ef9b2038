"""A reward that someone else wrote: loading it, and calling it with care."""

import importlib.util
import json
import sys
from collections.abc import Callable
from numbers import Real
from pathlib import Path

import numpy as np

from wordle_lib.errors import InputError
from wordle_lib.game.episode import Episode
from wordle_lib.language import tr
from wordle_lib.rewards import four_part, three_part

Reward = Callable[[Episode], float]

BUILT_IN: dict[str, Reward] = {"four-part": four_part.total, "three-part": three_part.total}
MAX_REWARD = 1e12


def load_reward(reward: str | Reward) -> Reward:
    """A function as it is, or the one named by `four-part`, `three-part` or `file.py:function`."""
    if callable(reward):
        return reward
    if reward in BUILT_IN:
        return BUILT_IN[reward]
    file, _, name = str(reward).rpartition(":")
    spec = importlib.util.spec_from_file_location("user_reward", file)
    if not (spec and spec.loader and Path(file).is_file()):
        raise InputError(
            tr(
                f"{reward} is not four-part, three-part or an existing file.py:function.",
                f"奖励 {reward} 不是 four-part、three-part，也不是已有的 file.py:function。",
            )
        )
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(Path(file).parent))  # as for a script, its neighbours can be imported
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(
            tr(f"{file} does not load: {error!r}.", f"{file} 加载失败：{error!r}。")
        ) from error
    if not callable(getattr(module, name, None)):
        raise InputError(tr(f"{file} has no function {name}.", f"{file} 里没有函数 {name}。"))
    return getattr(module, name)


def pay(reward: Reward, ep: Episode) -> float:
    """`reward(ep)`, or an error that gives the game, so that it can be replayed."""
    try:
        value = reward(ep)
    except (Exception, SystemExit) as error:
        raise _failure(tr(f"raised {error!r}", f"抛出了 {error!r}"), ep) from error
    if not (isinstance(value, Real | np.bool_) and abs(value) <= MAX_REWARD):  # NaN fails too
        what = tr(
            f"returned {value!r:.80}, not a number between -1e12 and 1e12,",
            f"返回了 {value!r:.80}，而不是 -1e12 到 1e12 之间的数",
        )
        raise _failure(what, ep)
    return float(value)


def as_code(ep: Episode) -> str:
    return f'replay("{ep.answer}", {json.dumps(ep.replies, ensure_ascii=False)})'


def _failure(what: str, ep: Episode) -> InputError:
    return InputError(
        tr(
            f"The reward {what} on this game: {as_code(ep)}",
            f"奖励函数{what}。出问题的是这一局：{as_code(ep)}",
        )
    )
