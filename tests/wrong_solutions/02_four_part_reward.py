# %% partial_credit
def partial_credit(ep):  # pays for the five greens of a win
    if not ep.patterns:
        return 0
    return 0.2 * ep.patterns[-1].count("G") + 0.1 * ep.patterns[-1].count("Y")


# %% partial_credit
def partial_credit(ep):  # the best guess, not the last
    if ep.won:
        return 0
    return max((0.2 * p.count("G") + 0.1 * p.count("Y") for p in ep.patterns), default=0)


# %% partial_credit
def partial_credit(ep):  # adds up every row
    marks = "" if ep.won else "".join(ep.patterns)
    return 0.2 * marks.count("G") + 0.1 * marks.count("Y")


# %% partial_credit
def partial_credit(ep):  # fails with no accepted guess
    last = ep.patterns[-1]
    return 0 if ep.won else 0.2 * last.count("G") + 0.1 * last.count("Y")


# %% partial_credit
def partial_credit(ep):  # the last turn, even if it was rejected
    if ep.won or not ep.turns:
        return 0
    last = ep.turns[-1].pattern or ""
    return 0.2 * last.count("G") + 0.1 * last.count("Y")


# %% partial_credit
def partial_credit(ep):
    return four_part.partial_answer(ep)


# %% partial_credit right
def partial_credit(ep):
    if ep.won or not ep.guesses:
        return 0
    return round(sum({"G": 0.2, "Y": 0.1, "X": 0}[mark] for mark in ep.patterns[-1]), 1)


# %% speed_bonus
def speed_bonus(ep):  # forgets that rejected replies spend turns
    return 1 / len(ep.guesses) if ep.won else 0


# %% speed_bonus
def speed_bonus(ep):  # pays on a loss too
    return 1 / ep.turns_spent if ep.turns_spent else 0


# %% speed_bonus
def speed_bonus(ep):  # falls in equal steps
    return (7 - ep.turns_spent) / 6 if ep.won else 0


# %% speed_bonus
def speed_bonus(ep):  # divides by zero in a game with no turns
    return ep.won / ep.turns_spent


# %% speed_bonus
def speed_bonus(ep):
    return four_part.score(ep)["length_bonus"]


# %% speed_bonus right
def speed_bonus(ep):
    return 1 / ep.turns_spent if ep.won else 0


# %% win_margin
def win_margin(games, weights):  # the best win, not the worst
    won = [sum(weights[k] * g[k] for k in g) for g in games if g["correct"]]
    lost = [sum(weights[k] * g[k] for k in g) for g in games if not g["correct"]]
    return max(won) - max(lost) if won and lost else None


# %% win_margin
def win_margin(games, weights):  # ignores the weights
    won = [sum(g.values()) for g in games if g["correct"]]
    lost = [sum(g.values()) for g in games if not g["correct"]]
    return min(won) - max(lost) if won and lost else None


# %% win_margin
def win_margin(games, weights):  # takes any reward above 1 for a win
    rewards = [sum(weights[k] * g[k] for k in g) for g in games]
    won, lost = [r for r in rewards if r > 1], [r for r in rewards if r <= 1]
    return min(won) - max(lost) if won and lost else None


# %% win_margin
def win_margin(games, weights):  # pairs values with weights by position
    def reward(game):
        return sum(w * v for w, v in zip(weights.values(), game.values(), strict=True))

    won = [reward(g) for g in games if g["correct"]]
    lost = [reward(g) for g in games if not g["correct"]]
    return min(won) - max(lost) if won and lost else None


# %% win_margin
def win_margin(games, weights):  # fails with nothing to compare
    won = [sum(weights[k] * g[k] for k in g) for g in games if g["correct"]]
    lost = [sum(weights[k] * g[k] for k in g) for g in games if not g["correct"]]
    return min(won) - max(lost)


# %% win_margin
def win_margin(games, weights):  # the library's sum, with the library's weights
    won = [four_part._weighted(g) for g in games if g["correct"]]
    lost = [four_part._weighted(g) for g in games if not g["correct"]]
    return min(won) - max(lost) if won and lost else None


# %% win_margin right
def win_margin(games, weights):
    gaps = [
        sum(weight * (win[name] - loss[name]) for name, weight in weights.items())
        for win in games
        for loss in games
        if win["correct"] > loss["correct"]
    ]
    return min(gaps, default=None)
