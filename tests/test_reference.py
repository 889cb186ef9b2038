from statistics import mean

import pytest

from wordle_lib import guess_tag, load_words, reference_depth, replay
from wordle_lib.game.reference import reference_guesses
from wordle_lib.rewards import four_part, three_part


@pytest.mark.parametrize(
    "name, possible_only, opens, guesses, figures",
    [
        ("wordle-v0", False, "torse", 413, [1, 0.9049, 0.9810, 1.5932]),
        ("wordle-v0", True, "store", 423, [1, 1, 0.9872, 1.5910]),
        ("common", False, "tares", 12414, [1, 0.6764, 0.9353, 1.4868]),
        ("common", True, "tales", 13259, [0.9712, 1, 0.9530, 1.4692]),
    ],
)
def test_reference_table(name, possible_only, opens, guesses, figures):
    secrets = load_words(name).secrets
    lines = [reference_guesses(word, name, possible_only=possible_only) for word in secrets]
    games = [replay(line[-1], map(guess_tag, line), name) for line in lines]
    measures = [three_part.solved, three_part.consistency, three_part.total, four_part.total]
    assert {line[0] for line in lines} == {opens}
    assert sum(map(len, lines)) == guesses
    assert [round(mean(map(measure, games)), 4) for measure in measures] == figures


def test_an_outside_answer_joins_the_list_for_its_own_game_only():
    assert reference_depth("crane") == 3
    assert reference_guesses("qqqqq")[-1] == "qqqqq"
    assert sum(map(reference_depth, load_words().secrets)) == 413
