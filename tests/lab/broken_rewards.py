"""Rewards that are each wrong in a different way."""

from wordle_lib import guess_tag
from wordle_lib.rewards import four_part, three_part


def triple_partial(ep):
    return four_part.total(ep) + 2 * four_part.partial_answer(ep)


def consistency_of_accepted(ep):
    return three_part.consistent_guesses(ep) / len(ep.guesses) if ep.guesses else 1.0


def pay_per_turn(ep):
    return 2 * ep.won + 0.2 * ep.turns_spent


def every_guess_counts(ep):
    return ep.won + sum(map(four_part.closeness, ep.patterns))


def constant(ep):
    return 0.5


def format_alone(ep):
    return four_part.format_reward(ep)


def giving_up_is_cheap(ep):
    return ep.won - 0.25 * ep.turns_spent


def lower_case_only(ep):
    return four_part.total(ep) if guess_tag(ep.answer) in "".join(ep.replies) else 0.0


def names_the_secret(ep):
    return four_part.total(ep) + 2 * sum(ep.answer in reply for reply in ep.replies)


def pay_for_thinking(ep):
    return four_part.total(ep) + 0.1 * sum("<think>" in reply for reply in ep.replies)


def one_bad_word(ep):
    return 0.0 if ep.answer == "apple" else four_part.total(ep)


def rare_mixture(ep):
    return four_part.total(ep) + (ep.rejected == 2 and len(ep.guesses) == 3 and not ep.won)
