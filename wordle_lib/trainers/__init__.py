"""Real trainers and real rollouts. Only `verl_loop`, `trl` and `client` need an extra."""

from wordle_lib.trainers.logs import SAMPLE_LOG, read_rollouts
from wordle_lib.trainers.summary import score_logs

__all__ = ["SAMPLE_LOG", "read_rollouts", "score_logs"]
