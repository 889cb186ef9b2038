"""The course's two rewards. Each has `score(ep)`, `total(ep)` and verl's `compute_score`."""

from wordle_lib.rewards import four_part, three_part

__all__ = ["four_part", "three_part"]
