"""Reading rollout logs, ours and verl's, one line at a time."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from wordle_lib.errors import InputError
from wordle_lib.game.engine import Game
from wordle_lib.game.transcript import find_replies
from wordle_lib.game.words import DEFAULT_WORDS, WordList, Words, load_words
from wordle_lib.language import tr

SAMPLE_LOG = Path(__file__).with_name("smollm2_games.jsonl")
MAX_LINE_BYTES = 10_000_000


class Rollout(NamedTuple):
    file: Path
    line: int
    step: int | None
    game: Game  # the logged replies, played again: no logged score is trusted


def log_files(path: Path) -> list[Path]:
    """The file itself, or the .jsonl files under a folder, with 2.jsonl before 10.jsonl."""
    if not path.is_dir():
        return [path]
    files = [file for file in path.rglob("*") if file.suffix.lower() == ".jsonl" and file.is_file()]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def read_rollouts(
    path: str | Path,
    words: Words = DEFAULT_WORDS,
    on_broken: Callable[[str], object] = lambda message: print(message, file=sys.stderr),
) -> Iterator[Rollout]:
    """Each rollout of a file or folder. A broken line is reported and passed over."""
    word_list = load_words(words)
    for file in log_files(Path(path)):
        for number, line in enumerate(read_lines(file), start=1):
            if line.strip(b" \t\r\n\xef\xbb\xbf"):
                try:
                    yield Rollout(file, number, *_parse(line, word_list))
                except InputError as error:
                    on_broken(
                        tr(f"{file}, line {number}: {error}", f"{file} 第 {number} 行：{error}")
                    )


def read_lines(file: Path) -> Iterator[bytes]:
    """The lines of a file. One past the limit comes cut short, and is never held whole."""
    with file.open("rb") as stream:
        while line := stream.readline(MAX_LINE_BYTES):
            rest = line
            while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                rest = stream.readline(MAX_LINE_BYTES)
            yield line


def _parse(line: bytes, words: WordList) -> tuple[int | None, Game]:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise InputError(
            tr(
                "not one complete line of UTF-8 JSON under 10 MB.",
                "不是完整的一行 UTF-8 JSON（限 10 MB）。",
            )
        ) from None
    if not isinstance(record, dict):
        raise InputError(tr("not a JSON object.", "不是 JSON 对象。"))
    step, answer = record.get("step"), record.get("answer") or record.get("gts")
    if answer is None:
        raise InputError(tr("no `answer` or `gts`.", "缺少 answer 或 gts。"))
    if step is not None and type(step) is not int:
        if not (whole := re.fullmatch(r"([0-9]{1,18})(\.0*)?", str(step))):  # "7" and 7.0 will do
            raise InputError(tr("`step` is not a whole number.", "step 不是整数。"))
        step = int(whole[1])
    return step, Game(answer, words).play(_replies(record))


def _replies(record: dict[str, Any]) -> Any:
    replies, output = record.get("replies"), record.get("output")
    if isinstance(replies, list) and all(isinstance(reply, str) for reply in replies):
        return replies
    if replies is None and isinstance(output, str):
        return find_replies(output)
    raise InputError(tr("no text in `replies` or `output`.", "replies 或 output 里没有文本。"))
