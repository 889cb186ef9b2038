"""`wordle-course score` on a million scripted rollouts, beside JSON and compute_score alone."""

import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import process

from wordle_lib import guess_tag, load_words

BARE = """
import json, sys
from wordle_lib import compute_score
for line in open(sys.argv[1]):
    row = json.loads(line)
    compute_score("wordle", "", row["answer"], row)
"""

with TemporaryDirectory() as folder:
    log, rng, secrets = Path(folder, "games.jsonl"), random.Random(0), load_words().secrets
    for count in (100_000, 1_000_000):
        with log.open("w") as file:
            for i in range(count):
                replies = list(map(guess_tag, rng.sample(secrets, 6)))
                row = {"step": i // 1000, "answer": rng.choice(secrets), "replies": replies}
                print(json.dumps(row), file=file)
        bare, _ = process("-c", BARE, log)
        ours, memory = process("-m", "wordle_lib.cli", "score", log, "--out", f"{folder}/s.csv")
        print(f"{count:,}: {ours:.1f} against {bare:.1f} s, {ours / bare:.2f}x; {memory:.0f} MB")
