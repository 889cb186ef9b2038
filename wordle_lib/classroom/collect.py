"""Collecting: deciding which student and lesson each uploaded file belongs to."""

from collections import defaultdict
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from wordle_lib.classroom.course import SECRET, TIMESTAMP, full_name, handed_in_at
from wordle_lib.classroom.due import parse_time
from wordle_lib.classroom.filing import Filing
from wordle_lib.classroom.owners import Owners
from wordle_lib.classroom.roster import STUDENT_ID
from wordle_lib.classroom.uploads import Upload, open_uploads
from wordle_lib.content import lesson_names
from wordle_lib.errors import InputError
from wordle_lib.grading.handin import CannotGrade, identify
from wordle_lib.language import tr

NO_ONE = "-no-one"


class Collector(Filing):
    def from_exchange(self) -> None:
        """Every submission not yet filed, oldest first. nbgrader's own copy would follow links."""
        inbound = Path(self.course.config.Exchange.root, self.course.dirs.course_id, "inbound")
        owners, found = self._owners(), []
        for folder in sorted(inbound.iterdir()):
            try:
                user, lesson, stamp, *_ = folder.name.split("+")
                found.append((parse_utc(stamp), user, lesson, folder))
            except (ValueError, OverflowError):
                self.remarks.append(f"{folder}: " + tr("not a submission", "不是一份提交"))
        for when, user, lesson, folder in sorted(found):
            student = user if owners.open else owners.by_id.get(user.casefold())
            if not (student and STUDENT_ID.fullmatch(student) and lesson in self.course.lessons):
                self.remarks.append(
                    f"{folder}: " + tr("unknown student or lesson", "学生或课程未知")
                )
            elif when <= (
                handed_in_at(self.course.folder("submitted", student, lesson)) or datetime.min
            ):
                self.unchanged += 1
            else:
                self._from_inbound(folder, owners, student, lesson, when)

    def _from_inbound(
        self, folder: Path, owners: Owners, student: str, lesson: str, when: datetime
    ) -> None:
        try:
            if folder.is_symlink() or not folder.is_dir():
                raise InputError(tr("refused: not a folder", "已拒绝：不是文件夹"))
            # Some hubs run everyone under one account, but one student cannot submit for another.
            writer = _account(folder)
            if writer.casefold() != student.casefold() and writer.casefold() in owners.by_id:
                raise InputError(tr(f"refused: written by {writer}", f"已拒绝：写入者是 {writer}"))
            with open_uploads(folder) as uploads:
                kept = [u for u in uploads if _is_notebook(u) or u.path.name == SECRET]
                self.file(student, lesson, kept, when)
        except (InputError, OSError) as error:
            self.remarks.append(f"{folder}: {error}")

    def from_files(self, source: Path, when: datetime | None, encoding: str | None) -> None:
        owners, by_student, names = self._owners(), defaultdict(list), {}
        with open_uploads(source, encoding) as uploads:
            for upload in uploads:
                student, name = (None, "") if upload.escapes else owners.find(upload.path)
                by_student[student].append(upload)
                names[student] = name
            for upload in by_student.pop(None, []):
                self.set_aside(NO_ONE, upload, tr("fits no student", "对应不到任何学生"))
            lessons = {u: self._lesson_of(u) for own in by_student.values() for u in own}
            # A file too broken to tell belongs with the rest, if they are all one lesson.
            rest = {lesson for lesson in lessons.values() if lesson} or set(self.course.lessons)
            usual = rest.pop() if len(rest) == 1 else None
            for student, own in by_student.items():
                if student:
                    self._sort_out(
                        student, {u: lessons[u] or usual for u in own}, when, names[student]
                    )

    def _sort_out(
        self, student: str, files: dict[Upload, str | None], when: datetime | None, name: str
    ) -> None:
        by_lesson = defaultdict(list)
        has_notebook = any(map(_is_notebook, files))
        for upload, lesson in files.items():
            if upload.path.name == TIMESTAMP:
                try:
                    when = parse_time(upload.read().decode("utf-8-sig")[:100])
                except (ValueError, CannotGrade) as error:
                    self.remarks.append(f"{upload.path}: {error}")
            elif not _is_notebook(upload) and has_notebook and upload.ordinary:
                self.remarks.append(f"{upload.path}: " + tr("not a notebook", "不是笔记本"))
            elif not _is_notebook(upload):
                self.set_aside(student, upload, tr("not a notebook", "不是笔记本"))
            elif lesson in self.course.lessons:
                by_lesson[lesson].append(upload)
            else:
                self.set_aside(student, upload, tr("not a released lesson", "不是已发布的课程"))
        for lesson, uploads in by_lesson.items():
            self.file(student, lesson or "", uploads, when, name)

    def _lesson_of(self, upload: Upload) -> str | None:
        try:
            lesson = identify(upload.read())[0] if _is_notebook(upload) else None
        except CannotGrade:
            lesson = None
        return lesson or next((n for n in self.course.lessons if n in str(upload.path)), None)

    def _owners(self) -> Owners:
        with self.course.gradebook() as gradebook:
            roster = {student.id: full_name(student) for student in gradebook.students}
        lessons = sorted({*lesson_names(), *self.course.lessons})
        return Owners(roster if self.course.state["roster"] else None, lessons)


def _account(path: Path) -> str:
    try:
        return path.owner()
    except KeyError:  # a user id with no name
        return ""


def _is_notebook(upload: Upload) -> bool:
    return upload.path.suffix.lower() == ".ipynb"
