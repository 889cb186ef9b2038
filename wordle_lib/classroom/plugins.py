"""Our steps as nbgrader preprocessors, so that its own commands and buttons are safe as well."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.utils import is_grade
from traitlets import Bool, Float, Int
from traitlets.config import Config

from wordle_lib.classroom.course import Course
from wordle_lib.classroom.due import with_due_date
from wordle_lib.classroom.submission import Submission
from wordle_lib.content import CONTENT
from wordle_lib.files import write_text
from wordle_lib.grading.judges import Judges
from wordle_lib.grading.limits import Limits
from wordle_lib.grading.sandbox import require_sandbox
from wordle_lib.lessons.cells import visible_and_hidden
from wordle_lib.lessons.student import ClearAnswers, student_copy

Result = tuple[NotebookNode, Any]
SAVING = [preprocessors.SaveAutoGrades, preprocessors.AssignLatePenalties]


def configure(c: Config) -> None:
    """Called by every class's nbgrader_config.py."""
    stock = GenerateAssignment.preprocessors.default()
    swapped = [ClearAnswers if step is preprocessors.ClearSolutions else step for step in stock]
    c.GenerateAssignment.preprocessors = [*swapped, ReleaseBoth]
    c.Autograde.sanitize_preprocessors = [Restore]
    c.Autograde.autograde_preprocessors = [SandboxExecute, *SAVING]
    c.GenerateFeedback.preprocessors = [HideTests, *GenerateFeedback.preprocessors.default()]


class _Step(preprocessors.NbGraderPreprocessor):
    """An assignment of the instructor's own gets the `stock` steps that this one stands in for."""

    stock: Sequence[type] = ()

    def preprocess(self, nb: NotebookNode, resources: Any) -> Result:
        course, which = Course(Path(self.config.CourseDirectory.root)), resources["nbgrader"]
        if course.source(which["assignment"], "zh").exists():
            return self.apply(nb, course, which["assignment"], which["student"]), resources
        for step in self.stock:
            nb, resources = step(parent=self)(nb, resources)
        return nb, resources

    def apply(self, nb: NotebookNode, course: Course, lesson: str, student: str) -> NotebookNode:
        raise NotImplementedError


class ReleaseBoth(_Step):
    """Put the Chinese notebook beside the English one, and the due date on both."""

    def apply(self, nb: NotebookNode, course: Course, lesson: str, student: str) -> NotebookNode:
        chinese = with_due_date(student_copy(course.release(lesson).solved["zh"]), course)
        write_text(
            course.folder("release", ".", lesson) / f"{lesson}_zh.ipynb", nbformat.writes(chinese)
        )
        return with_due_date(nb, course)


class Restore(_Step):
    """Replace the file that nbgrader found with the student's best copy, rebuilt on the release."""

    stock = Autograde.sanitize_preprocessors.default()

    def apply(self, nb: NotebookNode, course: Course, lesson: str, student: str) -> NotebookNode:
        return Submission(course, student, lesson).prepare()[0]


class SandboxExecute(_Step):
    stock = [step for step in Autograde.autograde_preprocessors.default() if step not in SAVING]

    timeout = Float(Limits.timeout, help="Seconds of CPU time for one cell.").tag(config=True)
    memory_mb = Int(Limits.memory_mb, help="Memory of a process, on Linux.").tag(config=True)
    sandbox = Bool(True, help="Run students' code in bubblewrap.").tag(config=True)

    def limits(self) -> Limits:
        folders = self.config.CourseDirectory.root, self.config.Exchange.root
        private = (*map(Path, folders), CONTENT / "solutions", CONTENT / "answer")
        if self.sandbox:
            require_sandbox(private)
        return Limits(self.timeout, self.memory_mb, self.sandbox, private)

    def apply(self, nb: NotebookNode, course: Course, lesson: str, student: str) -> NotebookNode:
        with Judges(self.limits()) as judges:
            Submission(course, student, lesson).mark(nb, judges)
        return nb


class HideTests(_Step):
    """For nbgrader's own feedback: no hidden test, and no output that one could have caused."""

    def apply(self, nb: NotebookNode, course: Course, lesson: str, student: str) -> NotebookNode:
        for cell in nb.cells:
            if cell.cell_type == "code":
                reason = cell.metadata.get("reason")
                cell.outputs = [nbformat.v4.new_output("stream", text=reason)] if reason else []
                cell.source = visible_and_hidden(cell)[0] if is_grade(cell) else cell.source
        return nb
