"""Reading people's text files, and writing files so that a failure leaves the old one whole."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wordle_lib.errors import InputError
from wordle_lib.language import tr


def read_text(path: Path, max_bytes: int) -> str:
    """The text of a UTF-8 file, with or without a BOM, with plain line ends."""
    if path.stat().st_size > max_bytes:
        raise InputError(
            tr(
                f"{path} is larger than the limit of {max_bytes:,} bytes.",
                f"{path} 超过了 {max_bytes:,} 字节的上限。",
            )
        )
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            tr(
                f"{path} is not UTF-8 text: save it as UTF-8.",
                f"{path} 不是 UTF-8 文本，请另存为 UTF-8。",
            )
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to. It takes the place of `path` if the block succeeds."""
    if path.is_dir():
        raise InputError(tr(f"{path} is a folder, not a file.", f"{path} 是文件夹，不是文件。"))
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
    except OSError as error:
        raise InputError(
            tr(
                f"Cannot write to the folder {path.parent}: {error.strerror}.",
                f"无法写入文件夹 {path.parent}：{error.strerror}。",
            )
        ) from None
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not take for a formula when it opens a CSV file."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, data: object) -> None:
    write_text(path, json.dumps(data, indent=1) + "\n")
