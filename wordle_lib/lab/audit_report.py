"""What an audit found, and how it is shown."""

from dataclasses import dataclass
from typing import NamedTuple

from wordle_lib.display.boards import Picture, board
from wordle_lib.display.labels import label
from wordle_lib.display.tables import Report, paragraph, stacked, table
from wordle_lib.lab.search import Paid
from wordle_lib.language import tr
from wordle_lib.players import CAST
from wordle_lib.rewards.custom import as_code

BOARDS_SHOWN = 2  # findings drawn as boards in a notebook; more would bury the lesson


class Standing(NamedTuple):
    win_rate: float
    mean_reward: float


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    games: dict[str, Paid]  # by title: a game, and what the reward paid for it


@dataclass(frozen=True, repr=False)
class Audit(Report):
    players: dict[str, Standing]
    findings: list[Finding]  # each one fails the audit
    notes: list[Finding]  # worth knowing, but no failure
    games_tried: int

    @property
    def passed(self) -> bool:
        return not self.findings

    def _picture(self) -> Picture:
        rows = [
            [tr(*CAST[name].title), f"{standing.win_rate:.0%}", f"{standing.mean_reward:.3f}"]
            for name, standing in self.players.items()
        ]
        header = [tr("scripted player", "脚本玩家"), label("win_rate"), label("mean_reward")]
        parts = [paragraph(self._verdict(), bold=True), table(header, rows)]
        for number, finding in enumerate(self.findings):
            heading = tr("Finding: ", "问题：") + finding.text
            parts.append(_evidence(paragraph(heading, bold=True), finding, number < BOARDS_SHOWN))
        for note in self.notes:
            parts.append(_evidence(paragraph(tr("Note: ", "提醒：") + note.text), note, False))
        return stacked(parts)

    def _verdict(self) -> str:
        if self.findings:
            return tr("× The audit failed.", "× 审计未通过。")
        return tr(
            f"✓ The audit passed. That is evidence from {self.games_tried:,} games, not proof.",
            f"✓ 审计通过。这是证据，不是证明：它只试了 {self.games_tried:,} 局。",
        )


def _evidence(heading: Picture, finding: Finding, unfolded: bool) -> Picture:
    """Boards on a page; in a terminal, the code that replays each game."""
    titled = {
        tr(f"{title}: {paid.reward:.6g}", f"{title}：{paid.reward:.6g}"): paid.game
        for title, paid in finding.games.items()
    }
    lines = "".join(f"\n  {title}\n    {as_code(game)}" for title, game in titled.items())
    html = board(titled, replies=True).html
    if not unfolded:
        html = f"<details><summary>{tr('Show the game', '查看对局')}</summary>{html}</details>"
    return Picture(heading.text + lines, heading.html + html)
