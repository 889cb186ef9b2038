"""Which secrets go to training and which to the test."""

import random
from collections.abc import Sequence

from wordle_lib.errors import InputError
from wordle_lib.language import tr


def split_words(
    secrets: Sequence[str], num_test: int, seed: int = 0
) -> tuple[list[str], list[str]]:
    """Training words and test words, with none in common.

    Words are split before rows are drawn. Drawing both sets of rows from one small list would
    put nearly every test word into training.
    """
    words = sorted(set(secrets))
    if not 1 <= num_test < len(words):
        raise InputError(
            tr(
                f"Cannot hold out {num_test} test words from a list of {len(words)}: "
                "the test and the training each need at least one.",
                f"无法从 {len(words)} 个单词中留出 {num_test} 个用于测试：两边都至少要有一个。",
            )
        )
    random.Random(seed).shuffle(words)
    return sorted(words[num_test:]), sorted(words[:num_test])


def spread_evenly(words: Sequence[str], rows: int, seed: int = 0) -> list[str]:
    """`rows` words in random order, in which any two words' counts differ by at most one."""
    rng = random.Random(seed)
    rounds, left_over = divmod(rows, len(words))
    drawn = list(words) * rounds + rng.sample(words, left_over)
    rng.shuffle(drawn)
    return drawn
