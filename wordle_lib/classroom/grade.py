"""Grading a class. Judges work side by side; this thread alone writes marks.

A student's marks go in as one transaction, and their graded notebook is written after it. So a
run that is killed at any moment has either finished a student, or will simply do them again.
"""

import sys
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import determine_grade, is_grade
from tqdm import tqdm

from wordle_lib.classroom.course import Course
from wordle_lib.classroom.plugins import SandboxExecute
from wordle_lib.classroom.submission import Submission, is_current
from wordle_lib.files import write_text
from wordle_lib.grading.handin import CannotGrade
from wordle_lib.grading.judges import GRADER, Judges
from wordle_lib.language import tr


def grade(course: Course, jobs: int) -> int:
    """Grade what is new or changed, and return how many that was."""
    limits = SandboxExecute(config=course.config).limits()
    waiting = [
        Submission(course, s, lesson) for lesson in course.lessons for s in course.handed_in(lesson)
    ]
    for lesson in course.lessons:
        course.release(lesson)  # a fault in a source is the instructor's, and stops us at once
    running: dict[Future[NotebookNode | None], Submission] = {}
    graded, queue = 0, waiting[::-1]
    with (
        course.gradebook() as gradebook,
        tqdm(total=len(waiting), desc=tr("grading", "批改")) as bar,
        ThreadPoolExecutor(jobs) as pool,
        Judges(limits) as judges,
    ):
        while queue or running:
            while queue and len(running) <= jobs:  # few at a time, so memory stays flat
                submission = queue.pop()
                running[pool.submit(_run, submission, judges)] = submission
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                submission = running.pop(future)
                if error := future.exception():  # one hand-in must not stop the others
                    bar.write(f"{submission.student}, {submission.lesson}: {error}", sys.stderr)
                elif nb := future.result():
                    _save(gradebook, submission, nb)
                    graded += 1
                bar.update()
        _assign_late_penalties(course, gradebook)
    return graded


def _run(submission: Submission, judges: Judges) -> NotebookNode | None:
    try:
        nb, _ = submission.prepare()
    except CannotGrade:
        return None  # the export and the report give the cause
    old, limits = submission.graded(), judges.limits
    if old and is_current(old, nb) and old.metadata.wordle.get("grader") == GRADER:
        # Other limits can only change the result of a notebook that ran into them.
        same_limits = old.metadata.wordle.limits == [limits.timeout, limits.memory_mb]
        if same_limits or not old.metadata.wordle.run_notes:
            return None
    submission.mark(nb, judges)
    return nb


def _save(gradebook: Gradebook, submission: Submission, nb: NotebookNode) -> None:
    student, lesson = submission.student, submission.lesson
    when = nb.metadata.wordle.made_from["timestamp"]
    gradebook.update_or_create_student(student)
    with gradebook.db.no_autoflush:  # or SQLAlchemy warns about the order in which nbgrader adds
        entry = gradebook.update_or_create_submission(lesson, student, timestamp=when)
    scores = {cell.id: determine_grade(cell)[0] for cell in nb.cells if is_grade(cell)}
    is_new = not is_current(submission.graded(), nb)
    for mark in entry.notebooks[0].grades:
        mark.auto_score = scores[mark.name]
        # As in nbgrader: a manual mark stays, and is flagged for another look at new work.
        mark.needs_manual_grade = mark.manual_score is not None and (
            is_new or mark.needs_manual_grade
        )
    gradebook.db.commit()
    write_text(submission.graded_path, nbformat.v4.writes(nb))


def _assign_late_penalties(course: Course, gradebook: Gradebook) -> None:
    """By nbgrader's own plugin, on every run, since a due date or an extension may have changed."""
    step = AssignLatePenalties(config=course.config)
    step.log.disabled = True  # it warns of every late hand-in, which the export already lists
    for lesson in course.lessons:
        for entry in gradebook.assignment_submissions(lesson):
            if entry.total_seconds_late or entry.late_submission_penalty:
                which = {"notebook": lesson, "assignment": lesson, "student": entry.student_id}
                resources = {"nbgrader": {**which, "db_url": course.dirs.db_url}}
                step.preprocess(nbformat.v4.new_notebook(), resources)
    step.log.disabled = False
