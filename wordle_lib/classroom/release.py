"""Giving a lesson out, in both languages."""

import os
from datetime import UTC, datetime
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from wordle_lib.classroom.course import Course
from wordle_lib.content import find_lesson, lesson_names, source_path
from wordle_lib.errors import InputError
from wordle_lib.files import write_text
from wordle_lib.language import LANGUAGES, tr
from wordle_lib.lessons.render import Lesson


def release(course: Course, wanted: str, seed: str | None, due: datetime | None) -> Path:
    """A second release keeps the class's questions and seed, unless it is given another seed."""
    name, seeds = (
        find_lesson(wanted, sorted({*lesson_names(), *course.lessons})),
        course.state["seeds"],
    )
    seed = seeds.get(name) if seed is None else seed
    reseeded = seed != seeds.get(name, seed)
    if reseeded and course.handed_in(name):
        raise InputError(
            tr(
                f"Students have handed in {name}, so its seed can no longer change.",
                f"已有学生提交了 {name}，不能再更换种子。",
            )
        )
    if reseeded or name not in seeds or not course.source(name, "en").exists():
        lesson = Lesson(source_path(name))
        for language in LANGUAGES:
            write_text(
                course.source(name, language), nbformat.writes(lesson.solved(language, seed))
            )

    dirs = CourseDirectory(config=course.config, assignment_id=name)
    GenerateAssignment(coursedir=dirs, config=course.config, force=True).start()
    if due:
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(name, duedate=due)
    seeds[name] = seed
    course.save()
    if os.name == "posix":  # nbgrader has no exchange on Windows
        if not (root := Path(course.config.Exchange.root)).exists():
            root.mkdir(parents=True)
            root.chmod(0o777)  # as nbgrader wants it
        exchange = ExchangeFactory(config=course.config)
        try:
            exchange.ReleaseAssignment(coursedir=dirs, config=course.config, force=True).start()
        except ExchangeError as error:
            raise InputError(f"{name} is in release/, but not in the exchange: {error}") from None
    return course.folder("release", ".", name)


def parse_time(text: str) -> datetime:
    """ISO 8601, as UTC for the gradebook. No zone means this machine's; a date means its end."""
    try:
        when = datetime.fromisoformat(text.strip().replace(" UTC", "Z"))
    except ValueError:
        raise InputError(
            tr(
                f"Cannot read the time {text!r}: write it as 2027-03-01T18:00+08:00.",
                f"无法识别时间 {text!r}，请写成 2027-03-01T18:00+08:00 这样。",
            )
        ) from None
    if len(text.strip()) <= len("2027-03-01"):
        when = when.replace(hour=23, minute=59, second=59)
    return when.astimezone(UTC).replace(tzinfo=None)
