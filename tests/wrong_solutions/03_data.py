"""Other answers to the exercises of lesson 3."""


# %% make_row
# The two things named index are confused.
def make_row(word, split, number, prompt):
    return {
        "prompt": prompt,
        "raw_prompt": prompt,
        "answer": word,
        "index": number,
        "data_source": "wordle",
        "reward_model": {"ground_truth": word},
        "extra_info": {"split": split, "index": number},
    }


# %% make_row
# The secret is not under ground_truth.
def make_row(word, split, number, prompt):
    return {
        "prompt": prompt,
        "raw_prompt": prompt,
        "answer": word,
        "index": f"wordle_{split}_{word}",
        "data_source": "wordle",
        "reward_model": word,
        "extra_info": {"split": split, "index": number},
    }


# %% make_row
# Every row is labelled as training.
def make_row(word, split, number, prompt):
    return {
        "prompt": prompt,
        "raw_prompt": prompt,
        "answer": word,
        "index": f"wordle_train_{word}",
        "data_source": "wordle",
        "reward_model": {"ground_truth": word},
        "extra_info": {"split": split, "index": number},
    }


# %% make_row
def make_row(word, split, number, prompt):
    from wordle_lib.data.tables import rl_table

    return rl_table([word] * (number + 1), split, prompt).to_pylist()[number]


# %% leak_rate
# Counts different words, not rows.
def leak_rate(train, test):
    train, test = {w.lower() for w in train}, {w.lower() for w in test}
    return len(train & test) / len(test) if test else 0


# %% leak_rate
# Lowers only one side.
def leak_rate(train, test):
    return sum(word.lower() in train for word in test) / len(test) if test else 0


# %% leak_rate
# The share of training rows.
def leak_rate(train, test):
    test = [word.lower() for word in test]
    return sum(word.lower() in test for word in train) / len(train) if train else 0


# %% leak_rate
# Divides by zero.
def leak_rate(train, test):
    train = [word.lower() for word in train]
    return sum(word.lower() in train for word in test) / len(test)


# %% leak_rate right
def leak_rate(train, test):
    leaked = 0
    for word in test:
        if word.upper() in [other.upper() for other in train]:
            leaked += 1
    return leaked / max(1, len(test))


# %% hold_out
# Splits rows, not words.
def hold_out(words, num_test, seed):
    words = sorted(words)
    random.Random(seed).shuffle(words)
    return words[num_test:], words[:num_test]


# %% hold_out
# Never shuffles.
def hold_out(words, num_test, seed):
    words = sorted(set(words))
    return words[num_test:], words[:num_test]


# %% hold_out
# Ignores the seed.
def hold_out(words, num_test, seed):
    words = sorted(set(words))
    random.shuffle(words)
    return words[num_test:], words[:num_test]


# %% hold_out
# Depends on the order of a set.
def hold_out(words, num_test, seed):
    words = list(set(words))
    random.Random(seed).shuffle(words)
    return words[num_test:], words[:num_test]


# %% hold_out
# Draws the test words with replacement.
def hold_out(words, num_test, seed):
    words = sorted(set(words))
    test = random.Random(seed).choices(words, k=num_test)
    return [word for word in words if word not in test], test


# %% hold_out
# Returns the test first.
def hold_out(words, num_test, seed):
    words = sorted(set(words))
    random.Random(seed).shuffle(words)
    return words[:num_test], words[num_test:]


# %% hold_out
def hold_out(words, num_test, seed):
    return split_words(words, num_test, seed)


# %% hold_out right
def hold_out(words, num_test, seed):
    random.seed(seed)
    test = random.sample(sorted(set(words)), num_test)
    return [list(set(words) - set(test)), test]
