"""Where the 156 secrets come from: the five-letter nouns of Ogden's Basic English."""

import csv

from wordle_lib.errors import InputError
from wordle_lib.game.feedback import is_word
from wordle_lib.game.words import LISTS, WordList, word_list
from wordle_lib.language import tr

FETCH_DATA = "python -m nltk.downloader words averaged_perceptron_tagger_eng"


def basic_english_tags() -> list[tuple[str, str]]:
    """The 850 words, each with the tag that NLTK gives it alone. A stored copy: no NLTK needed."""
    with (LISTS / "basic_english_tags.csv").open(encoding="utf-8", newline="") as file:
        return [(row["word"], row["tag"]) for row in csv.DictReader(file)]


def words_from_nltk() -> WordList:
    """Derive the secrets afresh, by TextArena's rule."""
    try:
        import nltk
    except ImportError:
        raise InputError(
            tr(
                f"--words nltk needs NLTK: run `pip install nltk`, then `{FETCH_DATA}`.",
                f"--words nltk 需要 NLTK：请先运行 `pip install nltk`，再运行 `{FETCH_DATA}`。",
            )
        ) from None
    try:
        five_letters = filter(is_word, nltk.corpus.words.words("en-basic"))
        return word_list(w.lower() for w in five_letters if nltk.pos_tag([w])[0][1] == "NN")
    except LookupError:
        raise InputError(
            tr(
                f"NLTK's data is missing: fetch it with `{FETCH_DATA}`.",
                f"缺少 NLTK 数据，请运行 `{FETCH_DATA}` 下载。",
            )
        ) from None
