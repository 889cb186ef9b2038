# %% economy
def economy(ep):  # no cap
    return ep.reference_depth / len(ep.guesses) if ep.won else 0


# %% economy
def economy(ep):  # counts rejected replies
    return min(1, ep.reference_depth / ep.turns_spent) if ep.won else 0


# %% economy
def economy(ep):  # pays a loss
    return min(1, ep.reference_depth / len(ep.guesses)) if ep.guesses else 0


# %% economy
def economy(ep):
    return three_part.economy(ep)


# %% economy right
def economy(ep):
    return ep.won * ep.reference_depth / max(ep.reference_depth, len(ep.guesses))


# %% consistency
def consistency(ep):  # divides by accepted guesses
    g, p = ep.guesses, ep.patterns
    fits = [all(score_guess(g[j], g[i]) == p[j] for j in range(i)) for i in range(len(g))]
    return sum(fits) / max(1, len(g))


# %% consistency
def consistency(ep):  # remembers only the last clue
    g, p = ep.guesses, ep.patterns
    fits = [i == 0 or score_guess(g[i - 1], g[i]) == p[i - 1] for i in range(len(g))]
    return sum(fits) / max(1, ep.turns_spent)


# %% consistency
def consistency(ep):  # swaps the guess and the secret
    g, p = ep.guesses, ep.patterns
    fits = [all(score_guess(g[i], g[j]) == p[j] for j in range(i)) for i in range(len(g))]
    return sum(fits) / max(1, ep.turns_spent)


# %% consistency
def consistency(ep):  # fails on a game with no turn
    g, p = ep.guesses, ep.patterns
    fits = [all(score_guess(g[j], g[i]) == p[j] for j in range(i)) for i in range(len(g))]
    return sum(fits) / ep.turns_spent


# %% consistency
def consistency(ep):
    return three_part.consistent_guesses(ep) / max(1, ep.turns_spent)


# %% consistency right
def consistency(ep):
    g, p = ep.guesses, ep.patterns
    fits = [all(score_guess(g[j], g[i]) == p[j] for j in range(i)) for i in range(len(g))]
    return sum(fits) / max(1, ep.turns_spent)


# %% tipping_weight
def tipping_weight(a, b):  # the wrong sign
    lead = 0.5 * (a["solved"] - b["solved"]) + 0.3 * (a["economy"] - b["economy"])
    gap = a["consistency"] - b["consistency"]
    return lead / gap if gap else None


# %% tipping_weight
def tipping_weight(a, b):  # never negative
    lead = 0.5 * (a["solved"] - b["solved"]) + 0.3 * (a["economy"] - b["economy"])
    gap = b["consistency"] - a["consistency"]
    return abs(lead / gap) if gap else None


# %% tipping_weight
def tipping_weight(a, b):  # forgets solved
    gap = b["consistency"] - a["consistency"]
    return 0.3 * (a["economy"] - b["economy"]) / gap if gap else None


# %% tipping_weight right
def tipping_weight(a, b):
    lead = sum(three_part.WEIGHTS[name] * (b[name] - a[name]) for name in ["solved", "economy"])
    gap = a["consistency"] - b["consistency"]
    return lead / gap if gap else None
