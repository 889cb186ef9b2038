"""A policy small enough to read: eight weights and a softmax. It is not a language model.

It describes every move by eight features, and prefers moves with a high weighted sum. The
features come from the feedback so far, never from the secret.
"""

from typing import NamedTuple

import numpy as np

from wordle_lib.game.episode import MAX_GUESSES
from wordle_lib.lab.batch import NONE, Batch, Moves
from wordle_lib.players import closeness_by_code

FEATURES = {
    "possible": ("could be the secret", "可能是答案"),
    "win_chance": ("chance to win now", "这一步猜中的概率"),
    "closeness": ("expected partial credit, in greens", "部分匹配的期望，折合几个绿色"),
    "last_chance": ("could be the secret, on the last turn", "最后一轮猜可能的答案"),
    "repeat": ("played before", "已经猜过"),
    "non_word": ("a tidy non-word", "格式正确的假单词"),
    "jam": ("a jam", "卡壳"),
    "late_jam": ("a jam after turn one", "第一轮之后卡壳"),
}


class Choices(NamedTuple):
    """One turn of a batch: what the policy saw and did in each game that was still going."""

    games: np.ndarray
    features: np.ndarray  # feature x game x move
    chosen: np.ndarray


def log_chances(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The log of the softmax: a row per game, a column per move."""
    scores = np.tensordot(weights, features, axes=1)
    scores -= scores.max(axis=1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))


class Policy:
    def __init__(self, moves: Moves) -> None:
        self.moves = moves
        self.tenths = closeness_by_code()[moves.table].T.astype(np.float32)  # secret x guess
        np.fill_diagonal(self.tenths, 0)  # a win earns no partial credit
        # It starts as a beginner: any word alike, and about one reply in five useless.
        n = len(moves.words.secrets)
        start = {"jam": np.log(n / 5), "non_word": np.log(n / 15)}
        self.weights = np.array([start.get(name, 0.0) for name in FEATURES])

    def play(self, secrets: np.ndarray, rng: np.random.Generator) -> tuple[Batch, list[Choices]]:
        batch, choices = Batch(self.moves, secrets), []
        while len(batch.active):
            so_far = np.s_[: batch.turn, batch.active]
            features = self.features(batch.played[so_far], batch.patterns[so_far])
            running_total = np.exp(log_chances(self.weights, features)).cumsum(axis=1)
            chosen = (running_total[:, :-1] < rng.random((len(running_total), 1))).sum(axis=1)
            choices.append(Choices(batch.active, features, chosen))
            batch.step(chosen)
        return batch, choices

    def features(self, played: np.ndarray, patterns: np.ndarray) -> np.ndarray:
        """From the moves and feedback so far, each with a row per turn and a column per game."""
        (turn, games), words = played.shape, len(self.moves.table)
        possible = np.ones((games, words), dtype=bool)
        repeat = np.zeros_like(possible)
        for move, pattern in zip(played, patterns, strict=True):
            seen = np.flatnonzero(pattern != NONE)
            possible[seen] &= self.moves.table[move[seen]] == pattern[seen, None]
            repeat[seen, move[seen]] = True
        count = possible.sum(axis=1, keepdims=True)

        features = np.zeros((len(FEATURES), games, words + 2))
        f = dict(zip(FEATURES, features, strict=True))
        f["possible"][:, :words] = possible
        f["win_chance"][:, :words] = possible / count
        f["closeness"][:, :words] = (possible @ self.tenths) / (2 * count)
        f["last_chance"][:, :words] = possible & (turn == MAX_GUESSES - 1)
        f["repeat"][:, :words] = repeat
        f["non_word"][:, self.moves.non_word] = 1
        f["jam"][:, self.moves.jam] = 1
        f["late_jam"][:, self.moves.jam] = turn > 0
        return features
