"""Running a restored notebook, so that a fault costs the exercise that it is in and no more."""

import time

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import is_grade

from wordle_lib.grading.handin import CannotGrade, Note
from wordle_lib.grading.kernel import Kernel, Limits, Outcome
from wordle_lib.grading.restore import OWN
from wordle_lib.language import tr
from wordle_lib.lessons.needed import demonstrations, needed_cells

HIDDEN = "### BEGIN HIDDEN TESTS"
# A student may have used one of these names for something of their own.
BEFORE_A_TEST = "from wordle_lib.teaching import call, check, expect, quiz\n"
MUST_FAIL = ["check(lambda: 0, [(1,)])", "expect(False, 0, 1, 0)", "quiz.require('A', 'B')"]
TAMPERED = Note(
    "the code switches the checks off, so no test counts", "代码关闭了检查功能，所有检查都不计分"
)
OWN_CELL_TIMEOUTS = 3  # once this much time has gone to a student's own cells, the rest are skipped

BROKE = {
    "time": Note("ran out of time", "运行超时"),
    "memory": Note("ran out of memory", "内存超限"),
    "output": Note("printed too much", "输出过多"),
    "exit": Note("stopped the kernel", "使内核退出"),
}


def execute(nb: NotebookNode, limits: Limits) -> list[Note]:
    """Fill in the outputs. A failed cell also gets a reason that is safe to show the student."""
    optional = {name for name in demonstrations(nb) if not name.startswith(OWN)}
    language = nb.metadata.wordle.language
    setup, *cells = needed_cells(nb.cells, optional)
    session, notes, own_seconds = _Session(setup.source, limits), [], 0.0
    try:
        for cell in cells:
            own, started = cell.id.startswith(OWN), time.monotonic()
            if own and own_seconds > OWN_CELL_TIMEOUTS * limits.timeout:
                continue
            visible, _, hidden = (
                cell.source.partition(HIDDEN) if is_grade(cell) else (cell.source, "", "")
            )
            outcome = session.run(visible, is_grade(cell))
            if in_hidden := bool(hidden) and outcome.passed:
                outcome = session.run(hidden, test=True)
            _record(cell, outcome, in_hidden, language)
            own_seconds += (time.monotonic() - started) * own
            if outcome.broke:
                en, zh = ("an added cell", "新加的单元格") if own else (cell.id, cell.id)
                notes.append(
                    Note(f"{en} {BROKE[outcome.broke].en}", f"{zh} {BROKE[outcome.broke].zh}")
                )
        if any(session.run(code, test=True).passed for code in MUST_FAIL):
            notes.append(TAMPERED)
            failed = Outcome(error=("CheckFailed", f"× {tr(*TAMPERED, language)}"))
            for cell in filter(is_grade, cells):
                _record(cell, failed, False, language)
    finally:
        session.close()
    return list(dict.fromkeys(notes))


class _Session:
    """When a cell breaks the kernel, the next cell gets a new one with the earlier cells rerun."""

    def __init__(self, setup: str, limits: Limits) -> None:
        self.setup, self.limits = setup, limits
        self.kernel: Kernel | None = None
        self.history: list[str] = []

    def run(self, code: str, test: bool) -> Outcome:
        while self.kernel is None:
            self._start()
        outcome = self.kernel.run(BEFORE_A_TEST + code if test else code)
        if outcome.broke:
            self.close()
        elif not test:
            self.history.append(code)
        return outcome

    def close(self) -> None:
        if self.kernel:
            self.kernel.close()
        self.kernel = None

    def _start(self) -> None:
        self.kernel = Kernel(self.limits)
        outcome = self.kernel.run(self.setup, max(60, self.limits.timeout))
        if cause := outcome.broke or outcome.error:  # our own cell: not the student's fault
            raise CannotGrade(f"the lesson's setup failed: {cause}", f"课程的准备代码出错：{cause}")
        for code in self.history:
            if self.kernel.run(code).broke:
                self.history.remove(code)
                return self.close()


def _record(cell: NotebookNode, outcome: Outcome, in_hidden: bool, language: str) -> None:
    """nbgrader gives a test its points unless it has an error among its outputs."""
    cell.outputs = [new_output("stream", name="stdout", text=outcome.text)] if outcome.text else []
    if outcome.broke:
        name, reason = "Stopped", tr(*BROKE[outcome.broke], language)
        message = reason = tr(f"× This code {reason}.", f"× 这段代码{reason}。", language)
    elif outcome.error:
        name, message = outcome.error
        reason = message = message if name == "CheckFailed" else f"{name}: {message}"
        if in_hidden and "quiz.require" not in cell.source:
            reason = tr(
                "× It passes the cases that you can see, but not one of the hidden ones.",
                "× 通过了你能看到的用例，但没有通过某个隐藏用例。",
                language,
            )
    else:
        return
    cell.outputs.append(new_output("error", ename=name, evalue=message, traceback=[message]))
    cell.metadata["reason"] = reason
