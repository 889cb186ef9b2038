"""From a word list to the files that a trainer reads."""

from wordle_lib.data.basic_english import basic_english_tags
from wordle_lib.data.split import split_words, spread_evenly
from wordle_lib.game.prompt import opening_messages

__all__ = ["basic_english_tags", "opening_messages", "split_words", "spread_evenly"]
