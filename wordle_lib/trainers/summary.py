"""Scoring a rollout log: a row per rollout, and the totals that show what went wrong."""

import csv
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from operator import add
from pathlib import Path

from wordle_lib.display.boards import Picture
from wordle_lib.display.labels import label
from wordle_lib.display.tables import Report, paragraph, stacked, table
from wordle_lib.errors import InputError
from wordle_lib.files import as_spreadsheet_text, replacing
from wordle_lib.game.episode import REJECTED
from wordle_lib.game.words import DEFAULT_WORDS, Words
from wordle_lib.language import tr
from wordle_lib.rewards import four_part
from wordle_lib.stats import wilson_interval
from wordle_lib.trainers.logs import log_files, read_rollouts

MEASURES = ["score", *four_part.WEIGHTS, "num_guesses", *REJECTED]


@dataclass(repr=False)
class Summary(Report):
    rollouts: Counter[int | None] = field(default_factory=Counter)  # by step
    sums: dict[int | None, list[float]] = field(
        default_factory=lambda: defaultdict(lambda: [0] * len(MEASURES))
    )
    broken_lines: int = 0

    def by_step(self) -> dict[int | None, dict[str, float]]:
        """The mean of each measure at each step, in order."""
        return {
            step: {
                m: s / self.rollouts[step] for m, s in zip(MEASURES, self.sums[step], strict=True)
            }
            for step in sorted(self.sums, key=lambda step: -1 if step is None else step)
        }

    def total(self, measure: str) -> int:
        return round(sum(sums[MEASURES.index(measure)] for sums in self.sums.values()))

    def _picture(self) -> Picture:
        n, wins, replies = self.rollouts.total(), self.total("correct"), self.total("num_guesses")
        low, high = wilson_interval(wins / n, n)
        headline = tr(
            f"Wins: {wins} of {n} ({wins / n:.1%}; 95% interval {low:.1%} to {high:.1%})",
            f"{n} 局中赢了 {wins} 局（{wins / n:.1%}；95% 置信区间 {low:.1%} 到 {high:.1%}）",
        )
        shown = MEASURES[:6]
        steps = [
            ["-" if step is None else str(step), str(self.rollouts[step])]
            + [f"{means[measure]:.3f}" for measure in shown]
            for step, means in self.by_step().items()
        ]
        reasons = [
            [label(why), str(self.total(why)), f"{self.total(why) / max(1, replies):.1%}"]
            for why in REJECTED
        ]
        parts = [
            paragraph(headline, bold=True),
            table([label("step"), tr("games", "局数"), *map(label, shown)], steps),
            table(
                [tr("why rejected", "被拒原因"), tr("replies", "回复数"), tr("share", "占比")],
                reasons,
            ),
        ]
        if broken := self.broken_lines:
            parts.append(
                paragraph(tr(f"Broken lines left out: {broken}", f"跳过了 {broken} 行坏数据"))
            )
        return stacked(parts)


def score_logs(
    path: str | Path, out: str | Path | None = None, words: Words = DEFAULT_WORDS
) -> Summary:
    """Replay every rollout and pay it the four-part reward. `out` gets a CSV row for each."""
    summary = Summary()

    def report(message: str) -> None:
        summary.broken_lines += 1
        print(message, file=sys.stderr)

    if out and Path(out).exists() and any(map(Path(out).samefile, log_files(Path(path)))):
        raise InputError(tr(f"{out} is the log itself.", f"{out} 就是日志本身，不能覆盖。"))
    with ExitStack() as stack:
        if out:
            draft = stack.enter_context(replacing(Path(out)))
            rows = csv.writer(stack.enter_context(draft.open("w", encoding="utf-8", newline="")))
            rows.writerow(["file", "line", "step", "answer", *MEASURES])
        for file, line, step, game in read_rollouts(path, words, report):
            rejections = [turn.rejection for turn in game.turns]
            values = [*four_part.score_game(game).values(), *map(rejections.count, REJECTED)]
            summary.rollouts[step] += 1
            summary.sums[step] = list(map(add, summary.sums[step], values))
            if out:
                rows.writerow([as_spreadsheet_text(str(file)), line, step, game.answer, *values])
        if not summary.rollouts:
            raise InputError(
                tr(f"{path} holds no rollout to score.", f"{path} 里没有可评分的对局。")
            )
    return summary
