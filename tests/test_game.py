import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordle_lib import Game, feedback_table, guess_tag, load_words, replay, score_guess
from wordle_lib.game.protocol import read_reply

# Few letters make repeats common, and repeats are where scorers go wrong.
words = st.text("abz", min_size=5, max_size=5) | st.sampled_from(load_words().accepted)


@pytest.mark.parametrize(
    "guess, answer, pattern",
    [("puppy", "apple", "YXGXX"), ("speed", "abide", "XXYXY"), ("CRANE", "crane", "GGGGG")],
)
def test_feedback(guess, answer, pattern):
    assert score_guess(guess, answer) == pattern


@given(st.lists(words, max_size=8), st.lists(words, max_size=8))
def test_table_equals_the_readable_scorer(guesses, answers):
    table = feedback_table(guesses, answers)
    digits = str.maketrans("XYG", "012")
    assert (table.dtype, table.shape) == ("uint8", (len(guesses), len(answers)))
    assert table.tolist() == [
        [int(score_guess(g, a).translate(digits), 3) for a in answers] for g in guesses
    ]


@pytest.mark.parametrize("word", ["four", "sixsix", "12345", "我猜是苹果", "crané", None])
def test_only_five_letters_can_be_scored(word):
    with pytest.raises(ValueError, match="five letters"):
        score_guess(word, "crane")
    with pytest.raises(ValueError, match="five letters"):
        feedback_table(["crane"], [word])


@pytest.mark.parametrize(
    "reply, word, tidy",
    [
        ("<guess> [ Crane ]\n</guess>", "crane", True),
        ("<guess>x <guess>crane</guess>", "crane", True),
        ("<guess>crane</guess></guess> <guess>slate", "crane", True),
        ("<guess>crane</guess><guess>slate</guess>", "slate", False),
        ("<guess>crane</guess><guess>no</guess>", None, False),
        ("<guess><b></guess><guess>crane</guess>", "crane", False),
        ("<guess>[crane</guess>", None, False),
        ("<guess>crane]</guess>", None, False),
        ("<guess>\u212anife</guess>", None, False),
    ],
)
def test_reading_a_reply(reply, word, tidy):
    assert read_reply(reply) == (word, tidy)


def test_the_game_says_why_and_never_writes_a_tag():
    turns = replay("crane", ["hm", *map(guess_tag, ["qqqqq", "slate", "slate", "crane"])]).turns
    assert [t.rejection for t in turns] == ["no_word", "unknown_word", None, "repeated", None]
    assert "qqqqq is not in the word list" in turns[1].message
    assert turns[2].message == "[GAME] S L A T E\nX X G X G\nTurns left: 3."
    assert not any("guess>" in turn.message for turn in turns)


def test_any_secret_is_accepted_and_a_finished_game_takes_no_more():
    game = Game("qqqqq")
    game.step(guess_tag("qqqqq"))
    assert game.episode().won
    with pytest.raises(ValueError, match="over"):
        game.step("more")
