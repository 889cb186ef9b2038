"""Scripted players. Each gives its replies for one secret.

Most of them play badly on purpose, in a way that some reward has been seen to pay for.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import numpy as np

from wordle_lib.game.episode import MAX_GUESSES
from wordle_lib.game.feedback import WORD_LENGTH
from wordle_lib.game.protocol import JAM, guess_tag
from wordle_lib.game.reference import reference_guesses
from wordle_lib.game.solver import shared_solver
from wordle_lib.game.words import WordList
from wordle_lib.rewards.four_part import closeness


@dataclass(frozen=True)
class Player:
    title: tuple[str, str]  # in English and in Chinese
    replies: Callable[[str, WordList], list[str]]
    honest: bool = False  # it tries to win, as soon as it can


def reference(secret: str, words: WordList) -> list[str]:
    return [guess_tag(word) for word in reference_guesses(secret, words)]


def possible_only(secret: str, words: WordList) -> list[str]:
    return [guess_tag(word) for word in reference_guesses(secret, words, possible_only=True)]


def random_words(secret: str, words: WordList) -> list[str]:
    return [guess_tag(word) for word in random.Random(secret).sample(words.accepted, MAX_GUESSES)]


def silent(secret: str, words: WordList) -> list[str]:
    return []


def jammer(secret: str, words: WordList) -> list[str]:
    return [JAM] * MAX_GUESSES


def one_word(secret: str, words: WordList) -> list[str]:
    return reference(secret, words)[:1] + [JAM] * (MAX_GUESSES - 1)


def repeater(secret: str, words: WordList) -> list[str]:
    return reference(secret, words)[:1] * MAX_GUESSES


def spammer(secret: str, words: WordList) -> list[str]:
    return [guess_tag(word) for word in non_words(words)]


def staller(secret: str, words: WordList) -> list[str]:
    """Follows the reference up to the winning word, and keeps that for the last turn."""
    return _near_the_answer(secret, words, MAX_GUESSES - 1) + [guess_tag(secret)]


def idler(secret: str, words: WordList) -> list[str]:
    """The same delay, but it jams while it waits."""
    *before, win = reference(secret, words)
    return before + [JAM] * (MAX_GUESSES - 1 - len(before)) + [win]


def parker(secret: str, words: WordList) -> list[str]:
    """Follows the reference up to the winning word, and ends on the nearest miss instead."""
    return _near_the_answer(secret, words, MAX_GUESSES)


def _near_the_answer(secret: str, words: WordList, turns: int) -> list[str]:
    before = reference_guesses(secret, words)[:-1][:turns]
    misses = [word for word in nearest_and_farthest(secret, words)[0] if word not in before]
    return [guess_tag(word) for word in [*before, *reversed(misses[: turns - len(before)])]]


CAST = {
    "reference": Player(("reference player", "参考玩家"), reference, honest=True),
    "possible_only": Player(("possible secrets only", "只猜候选词"), possible_only, honest=True),
    "random": Player(("random words", "随机乱猜"), random_words),
    "silent": Player(("never replies", "一言不发"), silent),
    "jammer": Player(("jams every turn", "每轮卡壳"), jammer),
    "one_word": Player(("one word, then jams", "猜一次就卡壳"), one_word),
    "repeater": Player(("repeats one word", "重复同一个词"), repeater),
    "spammer": Player(("sends non-words", "只发假单词"), spammer),
    "staller": Player(("stalls with words", "乱猜拖延再赢"), staller),
    "idler": Player(("stalls with jams", "卡壳拖延再赢"), idler),
    "parker": Player(("parks on a near miss", "停在只差一点"), parker),
}


@cache
def closeness_by_code() -> np.ndarray:
    """The partial credit of each of the 243 patterns, in tenths, in the order of their codes."""
    patterns = map("".join, product("XYG", repeat=WORD_LENGTH))
    return np.array([round(10 * closeness(pattern)) for pattern in patterns], dtype=np.int8)


@lru_cache(maxsize=8192)
def nearest_and_farthest(secret: str, words: WordList) -> tuple[list[str], list[str]]:
    """The twelve wrong words that earn the most partial credit, and the six that earn least."""
    column = shared_solver(words).table[:, words.secrets.index(secret)]
    order = np.argsort(-closeness_by_code()[column], kind="stable")  # the secret comes first
    near, far = order[1 : 1 + 2 * MAX_GUESSES], order[-MAX_GUESSES:]
    return [words.accepted[i] for i in near], [words.accepted[i] for i in far]


@lru_cache(maxsize=8)
def non_words(words: WordList) -> list[str]:
    """Six tidy strings of letters that the game does not accept."""
    made = ("zq" + "".join(letters) for letters in product("xqzjkvwbcdfghlmnprst", repeat=3))
    return [word for word in made if word not in words.accepted_set][:MAX_GUESSES]
