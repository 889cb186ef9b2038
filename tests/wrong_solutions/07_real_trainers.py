# %% trained_text
def trained_text(tokens, mask):  # loses the last run
    texts, run = [], []
    for token, bit in zip(tokens, mask, strict=True):
        if bit:
            run.append(token)
        elif run:
            texts.append(" ".join(run))
            run = []
    return texts


# %% trained_text
def trained_text(tokens, mask):  # a string per token, not per run
    return [token for token, bit in zip(tokens, mask, strict=True) if bit]


# %% trained_text
def trained_text(tokens, mask):  # keeps empty runs
    runs = [[]]
    for token, bit in zip(tokens, mask, strict=True):
        if bit:
            runs[-1].append(token)
        else:
            runs.append([])
    return [" ".join(run) for run in runs]


# %% trained_text right
def trained_text(tokens, mask):
    texts = []
    for i, token in enumerate(tokens):
        if mask[i] and i > 0 and mask[i - 1]:
            texts[-1] += " " + token
        elif mask[i]:
            texts.append(token)
    return texts


# %% rejected_by_turn
def rejected_by_turn(episodes):  # divides by all the games
    counts = [0] * 6
    for ep in episodes:
        for i, turn in enumerate(ep.turns):
            counts[i] += turn.rejection is not None
    return [count / max(1, len(episodes)) for count in counts]


# %% rejected_by_turn
def rejected_by_turn(episodes):  # counts only jams
    columns = [[ep.turns[i] for ep in episodes if len(ep.turns) > i] for i in range(6)]
    return [sum(turn.word is None for turn in turns) / max(1, len(turns)) for turns in columns]


# %% rejected_by_turn
def rejected_by_turn(episodes):  # takes every game to last six turns
    return [
        sum(ep.turns[i].rejection is not None for ep in episodes) / max(1, len(episodes))
        for i in range(6)
    ]


# %% rejected_by_turn right
def rejected_by_turn(episodes):
    columns = [[ep.turns[i] for ep in episodes if ep.turns_spent > i] for i in range(6)]
    return [sum(turn.pattern is None for turn in turns) / max(1, len(turns)) for turns in columns]


# %% unfinished_share
def unfinished_share(episodes):  # counts quick wins
    return sum(ep.turns_spent < 6 for ep in episodes) / max(1, len(episodes))


# %% unfinished_share
def unfinished_share(episodes):  # forgets that rejected replies spend turns
    return sum(not ep.won and len(ep.guesses) < 6 for ep in episodes) / max(1, len(episodes))


# %% unfinished_share
def unfinished_share(episodes):  # sees only games of one turn
    return sum(not ep.won and ep.turns_spent == 1 for ep in episodes) / max(1, len(episodes))


# %% unfinished_share right
def unfinished_share(episodes):
    finished = [ep for ep in episodes if ep.won or ep.turns_spent == 6]
    return 1 - len(finished) / len(episodes) if episodes else 0
