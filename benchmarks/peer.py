"""TextArena's Wordle, the peer. Run alone, it starts cold and plays one game."""

from typing import Any

import nltk


def make_game() -> Any:
    nltk.download = lambda *args, **kwargs: True  # it would go to the network on every start
    from textarena.envs.Wordle.env import WordleEnv

    return WordleEnv()


def play(env: Any, secret: str, guesses: list[str]) -> None:
    env.reset(num_players=1)
    env.state.game_state["secret_word"] = secret
    for guess in guesses:
        if env.step(f"[{guess}]")[0]:
            break


if __name__ == "__main__":
    play(make_game(), "apple", ["slate", "apple"])
