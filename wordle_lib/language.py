"""Which of the course's two languages people are addressed in."""

import os

LANGUAGES = ("en", "zh")


def set_language(language: str) -> None:
    """Keep the choice in the environment, so that a command run from a notebook inherits it."""
    os.environ["WORDLE_LANG"] = language


def current_language() -> str:
    return "zh" if os.environ.get("WORDLE_LANG") == "zh" else "en"


def tr(en: str, zh: str, language: str | None = None) -> str:
    """Choose between the two wordings of a message."""
    return zh if (language or current_language()) == "zh" else en
