"""Giving a lesson out, in both languages.

A release touches the sources, the gradebook, release/ and the exchange, which must never disagree.
So it is first written down whole in one file, and carried out from there: if that is cut short,
the next command finishes it.
"""

import json
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.preprocessors import SaveCells

from wordle_lib.classroom.course import Course
from wordle_lib.classroom.record import records
from wordle_lib.classroom.sources import AS_RELEASED, Source, read_source, source_of
from wordle_lib.classroom.times import in_utc, shown
from wordle_lib.content import find_lesson, source_path
from wordle_lib.errors import InputError
from wordle_lib.files import write_json, write_text
from wordle_lib.language import LANGUAGES, tr
from wordle_lib.lessons.render import Lesson
from wordle_lib.lessons.student import student_copy

PENDING = ".release.json"


def release(
    course: Course,
    wanted: str,
    seed: str | None = None,
    due: datetime | None = None,
    update: bool = False,
    to_exchange: bool = True,
) -> Path:
    """A second release keeps the class's questions, but for another seed or an `update`."""
    name, seeds = find_lesson(wanted, course.known_lessons), course.state["seeds"]
    seed = seeds.get(name) if seed is None else seed
    reseeded, handed_in = seed != seeds.get(name, seed), bool(records(course, name))
    if reseeded and handed_in:
        raise InputError(
            tr(
                f"Students have handed in {name}, so its seed can no longer change.",
                f"已有学生提交了 {name}，不能再更换种子。",
            )
        )
    source = None if reseeded or update or name not in seeds else read_source(course, name)
    if source is None:
        lesson = Lesson(source_path(name))
        source = Source(
            name, {x: nbformat.writes(lesson.solved(x, seed)).encode() for x in LANGUAGES}
        )
    source.require_checks_of((handed_in and read_source(course, name, AS_RELEASED)) or source)
    texts = {language: text.decode() for language, text in source.texts.items()}
    plan = {"lesson": name, "seed": seed, "due": due and due.isoformat(), "sources": texts}
    with _not_interrupted():
        write_json(course.root / PENDING, plan | {"to_exchange": to_exchange})
        finish_release(course)
    return course.folder("release", ".", name)


def finish_release(course: Course) -> None:
    if not (course.root / PENDING).exists():
        return
    plan = json.loads((course.root / PENDING).read_bytes())
    name = plan["lesson"]
    for language, text in plan["sources"].items():
        for step in ("source", AS_RELEASED):
            write_text(course.source(name, language, step), text)
    source_of.cache_clear()
    course.state["seeds"][name] = plan["seed"]
    with course.gradebook() as gradebook:
        assignment = gradebook.update_or_create_assignment(name)
        if plan["due"]:
            given = datetime.fromisoformat(plan["due"])
            assignment.duedate = in_utc(given)
            course.state.setdefault("zones", {})[name] = (
                given.replace(tzinfo=None) - in_utc(given)
            ).total_seconds()
            gradebook.db.commit()
        due = assignment.duedate
    for language, solved in source_of(course, name).solved.items():
        nb = student_copy(solved, _saving(course, name) if language == "en" else None)
        if due:
            when = shown(due, course.zone(name))
            text = tr(f"**Due: {when}**", f"**截止时间：{when}**", language)
            nb.cells.insert(1, new_markdown_cell(text, id="due"))
        file = f"{name}_zh.ipynb" if language == "zh" else f"{name}.ipynb"
        write_text(course.folder("release", ".", name) / file, nbformat.writes(nb))
    course.save()
    try:
        if plan["to_exchange"] and os.name == "posix":  # nbgrader has no exchange on Windows
            _put_in_exchange(course, name)
    except (ExchangeError, PermissionError) as error:
        (course.root / PENDING).unlink()
        raise InputError(
            tr(
                f"{name} is in release/, but not in the exchange: {error}",
                f"{name} 已写入 release/，但没能放进交换目录：{error}",
            )
        ) from None
    (course.root / PENDING).unlink()


def _saving(course: Course, lesson: str) -> Callable[[NotebookNode], object]:
    """nbgrader's step that enters a notebook's cells and points in the gradebook."""
    which = {"notebook": lesson, "assignment": lesson, "db_url": course.db_url}
    return lambda nb: SaveCells().preprocess(nb, {"nbgrader": which})


def _put_in_exchange(course: Course, lesson: str) -> None:
    if not (root := Path(course.config.Exchange.root)).exists():
        root.mkdir(parents=True)
        root.chmod(0o777)  # as nbgrader wants it
    dirs = CourseDirectory(config=course.config, assignment_id=lesson)
    exchange = ExchangeFactory(config=course.config)
    exchange.ReleaseAssignment(coursedir=dirs, config=course.config, force=True).start()


@contextmanager
def _not_interrupted() -> Iterator[None]:
    """Ctrl-C comes too late in here, and is passed over."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
