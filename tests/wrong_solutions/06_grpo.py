# %% advantages
def advantages(rewards):  # divides by the number of games, not one less
    mean = sum(rewards) / len(rewards)
    spread = (sum((r - mean) ** 2 for r in rewards) / len(rewards)) ** 0.5
    return [round((r - mean) / spread, 2) if spread >= 1e-6 else 0 for r in rewards]


# %% advantages
def advantages(rewards):  # never divides by the spread
    return [round(r - sum(rewards) / len(rewards), 2) for r in rewards]


# %% advantages
def advantages(rewards):  # takes rounding error for a spread
    from statistics import mean, stdev

    if len(set(rewards)) == 1:
        return [0] * len(rewards)
    return [round((r - mean(rewards)) / stdev(rewards), 2) for r in rewards]


# %% advantages
def advantages(rewards):  # fails on a group of one
    from statistics import mean, stdev

    return [round((r - mean(rewards)) / (stdev(rewards) + 1e-6), 2) for r in rewards]


# %% advantages
def advantages(rewards):
    return group_advantages(rewards).round(2).tolist()


# %% advantages right
def advantages(rewards):
    from statistics import mean, stdev

    if len(rewards) < 2 or stdev(rewards) < 1e-6:
        return [0.0] * len(rewards)
    return [round((r - mean(rewards)) / (stdev(rewards) + 1e-6), 2) for r in rewards]


# %% flat_share
def flat_share(rewards, size):  # demands exact ties
    groups = [rewards[i : i + size] for i in range(0, len(rewards), size)]
    return sum(len(set(g)) == 1 for g in groups) / len(groups)


# %% flat_share
def flat_share(rewards, size):  # counts only the groups that scored nothing
    groups = [rewards[i : i + size] for i in range(0, len(rewards), size)]
    return sum(max(g) < 1e-6 for g in groups) / len(groups)


# %% flat_share
def flat_share(rewards, size):  # divides by the number of games
    groups = [rewards[i : i + size] for i in range(0, len(rewards), size)]
    return sum(max(g) - min(g) < 1e-6 for g in groups) / len(rewards)


# %% flat_share
def flat_share(rewards, size):  # rounds real differences away
    groups = [rewards[i : i + size] for i in range(0, len(rewards), size)]
    return sum(round(max(g) - min(g), 2) == 0 for g in groups) / len(groups)


# %% flat_share
def flat_share(rewards, size):
    groups = [rewards[i : i + size] for i in range(0, len(rewards), size)]
    return sum(max(abs(group_advantages(g))) < 0.1 for g in groups) / len(groups)


# %% flat_share right
def flat_share(rewards, size):
    import numpy as np

    return (np.ptp(np.reshape(rewards, (-1, size)), axis=1) < 1e-6).mean()


# %% clipped_gain
def clipped_gain(old, new, advantage, clip):  # forgives a change in the wrong direction
    return min(max(new / old, 1 - clip), 1 + clip) * advantage


# %% clipped_gain
def clipped_gain(old, new, advantage, clip):  # the lower ratio, not the lower gain
    return min(new / old, 1 + clip) * advantage


# %% clipped_gain
def clipped_gain(old, new, advantage, clip):  # ignores clip
    return min(new / old * advantage, min(max(new / old, 0.8), 1.2) * advantage)


# %% clipped_gain right
def clipped_gain(old, new, advantage, clip):
    if advantage > 0:
        return min(new / old, 1 + clip) * advantage
    return max(new / old, 1 - clip) * advantage
