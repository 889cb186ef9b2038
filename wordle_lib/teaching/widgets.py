"""Things to play with. Each also sends a picture, for pages where widgets cannot run."""

import random
from collections.abc import Mapping
from html import escape
from io import BytesIO
from types import ModuleType
from typing import Any

from IPython.display import display

from wordle_lib.display.boards import TILE_COLOURS, reward_lines, turn_rows
from wordle_lib.display.figures import COLOURS, axes, pyplot, reward_bars
from wordle_lib.display.labels import label
from wordle_lib.game.engine import Game, replay
from wordle_lib.game.episode import Episode
from wordle_lib.game.protocol import guess_tag, typed_reply
from wordle_lib.game.words import load_words
from wordle_lib.language import tr
from wordle_lib.rewards import four_part


def play_board(answer: str | None = None) -> None:
    """Play a game and watch both rewards. With no `answer`, the secret is drawn at random."""
    import ipywidgets as widgets

    secrets = load_words().secrets
    game = Game(answer or random.choice(secrets))
    box = widgets.Text(
        placeholder=tr("Type a word, press Enter", "输入单词，按回车"), continuous_update=False
    )
    again = widgets.Button(description=tr("New game", "新开一局"))
    view = widgets.HTML(_game_html(game))

    def guess(change: Any) -> None:
        if change.new.strip() and not game.over:
            game.step(typed_reply(change.new))
            view.value = _game_html(game)
        box.value = ""

    def restart(_: object) -> None:
        nonlocal game
        game = Game(random.choice(secrets))
        view.value = _game_html(game)

    box.observe(guess, "value")
    again.on_click(restart)
    _draw_example_game()
    _show(widgets.VBox([widgets.HBox([box, again]), view]))


def weight_sliders(games: Mapping[str, Episode], reward: ModuleType = four_part) -> None:
    """A slider per weight of `four_part` or `three_part`, and the games ranked by the result."""
    import ipywidgets as widgets

    sliders = {
        name: widgets.FloatSlider(weight, min=0, max=3, step=0.05, description=label(name))
        for name, weight in reward.WEIGHTS.items()
    }
    view = widgets.HTML()

    def rank(_: object = None) -> None:
        view.value = _ranking_html(games, reward, {n: s.value for n, s in sliders.items()})

    for slider in sliders.values():
        slider.style.description_width, slider.layout.width = "100px", "420px"
        slider.observe(rank, "value")
    rank()
    reward_bars(dict(sorted(games.items(), key=lambda game: -reward.total(game[1]))), reward)
    _show(widgets.VBox([*sliders.values(), view]))


def _show(widget: Any) -> None:
    """Send the widget and the current figure as one output: a page shows the best it can."""
    picture = BytesIO()
    pyplot().savefig(picture, format="png", dpi=90)
    pyplot().close()
    text = tr("Run this cell in JupyterLab to play.", "在 JupyterLab 中运行这个单元格即可操作。")
    bundle = {**widget._repr_mimebundle_(), "image/png": picture.getvalue(), "text/plain": text}
    display(bundle, raw=True)


def _game_html(game: Game) -> str:
    ep = game.episode()
    left = ep.max_guesses - ep.turns_spent
    if ep.won:
        status = tr("You win!", "猜中了！")
    elif game.over:
        status = tr(f"The secret was {ep.answer}.", f"秘密单词是 {ep.answer}。")
    else:
        status = tr(f"Turns left: {left}", f"还剩 {left} 轮")
    columns = [f"<b>{status}</b>" + "".join(row.html for row in turn_rows(ep))]
    columns += [f"<b>{title}</b><br>{'<br>'.join(parts)}" for title, *parts in reward_lines(ep)]
    cells = "".join(f'<div style="min-width:180px">{column}</div>' for column in columns)
    return f'<div style="display:flex;flex-wrap:wrap;gap:24px">{cells}</div>'


def _draw_example_game() -> None:
    ep = replay("apple", map(guess_tag, ["store", "plane", "apple"]))
    ax = axes(tr("An example game", "一局示例"), size=(7, 2.1))
    ax.set(xlim=(-0.6, 16), ylim=(2.6, -0.6))
    ax.axis("off")
    for row, (word, pattern) in enumerate(zip(ep.guesses, ep.patterns, strict=True)):
        for column, (letter, mark) in enumerate(zip(word.upper(), pattern, strict=True)):
            background, ink = TILE_COLOURS[mark]
            ax.bar(column, 0.92, 0.92, row - 0.46, color=background)
            ax.text(column, row + 0.05, letter, color=ink, ha="center", size=14)
            ax.text(column, row + 0.36, mark, color=ink, ha="center", size=8)
    for x, lines in zip((5.2, 10.8), reward_lines(ep), strict=True):
        ax.text(x, -0.4, "\n".join(lines), va="top", linespacing=1.6)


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
