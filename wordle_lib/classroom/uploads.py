"""The files in a folder or a zip of hand-ins. Nothing is unpacked, and no link is followed."""

import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from wordle_lib.errors import InputError
from wordle_lib.grading.choose import is_clutter
from wordle_lib.grading.handin import MAX_BYTES, CannotGrade
from wordle_lib.language import tr

MAX_FILES, MAX_TOTAL_BYTES = 20_000, 2_000_000_000


@dataclass(frozen=True)
class Upload:
    path: PurePosixPath
    size: int
    ordinary: bool  # a plain file: no link, pipe or device
    load: Callable[[], bytes]

    @property
    def escapes(self) -> bool:
        return ".." in self.path.parts or bool(PureWindowsPath(self.path).anchor)

    def read(self) -> bytes:
        if self.escapes:
            raise CannotGrade("refused: its path leaves the folder", "已拒绝：路径越出了文件夹")
        if not self.ordinary:
            raise CannotGrade(
                "refused: it is a link, or not a file", "已拒绝：是链接，或者不是文件"
            )
        if self.size > MAX_BYTES:
            raise CannotGrade("refused: it is larger than 100 MB", "已拒绝：超过了 100 MB")
        try:
            return self.load()
        except (BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
            raise CannotGrade(f"refused: {error}", f"已拒绝：{error}") from None


@contextmanager
def open_uploads(source: Path, encoding: str | None = None) -> Iterator[list[Upload]]:
    if source.is_dir():
        yield _within_limits(source, _in_folder(source))
        return
    try:
        archive = ZipFile(source, metadata_encoding=encoding)
    except (BadZipFile, UnicodeError, LookupError) as error:
        raise InputError(
            tr(
                f"{source} is not a folder or a zip: {error}.",
                f"{source} 不是文件夹或 zip：{error}。",
            )
        ) from None
    with archive:
        yield _within_limits(source, _in_zip(archive))


def _in_folder(folder: Path) -> Iterator[Upload]:
    for path in folder.rglob("*"):
        status = path.lstat()
        if not stat.S_ISDIR(status.st_mode):
            relative = PurePosixPath(path.relative_to(folder).as_posix())
            yield Upload(relative, status.st_size, stat.S_ISREG(status.st_mode), path.read_bytes)


def _in_zip(archive: ZipFile) -> Iterator[Upload]:
    def load(name: str) -> bytes:
        with archive.open(name) as member:
            return member.read(MAX_BYTES)  # in steps: the stated size may be a lie

    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not name.endswith("/"):
            ordinary = not stat.S_ISLNK(entry.external_attr >> 16)
            yield Upload(
                PurePosixPath(name), entry.file_size, ordinary, partial(load, entry.filename)
            )


def _within_limits(source: Path, uploads: Iterator[Upload]) -> list[Upload]:
    kept, total = [], 0
    for count, upload in enumerate(uploads):
        if upload.escapes or not is_clutter(upload.path.parts):
            kept.append(upload)
            total += upload.size if upload.size <= MAX_BYTES else 0  # a larger one is never read
        if count >= MAX_FILES or total > MAX_TOTAL_BYTES:
            raise InputError(
                tr(
                    f"{source} holds more than {MAX_FILES:,} files or 2 GB: collect it in parts.",
                    f"{source} 超过了 {MAX_FILES} 个文件或 2 GB，请分批收取。",
                )
            )
    return sorted(kept, key=lambda upload: upload.path)
