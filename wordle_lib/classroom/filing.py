"""Putting hand-ins in place. Files are copied byte for byte, and no hand-in is ever deleted."""

import re
import shutil
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from wordle_lib.classroom.course import TIMESTAMP, UNPLACED, Course
from wordle_lib.classroom.uploads import Upload
from wordle_lib.files import write_text
from wordle_lib.grading.handin import CannotGrade
from wordle_lib.language import tr


@dataclass
class Filing:
    course: Course
    filed: int = 0
    unchanged: int = 0
    remarks: list[str] = field(default_factory=list)

    def file(
        self,
        student: str,
        lesson: str,
        uploads: list[Upload],
        when: datetime | None,
        name: str = "",
    ) -> None:
        """Make these files the student's hand-in. The one before moves to earlier/."""
        target = self.course.folder("submitted", student, lesson)
        with TemporaryDirectory(dir=self.course.root, prefix=".collect") as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            for upload in uploads:
                path = draft / _safe_name(upload)
                while path.exists():
                    path = path.with_stem(path.stem + "_")
                try:
                    path.write_bytes(upload.read())
                except CannotGrade as problem:
                    self.set_aside(student, upload, tr(*problem.note))
                else:
                    for stale in self._aside(student, upload):
                        stale.unlink(missing_ok=True)
            if uploads and not any(draft.iterdir()):
                return
            if target.is_dir() and _contents(draft) == _contents(target):
                self.unchanged += 1  # it was there before, so a later time would be untrue
                if when and not (target / TIMESTAMP).exists():
                    write_text(target / TIMESTAMP, f"{when} UTC")
                return
            if when:
                write_text(draft / TIMESTAMP, f"{when} UTC")
            if target.exists():
                earlier = self.course.folder("earlier", student, lesson)
                earlier.mkdir(parents=True, exist_ok=True)
                target.rename(earlier / f"{len(list(earlier.iterdir())) + 1:04}")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, target)
        self.filed += 1
        if not self.course.state["roster"]:
            with self.course.gradebook() as gradebook:
                gradebook.update_or_create_student(student, **({"last_name": name} if name else {}))

    def set_aside(self, student: str, upload: Upload, why: str) -> None:
        """Keep a copy and the reason. The export flags this student's missing lessons."""
        copy, reason = self._aside(student, upload)
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            copy.write_bytes(upload.read())
        except CannotGrade as problem:
            why = tr(*problem.note)
        remark = f"{upload.path}: {why}".encode(errors="replace").decode()
        write_text(reason, remark)
        self.remarks.append(remark)

    def _aside(self, student: str, upload: Upload) -> tuple[Path, Path]:
        copy = self.course.root / UNPLACED / student / _safe_name(upload, whole_path=True)
        return copy, copy.with_name(copy.name + ".why")


def _safe_name(upload: Upload, whole_path: bool = False) -> str:
    name = str(upload.path) if whole_path else upload.path.name
    return (
        re.sub(r'[\x00-\x1f/\\:*?"<>|\ud800-\udfff]', "_", name)
        .encode()[-200:]
        .decode(errors="ignore")
        .lstrip(".")
    )


def _contents(folder: Path) -> dict[str, bytes]:
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.is_file() and p.name != TIMESTAMP}
