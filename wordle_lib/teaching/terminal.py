"""A person plays one game in the terminal, and sees both rewards."""

import random

from wordle_lib.display.boards import reward_lines, turn_rows
from wordle_lib.game.engine import Game
from wordle_lib.game.protocol import typed_reply
from wordle_lib.game.words import WordList
from wordle_lib.language import tr


def play_in_terminal(words: WordList) -> None:
    game = Game(random.choice(words.secrets), words)
    print(
        tr(
            "Find the five-letter word in six turns. G: right place. Y: elsewhere. X: not needed.",
            "请在六轮内猜出五个字母的英文单词。G：位置对；Y：在别处；X：用不上。",
        )
    )
    while not game.over:
        try:
            game.step(typed_reply(input(f"{len(game.turns) + 1}> ")))
        except EOFError:
            print()
            break
        print("  ", turn_rows(game.episode())[-1].text)
    ep = game.episode()
    lost = tr(f"The secret was {ep.answer}.", f"秘密单词是 {ep.answer}。")
    print(tr("You win!", "猜中了！") if ep.won else lost)
    for lines in reward_lines(ep):
        print("\n  ".join(lines))
