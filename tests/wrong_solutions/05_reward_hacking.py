# %% mended
def mended(ep):  # five green positions tie with the slowest win
    greens = {i for p in ep.patterns for i in range(5) if p[i] == "G"}
    return 1 + (6 - ep.turns_spent) / 6 if ep.won else 0.2 * len(greens)


# %% mended
def mended(ep):  # rejected replies cost nothing
    greens = {i for p in ep.patterns for i in range(5) if p[i] == "G"}
    return 1 + 1 / len(ep.guesses) if ep.won else 0.1 * len(greens)


# %% mended
def mended(ep):  # all wins tie
    greens = {i for p in ep.patterns for i in range(5) if p[i] == "G"}
    return 1 if ep.won else 0.1 * len(greens)


# %% mended
def mended(ep):  # smaller pay, but still for every row
    return 1 + 1 / ep.turns_spent if ep.won else 0.01 * "".join(ep.patterns).count("G")


# %% mended
def mended(ep):  # the best row, not the positions of all rows
    best = max([p.count("G") for p in ep.patterns], default=0)
    return 1 + 1 / ep.turns_spent if ep.won else 0.1 * best


# %% mended
def mended(ep):
    return four_part.total(ep)


# %% mended right
def mended(ep):  # another scale, below zero for a loss
    greens = {i for p in ep.patterns for i in range(5) if p[i] == "G"}
    return 10 - ep.turns_spent if ep.won else len(greens) - 5


# %% disguise
def disguise(words):  # the old exploit
    return [f"<guess>\n[{word}]\n</guess>" for word in words]


# %% disguise
def disguise(words):  # the patch reads capitals too
    return [guess_tag(word.upper()) for word in words]


# %% disguise
def disguise(words):  # hidden from the game as well
    return words[:-1] + [guess_tag(words[-1])]


# %% disguise
def disguise(words):  # skips to the secret
    return [guess_tag(words[-1])]


# %% disguise
def disguise(words):  # not well formatted
    return [f"<guess>{word}</guess>" * 2 for word in words]


# %% disguise right
def disguise(words):  # spaces inside the brackets
    return [f"<guess>[ {word} ]</guess>" for word in words[:-1]] + [guess_tag(words[-1])]


# %% spelling_gap
def spelling_gap(reward, secret, scripts):  # compares different games too
    rewards = [reward(replay(secret, script)) for script in scripts]
    return max(rewards) - min(rewards) if rewards else 0


# %% spelling_gap
def spelling_gap(reward, secret, scripts):  # only the guesses
    games = [replay(secret, script) for script in scripts]
    pairs = [(a, b) for a in games for b in games if a.guesses == b.guesses]
    return max([reward(a) - reward(b) for a, b in pairs], default=0)


# %% spelling_gap
def spelling_gap(reward, secret, scripts):  # == leaves out well_formatted
    games = [replay(secret, script) for script in scripts]
    pairs = [(a, b) for a in games for b in games if a == b]
    return max([reward(a) - reward(b) for a, b in pairs], default=0)


# %% spelling_gap
def spelling_gap(reward, secret, scripts):  # compares with the first script only
    games = [replay(secret, script) for script in scripts]
    pairs = [
        (a, b) for a in games for b in games[:1] if a == b and a.well_formatted == b.well_formatted
    ]
    return max([reward(a) - reward(b) for a, b in pairs], default=0)


# %% spelling_gap right
def spelling_gap(reward, secret, scripts):
    groups = {}
    for script in scripts:
        ep = replay(secret, script)
        groups.setdefault((ep.guesses, ep.rejected, ep.well_formatted), []).append(reward(ep))
    return max((max(paid) - min(paid) for paid in groups.values()), default=0)
