"""Where each student stands in each lesson. The exports, feedback and report all read this."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal

from nbgrader.api import Gradebook

from wordle_lib.classroom import submitted
from wordle_lib.classroom.course import Course
from wordle_lib.classroom.gradebook import (
    Published,
    answer_of,
    due_dates,
    read_published,
    read_submissions,
)
from wordle_lib.classroom.lateness import LateRule, lateness
from wordle_lib.classroom.marks import Mark, read_mark
from wordle_lib.classroom.record import HANDINS, Record, Work
from wordle_lib.classroom.roster import Student
from wordle_lib.classroom.sources import source_of
from wordle_lib.classroom.students import Students
from wordle_lib.classroom.term import read_term
from wordle_lib.classroom.unplaced import UNPLACED, Unplaced
from wordle_lib.grading.handin import Note

Step = Literal["grade", "repair", "place", "choose", "date", "reread", "ask"]  # see attention.py


@dataclass
class Task:
    name: str
    answer: str
    reasons: list[str]
    comment: str
    dropped: bool
    points: float = 0
    automatic: float = 0
    score: float = 0


@dataclass
class Result:
    student: Student
    lesson: str
    max_score: float
    due: datetime | None  # for this student
    excused: bool
    status: str = "missing"  # or graded, needs_attention, or excused when nothing came
    language: str = ""
    score: float | None = None
    penalty: float = 0
    work: Work | None = None
    file: str = ""
    tasks: list[Task] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    steps: list[tuple[Note, Step]] = field(default_factory=list)  # notes that call for action

    def note(self, en: str, zh: str, step: Step | None = None) -> None:
        self.notes.append(Note(en, zh))
        self.steps += [(Note(en, zh), step)] if step else []


class Results:
    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self.course, self.students = course, Students(course, gradebook)
        self.term = read_term(course, self.students)
        self.late_rule = LateRule(course, self.term)
        self.due, self.submissions = due_dates(gradebook), read_submissions(gradebook)
        self.unplaced = Unplaced(course).reasons()

    def __iter__(self) -> Iterator[list[Result]]:
        """A list for each student who has not withdrawn, with a result for each lesson."""
        ids = set(self.students.by_id)
        for lesson in self.course.lessons:
            ids.update(*(self.course.students_in(s, lesson) for s in (HANDINS, "submitted")))
        for id_ in sorted(ids - self.term.withdrawn):
            yield [self.of(Record(self.course, id_, lesson)) for lesson in self.course.lessons]

    def max_score(self, lesson: str) -> float:
        points, dropped = source_of(self.course, lesson).points, self.term.dropped.get(lesson, ())
        return sum(worth for task, worth in points.items() if task not in dropped)

    def total(self, row: list[Result]) -> float | None:
        """The weighted mean of the percentages. It is unknown while any of them is."""
        weights = [
            (r, self.term.weights.get(r.lesson, 1)) for r in row if r.max_score and not r.excused
        ]
        counted = [(result, weight) for result, weight in weights if weight]
        if not counted or any(result.status == "needs_attention" for result, _ in counted):
            return None
        earned = sum(weight * (r.score or 0) / r.max_score for r, weight in counted)
        return 100 * earned / sum(weight for _, weight in counted)

    def of(self, record: Record) -> Result:
        key = id_, lesson = record.student, record.lesson
        student = self.students.by_id.get(id_, Student(id_))
        result = Result(
            student, lesson, self.max_score(lesson), self._due(key), key in self.term.excused
        )
        work, published = record.counting(), read_published(record)
        mark = read_mark(record, work) if work else None
        if work and mark and published.shows(work, mark) and not submitted.was_changed(record):
            self._graded(result, work, mark)
            self._compare(result, record, work)
            _note_marks_put_away(result, published, source_of(self.course, lesson).checks)
        elif work or submitted.was_changed(record):
            result.status = "needs_attention"
            result.note("not graded yet", "还没有批改", "grade")
        elif record.entries:
            result.status = "needs_attention"
            en, zh = record.works()[-1].entry.problem
            result.note(en, zh, "repair")
        for why in self.unplaced.get(id_, []):
            if result.status == "missing" and not result.excused:
                result.status = "needs_attention"
            result.note(f"see {UNPLACED}/: {why}", f"见 {UNPLACED}/：{why}", "place")
        if result.excused:
            result.status = "excused" if result.status == "missing" else result.status
            result.note("excused: left out of the total", "已免交，不计入总评")
        return result

    def earned(self, record: Record, work: Work) -> float | None:
        """What a hand-in would earn if it counted, without manual marks."""
        if work.entry.problem or not (mark := read_mark(record, work)):
            return None
        key = record.student, record.lesson
        checks = source_of(self.course, record.lesson).checks
        dropped = self.term.dropped.get(record.lesson, ())
        score = sum(
            points for check, points in mark.scores.items() if checks[check][0] not in dropped
        )
        late = lateness(work, self._due(key), self._due(key) != self.due.get(record.lesson))
        return round(score - self.late_rule.penalty(record.student, score, late.seconds), 6)

    def _due(self, key: tuple[str, str]) -> datetime | None:
        due, entry = self.due.get(key[1]), self.submissions.get(key)
        if due and entry and entry.extension:  # given in nbgrader
            due += entry.extension
        return max(filter(None, [due, self.term.extended.get(key)]), default=None)

    def _graded(self, result: Result, work: Work, mark: Mark) -> None:
        result.status, result.language = "graded", mark.language
        result.work, result.file = work, mark.file
        entry = self.submissions.get((result.student.id, result.lesson))
        manual, extra, comments = (
            (entry.manual, entry.extra, entry.comments) if entry else ({}, {}, {})
        )
        dropped = self.term.dropped.get(result.lesson, ())
        tasks: dict[str, Task] = {}
        for check, (name, points) in source_of(self.course, result.lesson).checks.items():
            about = mark.answers[name], mark.reasons.get(name, []), comments.get(name, "")
            task = tasks.setdefault(name, Task(name, *about, name in dropped))
            task.points += points
            task.automatic += mark.scores[check]
            task.score += manual.get(check, mark.scores[check]) + extra.get(check, 0)
        result.tasks = list(tasks.values())
        score = max(0.0, sum(task.score for task in result.tasks if not task.dropped))

        result.notes += [Note(*note) for note in mark.notes + mark.run_notes]
        if mark.blank:
            result.note("the hand-in is blank", "提交的是空白作业", "ask")
        if named := [x for x in self.course.lessons if x != result.lesson and x in mark.file]:
            result.note(
                f"the file is named as {named[0]}, but holds this lesson",
                f"文件名写的是 {named[0]}，内容却是这一课",
                "ask",
            )
        if entry and entry.unread:
            result.note(
                "a manual mark from before the regrading was kept",
                "保留了重新批改之前的手动评分",
                "reread",
            )
        late = lateness(work, result.due, result.due != self.due.get(result.lesson))
        if late.note:
            result.note(*late.note, "date" if late.unsure and self.late_rule.applies else None)
        result.penalty = round(self.late_rule.penalty(result.student.id, score, late.seconds), 6)
        result.score = round(score - result.penalty, 6)
        if result.penalty:
            least = (
                Note(", for the first day only", "（只按一天计）") if late.unsure else Note("", "")
            )
            result.note(
                f"late penalty {result.penalty:g}{least.en}",
                f"迟交扣 {result.penalty:g} 分{least.zh}",
            )

    def _compare(self, result: Result, record: Record, work: Work) -> None:
        """Say what the instructor would want to know of the hand-ins that do not count."""
        works = record.works()
        if len(works) == 1:
            return
        number, later = work.entry.number, works[works.index(work) + 1 :]
        if any(not other.entry.problem for other in later):
            result.note(
                f"hand-in {number} was chosen to count, and is not the latest",
                f"以选定的第 {number} 次提交为准，它不是最新的一次",
            )
        if later and (problem := later[-1].entry.problem):
            result.note(
                f"the earlier hand-in counts, because the latest cannot be graded: {problem[0]}",
                f"最新的提交无法批改，以之前的提交为准：{problem[1]}",
                "repair",
            )
        if archives := [
            p for p in PurePosixPath(work.entry.source).parts[1:] if p.endswith(".zip")
        ]:
            result.note(f"taken out of {archives[-1]}", f"取自压缩包 {archives[-1]}")
        others = [(self.earned(record, other) or 0, other.entry.number) for other in works]
        (best, which), own = max(others), self.earned(record, work) or 0
        if best > own:
            result.note(
                f"hand-in {number} counts, but earns less than the {best:g} of hand-in {which}",
                f"以第 {number} 次提交为准，它的得分低于第 {which} 次提交的 {best:g} 分",
                None if record.chosen() else "choose",
            )


def _note_marks_put_away(
    result: Result, published: Published, checks: dict[str, tuple[str, float]]
) -> None:
    tasks = {task.name: task for task in result.tasks}
    for old in published.put_away:
        name = old["answer"][0]
        own_checks = [check for check, (task, _) in checks.items() if task == name]
        if old["answer"] != answer_of(name, own_checks, published):
            score = sum((manual or 0) + (extra or 0) for manual, extra in old["marks"].values())
            what = (
                Note(f"mark of {score:g}", f"评分（{score:g} 分）")
                if old["marks"]
                else Note("comment", "评语")
            )
            task = tasks[name]
            settled = task.comment or task.score != task.automatic or task.score >= task.points
            result.note(
                f"{name} has changed and was graded afresh; its old manual {what.en} is on record",
                f"{name} 的答案改过了，已重新批改；原来的手动{what.zh}留存备查",
                None if settled else "reread",
            )
