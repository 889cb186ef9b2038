"""Figures, drawn in a font that has Chinese in it whatever the machine has installed."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from wordle_lib.display.labels import label
from wordle_lib.game.episode import Episode
from wordle_lib.rewards import four_part

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STATIC = Path(__file__).with_name("static")
FONT = STATIC / "NotoSansSC-subset.otf"
# Okabe and Ito's palette, which people with colour blindness can tell apart.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#999999"]
HATCHES = ["", "//", "..", "xx"]


@cache
def pyplot() -> Any:
    """Matplotlib's pyplot, in the course's style."""
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # "building the cache"
    import matplotlib.pyplot as plt
    from cycler import cycler
    from matplotlib.font_manager import fontManager

    fontManager.addfont(FONT)
    plt.rcParams.update(
        {
            "font.family": ["DejaVu Sans", "Wordle Course Sans"],
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "figure.constrained_layout.use": True,
            "figure.facecolor": "white",
            "legend.frameon": False,
        }
    )
    return plt


def axes(title: str = "", x: str = "", y: str = "", size: tuple[float, float] = (7, 3.2)) -> Axes:
    """A new figure with its title and axis labels."""
    _, ax = pyplot().subplots(figsize=size)
    ax.set(title=title, xlabel=x, ylabel=y)
    return ax


def reward_bars(
    games: Mapping[str, Episode],
    reward: ModuleType = four_part,
    weights: Mapping[str, float] | None = None,
) -> None:
    """A bar per game, stacked from the weighted parts of `four_part` or `three_part`."""
    ax = axes(x=label("reward"), size=(7, 1.3 + 0.42 * len(games)))
    parts = [reward.score(ep) for ep in games.values()]
    ends = [0.0] * len(games)
    for hatch, (name, weight) in zip(
        HATCHES, {**reward.WEIGHTS, **(weights or {})}.items(), strict=False
    ):
        widths = [weight * part[name] for part in parts]
        legend = f"{label(name)} × {weight:g}"
        bars = ax.barh(list(games), widths, left=ends, hatch=hatch, edgecolor="white", label=legend)
        ends = [end + width for end, width in zip(ends, widths, strict=True)]
    ax.bar_label(bars, [f"{round(end, 3):g}" for end in ends], padding=4)
    ax.set_xlim(0, 1.12 * max(*ends, 0.1))
    ax.invert_yaxis()
    ax.figure.legend(loc="outside upper center", ncols=4, columnspacing=1.2, fontsize=9)
