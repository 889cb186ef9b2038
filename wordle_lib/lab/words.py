"""The word lists that the lab can take: its arrays grow with the square of their size."""

from wordle_lib.errors import InputError
from wordle_lib.game.words import WordList, Words, load_words
from wordle_lib.language import tr

MAX_SECRETS = 4000


def lab_words(words: Words) -> WordList:
    loaded = load_words(words)
    if not 2 <= len(loaded.secrets) <= MAX_SECRETS:
        raise InputError(
            tr(
                f"The lab needs 2 to {MAX_SECRETS:,} secrets, not {len(loaded.secrets):,}.",
                f"实验需要 2 到 {MAX_SECRETS:,} 个秘密单词，现在有 {len(loaded.secrets):,} 个。",
            )
        )
    return loaded
