# %% colour_guess
# Ignores how many copies of a letter the secret has.
def colour_guess(guess, secret):
    pairs = zip(guess, secret, strict=True)
    return "".join("G" if g == s else "Y" if g in secret else "X" for g, s in pairs)


# %% colour_guess
# One pass, so a yellow can take the letter that a later green needs.
def colour_guess(guess, secret):
    spare, pattern = list(secret), ""
    for g, s in zip(guess, secret, strict=True):
        pattern += "G" if g == s else "Y" if g in spare else "X"
        if g in spare:
            spare.remove(g)
    return pattern


# %% colour_guess
# A yellow uses up every spare copy.
def colour_guess(guess, secret):
    spare = {s for g, s in zip(guess, secret, strict=True) if g != s}
    pattern = ""
    for g, s in zip(guess, secret, strict=True):
        pattern += "G" if g == s else "Y" if g in spare else "X"
        if g != s:
            spare.discard(g)
    return pattern


# %% colour_guess
def colour_guess(guess, secret):
    return score_guess(guess, secret)


# %% colour_guess
def colour_guess(guess, secret):
    code = int(table.build_table([guess], [secret])[0, 0])
    return "".join("XYG"[code // 3**i % 3] for i in (4, 3, 2, 1, 0))


# %% colour_guess right
def colour_guess(guess, secret):
    marks = ["G" if guess[i] == secret[i] else "X" for i in range(5)]
    for i, letter in enumerate(guess):
        used = sum(guess[j] == letter and marks[j] != "X" for j in range(5))
        if marks[i] == "X" and used < secret.count(letter):
            marks[i] = "Y"
    return "".join(marks)


# %% find_guess
# Reads the first tag.
def find_guess(reply):
    inside, closed, _ = reply.partition("<guess>")[2].partition("</guess>")
    word = inside.strip("[] \n").lower()
    return word if closed and len(word) == 5 and word.isalpha() and word.isascii() else None


# %% find_guess
# Reads the last opening, closed or not.
def find_guess(reply):
    _, opened, rest = reply.rpartition("<guess>")
    word = rest.split("</guess>")[0].strip("[] \n").lower()
    return word if opened and len(word) == 5 and word.isalpha() and word.isascii() else None


# %% find_guess
# Falls back to an earlier tag when the last holds no word.
def find_guess(reply):
    import re

    words = re.findall(r"<guess>[\s\[]*([A-Za-z]{5})[\s\]]*</guess>", reply)
    return words[-1].lower() if words else None


# %% find_guess
# Takes letters of any language.
def find_guess(reply):
    _, opened, inside = reply.rpartition("</guess>")[0].rpartition("<guess>")
    word = inside.strip("[] \n").lower()
    return word if opened and len(word) == 5 and word.isalpha() else None


# %% find_guess
def find_guess(reply):
    return Game("crane").step(reply).word


# %% find_guess right
def find_guess(reply):
    closed = [part for part in reply.split("<guess>")[1:] if "</guess>" in part]
    if not closed:
        return None
    word = closed[-1].split("</guess>")[0].strip().strip("[]").strip().lower()
    return word if len(word) == 5 and all("a" <= letter <= "z" for letter in word) else None


# %% known_letters
# Looks only at the last guess.
def known_letters(ep):
    if not ep.guesses:
        return "_____"
    return "".join(ep.guesses[-1][i] if ep.patterns[-1][i] == "G" else "_" for i in range(5))


# %% known_letters
# Expects a guess for every turn.
def known_letters(ep):
    known = ["_"] * 5
    for n in range(ep.turns_spent):
        for i in range(5):
            if ep.patterns[n][i] == "G":
                known[i] = ep.guesses[n][i]
    return "".join(known)


# %% known_letters
# Takes yellows too.
def known_letters(ep):
    known = ["_"] * 5
    for guess, pattern in zip(ep.guesses, ep.patterns, strict=True):
        for i in range(5):
            if pattern[i] != "X":
                known[i] = guess[i]
    return "".join(known)


# %% known_letters right
def known_letters(ep):
    green = [any(pattern[i] == "G" for pattern in ep.patterns) for i in range(5)]
    return "".join(ep.answer[i] if green[i] else "_" for i in range(5))
