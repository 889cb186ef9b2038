import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordle_lib import Episode, Game, compute_score, guess_tag, load_words, replay
from wordle_lib.rewards import four_part, three_part

CASES = (Path(__file__).parent / "cases/rewards.jsonl").read_text("utf-8").splitlines()
SLATE, CRANE = guess_tag("slate"), guess_tag("crane")
WIN_IN_TWO = {
    "score": 1.7,
    "correct": 1.0,
    "partial": 0.0,
    "length_bonus": 0.5,
    "format": 1.0,
    "num_guesses": 2,
}


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["case"])
def test_case(case):
    """A case states the reference depth that its three-part values assume."""
    ep = Game(case["answer"]).play(case["replies"]).episode(case["reference_depth"])
    assert (list(ep.guesses), list(ep.patterns)) == (case["guesses"], case["patterns"])
    assert ep.rejected == case["rejected"]
    four = compute_score("wordle", "", case["answer"], {"replies": case["replies"]})
    assert four == pytest.approx(case["four_part"], abs=1e-6)
    three = {
        **three_part.score(ep),
        "total": three_part.total(ep),
        "inconsistent_guesses": three_part.metrics(ep)["inconsistent_guesses"],
    }
    assert three == pytest.approx(case["three_part"], abs=1e-6)


def test_three_part_works_out_the_reference_depth():
    text = (
        "hm"
        + "user\nno\nassistant\n"
        + "user\nno\nassistant\n".join(map(guess_tag, ["store", "clink", "stone"]))
    )
    assert three_part.compute_score("wordle", text, "stone") == {
        "score": 0.8,
        "solved": 1,
        "economy": 2 / 3,  # the reference plays torse, stone
        "consistency": 0.5,
        "guesses_used": 3,
        "rejected_replies": 1,
        "reference_depth": 2,
        "turns_granted": 6,
        "inconsistent_guesses": 1,
    }


@pytest.mark.parametrize(
    "solution, extra_info",
    [
        (CRANE, {"replies": np.array([SLATE, CRANE]), "num_turns": 9}),
        (
            [
                {"role": "user", "content": CRANE},
                {"role": "assistant", "content": SLATE},
                {"role": "assistant", "content": [{"type": "text", "text": CRANE}]},
            ],
            {"replies": None},
        ),
        (f"{SLATE}user\nTry {CRANE}\nassistant\n{CRANE}", None),
        (f"ask the user\n{SLATE}\nuser\nno\nassistant\nas\nassistant\n{CRANE}", None),
        (f"{SLATE}user\nno\nassistant\n{CRANE}user\nWell done {SLATE}", None),
        (f"first {SLATE} then {CRANE}", {}),
    ],
)
def test_every_form_of_a_rollout_prints_the_same(solution, extra_info):
    assert repr(compute_score("wordle", solution, "crane", extra_info, other=1)) == repr(WIN_IN_TWO)


@pytest.mark.parametrize(
    "text, turns",
    [(" \n", 0), ("hm", 1), ("<guess><guess>", 2), (f"{SLATE}user\nno\nassistant\n", 1)],
)
def test_turns_in_text(text, turns):
    assert compute_score("wordle", text, "crane")["num_guesses"] == turns


def test_best_guess_variant():
    text = guess_tag("trace") + guess_tag("moist")
    assert compute_score("wordle", text, "crane")["partial"] == 0
    assert repr(compute_score("wordle", text, "crane", partial="best")["partial"]) == "0.7"
    with pytest.raises(ValueError, match="best"):
        compute_score("wordle", text, "crane", partial="first")


def test_an_episode_can_be_written_down_directly():
    ep = Episode("crane", ["slate", "crane"], ["XXGXG", "GGGGG"], 0, 3)
    assert (four_part.total(ep), three_part.total(ep)) == (1.7, 1.0)


near = st.sampled_from(["crank", "crate", "caner", "nacre", "slate", "moist", "crana"])
reply = (near | st.sampled_from(load_words().accepted)).filter("crane".__ne__).map(guess_tag)
misses = st.lists(reply | reply.map(lambda r: r + r) | st.just("hm"), max_size=6)


@pytest.mark.parametrize("reward", [four_part, three_part])
@given(before=misses, last=st.sampled_from([CRANE, CRANE * 2]), lost=misses)
def test_every_win_beats_every_loss(reward, before, last, lost):
    win, loss = replay("crane", [*before[:5], last]), replay("crane", lost)
    assert win.won and not loss.won
    assert reward.total(win) > reward.total(loss)


pieces = st.sampled_from(["<guess>", "</guess>", "user\n", "\nassistant\n", "[", "crane", " "])


@given(st.lists(pieces | st.text(max_size=3), max_size=30).map("".join))
def test_no_output_makes_a_reward_raise(text):
    assert 0 <= compute_score("wordle", text, "crane")["score"] <= 2.2
    assert 0 <= three_part.compute_score("wordle", text, "crane")["score"] <= 1


@pytest.mark.parametrize("piece", ["<guess>", "</guess>", "<", " ", "user\n", "\nassistant\n"])
def test_a_flood_of_one_piece_is_scored(piece):
    """At this size, anything worse than linear would never finish."""
    text = "<guess>" + piece * 500_000 + "</guess>"
    assert compute_score("wordle", text, "crane")["score"] == 0
    assert compute_score("wordle", "", "crane", {"replies": [text]})["score"] == 0


@pytest.mark.parametrize("truth", ["cran", None, {"ground_truth": "crane"}])
def test_a_bad_ground_truth_raises(truth):
    with pytest.raises(ValueError, match="five letters"):
        compute_score("wordle", CRANE, truth)


def test_scoring_loads_nothing_heavy():
    code = """
import sys, wordle_lib
wordle_lib.compute_score("wordle", "hm", "crane")
assert "numpy" not in sys.modules
wordle_lib.rewards.three_part.compute_score("wordle", "hm", "crane")
print({"pandas", "matplotlib", "torch", "IPython", "nbformat", "pyarrow"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
