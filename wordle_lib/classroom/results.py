"""Where each student stands in each lesson. The export, feedback and report all read this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil

from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment

from wordle_lib.classroom.course import UNPLACED, Course, full_name
from wordle_lib.classroom.owners import CANVAS
from wordle_lib.classroom.submission import Submission, is_current
from wordle_lib.grading.handin import CannotGrade, Note
from wordle_lib.grading.marks import Item, items

NOT_GRADED = Note(
    "not graded: run `class grade`, which says why if it fails",
    "还没有成绩：请运行 class grade，如果失败它会说明原因",
)


@dataclass
class Result:
    student: str
    name: str
    lesson: str
    max_score: float
    status: str = "missing"
    language: str = ""
    score: float | None = None
    file: str = ""
    notes: list[Note] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)


def results(course: Course) -> Iterator[Result]:
    with course.gradebook() as gradebook:
        names = {student.id: full_name(student) for student in gradebook.students}
        points = {name: gradebook.find_assignment(name).max_score for name in course.lessons}
        students = set(names).union(*map(course.handed_in, course.lessons))
        for student in sorted(students):
            for lesson in course.lessons:
                result = Result(student, names.get(student, ""), lesson, points[lesson])
                _fill(result, Submission(course, student, lesson), gradebook)
                yield result


def _fill(result: Result, submission: Submission, gradebook: Gradebook) -> None:
    graded = submission.graded()
    if not submission.folder.is_dir() and graded is None:
        for why in sorted((submission.course.root / UNPLACED / result.student).glob("*.why")):
            result.status, text = "needs_attention", why.read_text(encoding="utf-8")
            result.notes.append(Note(f"see {UNPLACED}/: {text}", f"见 {UNPLACED}/：{text}"))
        return

    result.status = "needs_attention"
    try:
        prepared, problem = submission.prepare()
        if not is_current(graded, prepared):
            graded, problem = None, NOT_GRADED
    except CannotGrade as error:
        problem = error.note
    try:
        entry = gradebook.find_submission(result.lesson, result.student)
    except MissingEntry:
        graded = None
    if graded is None:
        result.notes.append(problem or NOT_GRADED)
        return

    record, marks = graded.metadata.wordle, entry.notebooks[0].grades
    result.status, result.language, result.file = "graded", record.language, record.made_from.file
    result.score = round(max(0.0, entry.score - (entry.late_submission_penalty or 0)), 6)
    result.items = items(graded, {mark.name: mark.score for mark in marks})
    result.comments = {
        c.name: c.manual_comment for c in entry.notebooks[0].comments if c.manual_comment
    }
    if problem:
        result.notes.append(
            Note(
                f"the earlier hand-in counts, because the latest cannot be graded: {problem.en}",
                f"最新的提交无法批改，以之前的提交为准：{problem.zh}",
            )
        )
    result.notes += [Note(*note) for note in record.made_from.notes + record.run_notes]
    result.notes += _lateness(entry, result.file, submission)
    if any(mark.manual_score is not None and mark.needs_manual_grade for mark in marks):
        result.notes.append(
            Note("a manual mark from before the regrading was kept", "保留了重新批改之前的手动评分")
        )


def _lateness(entry: SubmittedAssignment, file: str, submission: Submission) -> Iterator[Note]:
    if entry.total_seconds_late:
        hours, minutes = divmod(ceil(entry.total_seconds_late / 60), 60)
        yield Note(f"late by {hours} h {minutes} min", f"迟交 {hours} 小时 {minutes} 分钟")
    elif (canvas := CANVAS.match(file)) and canvas["late"]:
        yield Note("late, according to Canvas", "Canvas 标记为迟交")
    elif (
        entry.duedate
        and not entry.timestamp
        and not canvas
        and submission.collected_at() > entry.duedate
    ):
        yield Note(
            "collected after the due date with no hand-in time, so it may or may not be late",
            "截止后才收取且没有提交时间，无法判断是否迟交",
        )
    if penalty := entry.late_submission_penalty:
        yield Note(f"late penalty {penalty:g}", f"迟交扣 {penalty:g} 分")
