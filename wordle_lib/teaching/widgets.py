"""Things to play with: sliders on a reward's weights, and the board."""

from collections.abc import Mapping
from html import escape
from types import ModuleType

from wordle_lib.display.figures import COLOURS, reward_bars
from wordle_lib.display.labels import label
from wordle_lib.game.episode import Episode
from wordle_lib.language import tr
from wordle_lib.rewards import four_part
from wordle_lib.teaching.live import show_widget
from wordle_lib.teaching.playing import play_board

__all__ = ["play_board", "weight_sliders"]


def weight_sliders(games: Mapping[str, Episode], reward: ModuleType = four_part) -> None:
    """A slider per weight of `four_part` or `three_part`, and the games ranked by the result."""
    import ipywidgets as widgets

    sliders = {
        name: widgets.FloatSlider(weight, min=0, max=3, step=0.01, description=label(name))
        for name, weight in reward.WEIGHTS.items()
    }
    view = widgets.HTML()

    def rank(_: object = None) -> None:
        view.value = _ranking_html(games, reward, {n: s.value for n, s in sliders.items()})

    for slider in sliders.values():
        slider.style.description_width, slider.layout.width = "100px", "520px"
        slider.observe(rank, "value")
    rank()
    reward_bars(dict(sorted(games.items(), key=lambda game: -reward.total(game[1]))), reward)
    show_widget(widgets.VBox([*sliders.values(), view]))


def _ranking_html(
    games: Mapping[str, Episode], reward: ModuleType, weights: dict[str, float]
) -> str:
    parts = {
        title: {name: weights[name] * value for name, value in reward.score(ep).items()}
        for title, ep in games.items()
    }
    totals = {title: round(sum(part.values()), 9) for title, part in parts.items()}
    pixels = 260 / max(*totals.values(), 0.1)
    legend = [
        f'<span style="color:{c}">■</span> {label(n)}'
        for c, n in zip(COLOURS, weights, strict=False)
    ]
    rows = ""
    for title in sorted(games, key=lambda title: -totals[title]):
        bar = "".join(
            f'<span title="{label(name)} {value:.2f}" style="display:inline-block;height:14px;'
            f'width:{value * pixels:.0f}px;background:{colour}"></span>'
            for colour, (name, value) in zip(COLOURS, parts[title].items(), strict=False)
        )
        result = tr("win", "胜") if games[title].won else tr("loss", "负")
        cells = [escape(title), result, f"{bar} {totals[title]:.3f}"]
        rows += (
            "<tr>" + "".join(f'<td style="padding-right:12px">{c}</td>' for c in cells) + "</tr>"
        )
    wins = [totals[title] for title, ep in games.items() if ep.won]
    losses = [totals[title] for title, ep in games.items() if not ep.won]
    warning = ""
    if wins and losses and max(losses) >= min(wins):
        warning = tr(
            "A loss now earns as much as a win, or more.", "现在有败局的得分不低于胜局了。"
        )
    return f"{' &ensp; '.join(legend)}<table>{rows}</table><b>{warning}</b>"
