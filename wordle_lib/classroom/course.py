"""A class folder: an ordinary nbgrader course, and one small file of our own."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from filelock import FileLock, Timeout
from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Gradebook, Student
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config import Config
from traitlets.config.loader import ConfigFileNotFound, PyFileConfigLoader

from wordle_lib.errors import InputError
from wordle_lib.files import write_text
from wordle_lib.grading.release import Release
from wordle_lib.language import LANGUAGES, tr

STATE, FORMAT = "wordle_class.json", 1
TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # nbgrader's own
UNPLACED = "unplaced"
CONFIG = """\
from pathlib import Path

from wordle_lib.classroom.plugins import configure

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent
configure(c)
c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = {course_id!r}
c.Exchange.root = str(here / {exchange!r})

# c.SandboxExecute.timeout = 60  # seconds a cell
# c.SandboxExecute.memory_mb = 2048
# c.LateSubmissionPlugin.penalty_method = "zero"
# c.CourseDirectory.db_url = "postgresql://..."
"""


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / STATE).is_file():
            raise InputError(
                tr(
                    f"{root} is not a class: begin with `wordle-course class init`.",
                    f"{root} 不是班级文件夹，请先运行 `wordle-course class init`。",
                )
            )
        self.state: dict[str, Any] = json.loads((self.root / STATE).read_text(encoding="utf-8"))
        if self.state["format"] > FORMAT:
            raise InputError(f"{root} was made by a newer version of the course: upgrade first.")
        self.config = Config()
        for folder in [*reversed(jupyter_config_path()), str(self.root)]:
            with suppress(ConfigFileNotFound):
                self.config.merge(PyFileConfigLoader("nbgrader_config.py", folder).load_config())
        self.config.CourseDirectory.root = str(self.root)
        self.dirs = CourseDirectory(config=self.config)
        self._releases: dict[str, Release] = {}

    @classmethod
    def create(cls, root: Path, exchange: Path | None) -> "Course":
        """Make the folder a class, unless it is one already."""
        if not (root / STATE).exists():
            if (root / "nbgrader_config.py").exists():
                raise InputError(f"{root} is another nbgrader course: choose a new folder.")
            course_id = re.sub(r"[^\w-]+", "_", root.resolve().name)
            where = str(exchange.resolve()) if exchange else "exchange"
            write_text(
                root / "nbgrader_config.py", CONFIG.format(course_id=course_id, exchange=where)
            )
            write_text(root / STATE, json.dumps({"format": FORMAT, "roster": False, "seeds": {}}))
        elif exchange:
            raise InputError(f"{root} exists: change c.Exchange.root in its nbgrader_config.py.")
        return cls(root)

    def save(self) -> None:
        write_text(self.root / STATE, json.dumps(self.state, indent=2) + "\n")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system drops the lock with the process, so a kill leaves nothing to clean up."""
        try:
            with FileLock(self.root / ".lock", blocking=False):
                yield
        except Timeout:
            raise InputError(
                tr("Another command is working on this class.", "另一个命令正在处理这个班级。")
            ) from None

    @property
    def lessons(self) -> list[str]:
        return sorted(self.state["seeds"])

    def gradebook(self) -> Gradebook:
        return Gradebook(self.dirs.db_url, self.dirs.course_id)

    def folder(self, step: str, student: str, lesson: str) -> Path:
        """`step` is source, release, submitted, autograded or feedback, or our own `earlier`."""
        name = getattr(self.dirs, f"{step}_directory", step)
        return Path(self.dirs.format_path(name, student, lesson))

    def source(self, lesson: str, language: str) -> Path:
        """The gradebook knows the English notebook. The Chinese one has the same grade ids."""
        return (
            self.folder("source", ".", lesson)
            / ("zh" if language == "zh" else "")
            / f"{lesson}.ipynb"
        )

    def handed_in(self, lesson: str) -> list[str]:
        """The students who have a folder for this lesson under submitted/."""
        students = (self.root / self.dirs.submitted_directory).glob("*")
        return sorted(s.name for s in students if self.folder("submitted", s.name, lesson).is_dir())

    def release(self, lesson: str) -> Release:
        if lesson not in self._releases:
            solved = {lang: nbformat.read(self.source(lesson, lang), 4) for lang in LANGUAGES}
            en, zh = (
                [(c.id, c.metadata.get("nbgrader", {}).get("points")) for c in nb.cells]
                for nb in solved.values()
            )
            if en != zh:
                raise InputError(f"The two sources of {lesson} differ in their cells or points.")
            self._releases[lesson] = Release(solved)
        return self._releases[lesson]


def full_name(student: Student) -> str:
    return " ".join(filter(None, [student.first_name, student.last_name]))


def handed_in_at(folder: Path) -> datetime | None:
    """In UTC. Only the exchange, or the instructor, can say when a file was handed in."""
    try:
        return parse_utc((folder / TIMESTAMP).read_text(encoding="utf-8-sig").strip())
    except (OSError, ValueError, OverflowError):
        return None
