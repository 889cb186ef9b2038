"""GRPO: compare games on the same secret, and make the moves of the better ones more likely."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wordle_lib.lab.policy import Choices, log_chances


def group_advantages(rewards: ArrayLike) -> np.ndarray:
    """(reward - mean) / (sample standard deviation + 1e-6) within each row, as in verl.

    Unlike verl, equal rewards and a group of one give exactly 0. Without care, the rounding
    error of a mean would be divided by a spread of almost nothing, and look like a lesson.
    """
    group = np.asarray(rewards, dtype=float)
    if group.shape[-1] < 2:
        return np.zeros_like(group)
    group = group - group[..., :1]
    spread = group.std(axis=-1, ddof=1, keepdims=True)
    return (group - group.mean(axis=-1, keepdims=True)) / (spread + 1e-6)


class Loss(NamedTuple):
    """Means over the games of a batch, in which each game is the mean over its turns."""

    loss: float
    policy_loss: float
    kl: float
    entropy: float
    clipped: float  # the share of moves whose ratio had gone as far as it may


@dataclass(frozen=True)
class Objective:
    """loss = -min(ratio x A, clip(ratio) x A) + kl x KL(policy, start) - entropy x H(policy)"""

    start: np.ndarray  # the weights before any training
    clip: float
    kl: float
    entropy: float

    def evaluate(
        self, weights: np.ndarray, old: np.ndarray, choices: list[Choices], advantages: np.ndarray
    ) -> tuple[Loss, np.ndarray]:
        """The loss at `weights` on games that the weights `old` played, and its gradient."""
        turns_spent = np.bincount(np.concatenate([turn.games for turn in choices]))
        totals, gradient = np.zeros(len(Loss._fields)), np.zeros_like(weights)
        for games, features, chosen in choices:
            share = 1 / (turns_spent[games] * len(advantages))
            advantage, taken = advantages[games], (np.arange(len(games)), chosen)
            log_p = log_chances(weights, features)
            p = np.exp(log_p)

            ratio = np.exp(log_p[taken] - log_chances(old, features)[taken])
            free = ratio * advantage
            held = ratio.clip(1 - self.clip, 1 + self.clip) * advantage
            policy_loss, clipped = -np.minimum(free, held), held < free
            drift = log_p - log_chances(self.start, features)
            kl, entropy = (p * drift).sum(axis=1), -(p * log_p).sum(axis=1)
            loss = policy_loss + self.kl * kl - self.entropy * entropy
            totals += np.stack([loss, policy_loss, kl, entropy, clipped]) @ share

            # The slope of the loss along each move's score. A clipped move pushes no further.
            push = np.where(clipped, 0, free)
            slope = push[:, None] + self.kl * (drift - kl[:, None])
            slope = p * (slope + self.entropy * (log_p + entropy[:, None]))
            slope[taken] -= push
            gradient += np.tensordot(features, slope * share[:, None], axes=2)
        return Loss(*totals.tolist()), gradient


class Adam:
    """Gradient descent that scales each weight's step by the usual size of its gradient."""

    def __init__(self, learning_rate: float) -> None:
        self.learning_rate, self.steps = learning_rate, 0
        self.mean: np.ndarray | float = 0.0
        self.square: np.ndarray | float = 0.0

    def step(self, weights: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        self.steps += 1
        self.mean = 0.9 * self.mean + 0.1 * gradient
        self.square = 0.99 * self.square + 0.01 * gradient**2
        mean, square = self.mean / (1 - 0.9**self.steps), self.square / (1 - 0.99**self.steps)
        return weights - self.learning_rate * mean / (np.sqrt(square) + 1e-6)
