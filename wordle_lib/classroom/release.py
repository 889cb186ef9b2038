"""Giving a lesson out, in both languages."""

import os
from datetime import datetime
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from wordle_lib.classroom.course import Course
from wordle_lib.classroom.due import set_due_date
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

    if due:
        set_due_date(course, name, due)
    dirs = CourseDirectory(config=course.config, assignment_id=name)
    GenerateAssignment(coursedir=dirs, config=course.config, force=True).start()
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
