"""Word lists: which words can be the secret, and which are accepted as a guess."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from wordle_lib.errors import InputError
from wordle_lib.files import read_text
from wordle_lib.game.feedback import is_word
from wordle_lib.language import tr

LISTS = Path(__file__).with_name("lists")
DEFAULT_WORDS = "wordle-v0"
SECRET_FILES = {"wordle-v0": "wordle_v0_secrets.txt", "common": "common_secrets.txt"}
MAX_FILE_BYTES = 1_000_000
MAX_SECRETS = 15_000


@dataclass(frozen=True, eq=False)
class WordList:
    secrets: tuple[str, ...] = field(repr=False)
    accepted: tuple[str, ...] = field(repr=False)

    @cached_property
    def accepted_set(self) -> frozenset[str]:
        return frozenset(self.accepted)

    def __repr__(self) -> str:
        return f"WordList(secrets={len(self.secrets)}, accepted={len(self.accepted)})"


Words = str | Path | WordList


def load_words(name_or_path: Words = DEFAULT_WORDS) -> WordList:
    """The list `wordle-v0` or `common`, or a file of secrets with one word a line."""
    if isinstance(name_or_path, str) and name_or_path in SECRET_FILES:
        return _built_in(name_or_path)
    if isinstance(name_or_path, WordList):
        return name_or_path
    path = Path(name_or_path)
    if not path.is_file():
        raise InputError(
            tr(
                f"The list {path} is neither wordle-v0, common nor an existing file.",
                f"题库 {path} 既不是 wordle-v0 或 common，也不是已有的文件。",
            )
        )
    return _parsed(read_text(path, MAX_FILE_BYTES), path)


def word_list(secrets: Iterable[str]) -> WordList:
    """These secrets, with the usual accepted words and the secrets themselves as guesses."""
    distinct = set(secrets)
    accepted = distinct.union(_shipped("wordle_v0_accepted.txt"), _shipped("common_secrets.txt"))
    return WordList(tuple(sorted(distinct)), tuple(sorted(accepted)))


@cache
def _shipped(file: str) -> list[str]:
    return (LISTS / file).read_text(encoding="ascii").split()


@cache
def _built_in(name: str) -> WordList:
    return word_list(_shipped(SECRET_FILES[name]))


@lru_cache(maxsize=8)
def _parsed(text: str, path: Path) -> WordList:
    secrets = set()
    for number, line in enumerate(text.split("\n"), start=1):
        if word := line.strip():
            if not is_word(word):
                raise InputError(
                    tr(
                        f"{path}, line {number}: {word[:40]!r} is not one word of five letters.",
                        f"{path} 第 {number} 行：{word[:40]!r} 不是一个五字母英文单词。",
                    )
                )
            secrets.add(word.lower())
    if not 1 <= len(secrets) <= MAX_SECRETS:
        raise InputError(
            tr(
                f"{path} holds {len(secrets):,} words, but a list needs 1 to {MAX_SECRETS:,}.",
                f"{path} 有 {len(secrets):,} 个单词，题库应有 1 到 {MAX_SECRETS:,} 个。",
            )
        )
    return word_list(secrets)
