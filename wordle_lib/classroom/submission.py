"""One student's hand-in for one lesson: what there is to grade, and whether it has been."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from wordle_lib.classroom.course import Course, handed_in_at
from wordle_lib.grading.choose import choose, notebooks_in
from wordle_lib.grading.handin import CannotGrade, Note
from wordle_lib.grading.judges import Judges
from wordle_lib.language import LANGUAGES


class Submission:
    def __init__(self, course: Course, student: str, lesson: str) -> None:
        self.course, self.student, self.lesson = course, student, lesson
        self.folder = course.folder("submitted", student, lesson)
        self.graded_path = course.folder("autograded", student, lesson) / f"{lesson}.ipynb"

    def prepare(self) -> tuple[NotebookNode, Note | None]:
        """The notebook to run: the newest hand-in that can be read, and why a newer one cannot.

        Its metadata says what it was made from, so that unchanged work is never graded twice.
        """
        release, problems = self.course.release(self.lesson), []
        earlier = sorted(self.course.folder("earlier", self.student, self.lesson).glob("*"))
        for folder in [self.folder, *reversed(earlier)]:
            try:
                restored = choose(notebooks_in(folder), release)
            except CannotGrade as error:
                problems.append(error)
                continue
            if not restored.answered and folder is self.folder and earlier:
                restored.notes.append(
                    Note(
                        "blank, and it replaced an earlier hand-in",
                        "这是空白作业，且取代了之前的提交",
                    )
                )
            nb, when = restored.notebook(release), handed_in_at(folder)
            sources = b"".join(self.course.source(self.lesson, x).read_bytes() for x in LANGUAGES)
            nb.metadata.wordle["made_from"] = {
                "file": restored.handin.path.name,
                "sha256": restored.handin.digest,
                "release": sha256(sources).hexdigest(),
                "timestamp": when and str(when),
                "notes": [list(note) for note in restored.notes],
            }
            return nb, problems[0].note if problems else None
        raise problems[0]

    def mark(self, nb: NotebookNode, judges: Judges) -> None:
        judges.mark(nb, self.course.release(self.lesson).solved[nb.metadata.wordle.language])

    def collected_at(self) -> datetime:
        seconds = (self.folder if self.folder.exists() else self.graded_path).stat().st_mtime
        return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)

    def graded(self) -> NotebookNode | None:
        """The notebook of the last grading that finished. It is written after the marks are."""
        return _read(self.graded_path) if self.graded_path.exists() else None


def is_current(graded: NotebookNode | None, prepared: NotebookNode) -> bool:
    """Whether `graded` was made from the same file, handed in at the same time, and release."""
    old = graded.metadata.get("wordle", {}).get("made_from", {}) if graded else {}
    new = prepared.metadata.wordle.made_from
    return all(old.get(key, ...) == new[key] for key in ("file", "sha256", "release", "timestamp"))


def _read(path: Path) -> NotebookNode:
    """Without nbformat's validation, which is slow and would check only our own writing."""
    raw: dict[str, Any] = json.loads(path.read_bytes())
    for cell in raw["cells"]:
        cell["source"] = "".join(cell["source"])
    return from_dict(raw)
