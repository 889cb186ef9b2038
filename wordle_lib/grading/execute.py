"""Marking a restored notebook: its cells run in the student's process, and its checks in this one.

The first run skips the tagged demonstrations and the student's copies of the checks. An answer may
lean on anything that those leave behind, so an exercise that loses marks gets a second run with
them all. A computed quiz answer is read in that full run alone, or it could give two guesses.
"""

import ast
from contextlib import closing

from nbformat import NotebookNode
from nbformat.v4 import new_output

from wordle_lib.grading.checker import Checker, Verdict
from wordle_lib.grading.handin import CannotGrade, Note
from wordle_lib.grading.limits import Allowance, Limits
from wordle_lib.grading.session import Session
from wordle_lib.grading.student import Broke
from wordle_lib.language import tr
from wordle_lib.lessons.cells import in_quiz, points_of, role_of, task_of, visible_and_hidden
from wordle_lib.teaching.answers import quote_bare_answers
from wordle_lib.teaching.page import defined_in

OWN_CELL_LIMITS = 5  # all of a student's own cells together get this many times a cell's limit
LESSON_SECONDS = 60  # the lesson's unchanged cells get at least this, however low the limit

BROKE = {
    "time": Note("ran out of time", "运行超时"),
    "memory": Note("ran out of memory", "内存超限"),
    "size": Note("returned over 20 MB", "返回的数据超过了 20 MB"),
    "exit": Note("stopped the kernel", "使内核退出"),
}
TOO_SLOW = Note(
    "added cells took too long together, so the later ones were not run",
    "新加的单元格累计用时过长，后面新加的单元格没有运行",
)


def execute(nb: NotebookNode, checker: Checker, limits: Limits) -> list[Note]:
    """Fill in the outputs. A failed check also gets a reason that is safe to show the student."""
    marking = Marking(nb, checker, limits)
    computed = set(filter(marking.is_computed, marking.checks))
    marking.run(set(marking.checks) - computed, skipping=True)
    marking.run(computed | set(filter(marking.in_doubt, marking.verdicts)), skipping=False)
    for task, checks in marking.checks.items():
        for check, verdict in zip(checks, marking.verdicts[task], strict=True):
            marking.record(check, verdict)
    return list(dict.fromkeys(marking.notes))


class Marking:
    def __init__(self, nb: NotebookNode, checker: Checker, limits: Limits) -> None:
        self.cells = [cell for cell in nb.cells if cell.cell_type == "code"]
        self.blank: list[str] = nb.metadata.wordle.blank
        self.checker, self.limits = checker, limits
        checker.made.clear()
        self.checks: dict[str, list[NotebookNode]] = {}
        for check in checker.checks:
            self.checks.setdefault(task_of(check), []).append(check)
        self.verdicts: dict[str, list[Verdict]] = {}
        self.notes: list[Note] = []
        self.broken: set[str] = set()  # the ids of the cells that broke a limit

    def run(self, tasks: set[str], skipping: bool) -> None:
        """Run the notebook as far as these tasks need, and judge each where its checks stand."""
        moments = {at: task for task in tasks for at in self._moments(task)}
        spent = 0.0
        with closing(Session(self.limits)) as session:
            for at, cell in enumerate(self.cells[: max(moments, default=-1) + 1]):
                role = role_of(cell)
                # A task's checks leave nothing behind that it can use before they are judged.
                needless = role == "check" and task_of(cell) == moments[max(moments)]
                skipped = needless or (skipping and role in ("demo", "check"))
                if role == "own" and spent >= OWN_CELL_LIMITS:
                    self.notes.append(TOO_SLOW)
                elif not skipped and cell.id not in self.broken:
                    spent += self._run_cell(cell, session) * (role == "own")
                if at in moments:
                    self._judge(moments[at], session)

    def is_computed(self, task: str) -> bool:
        """Whether it is a quiz answer that does more than state its value."""
        answers = [c for c in self.cells if c.id == task or task in defined_in(c.source)]
        return self._is_quiz(task) and not all(_is_constant(cell.source) for cell in answers)

    def in_doubt(self, task: str) -> bool:
        """Whether a cell that was skipped could be why this exercise lost marks."""
        if self._is_quiz(task) or task in self.blank or any(v.broke for v in self.verdicts[task]):
            return False
        return any(verdict.failed for verdict in self.verdicts[task])

    def record(self, check: NotebookNode, verdict: Verdict) -> None:
        """nbgrader gives a test its points unless it has an error among its outputs."""
        cell = next(cell for cell in self.cells if cell.id == check.id)
        if verdict.broke:
            self._stopped(cell, verdict.broke)
        elif verdict.reason and task_of(check) in self.blank:
            _show(cell, "", "CheckFailed", tr("× No answer was given.", "× 没有作答。"))
        else:
            _show(cell, verdict.printed, "CheckFailed", verdict.reason)

    def _moments(self, task: str) -> set[int]:
        """The task's last check, and its last cell of any kind: an answer may have a later copy.

        All of its checks are judged at one moment, so that one function has to pass them all.
        A quiz answer is read once.
        """
        places = [at for at, cell in enumerate(self.cells) if task_of(cell) == task]
        last_check = max(at for at in places if role_of(self.cells[at]) == "check")
        return {places[-1]} if self._is_quiz(task) else {places[-1], last_check}

    def _is_quiz(self, task: str) -> bool:
        return in_quiz(self.checks[task][0])

    def _judge(self, task: str, session: Session) -> None:
        """The better of two judgings counts. The second stops if nothing that failed now passes."""
        checks, before = self.checks[task], self.verdicts.get(task, [])
        failed = [check for check, verdict in zip(checks, before, strict=False) if verdict.failed]
        if before and all(session.judge(check, self.checker).failed for check in failed):
            return

        def earned(verdicts: list[Verdict]) -> float:
            return sum(points_of(c) for c, v in zip(checks, verdicts, strict=False) if not v.failed)

        self.verdicts[task] = max(
            [session.judge(c, self.checker) for c in checks], before, key=earned
        )

    def _run_cell(self, cell: NotebookNode, session: Session) -> float:
        """Returns the share of its limit that the cell used."""
        role = role_of(cell)
        theirs = role in ("own", "answer")
        allowance = Allowance(max(self.limits.timeout, 0 if theirs else LESSON_SECONDS))
        code = visible_and_hidden(cell)[0] if role == "check" else cell.source
        is_first = not session.history and not self.broken
        try:
            printed, error, message = session.run(code, cell.id, allowance)
        except Broke as broke:
            self.broken.add(cell.id)
            error = message = broke.cause
            if role != "check":
                self._stopped(cell, broke.cause)
            allowance.computed = allowance.seconds
        else:
            if role != "check":
                _show(cell, printed, error, message and f"× {message}")
        if error and role == "setup" and is_first:  # not the student's fault
            raise CannotGrade(
                f"the lesson's setup failed: {message}", f"课程的准备代码出错：{message}"
            )
        return allowance.used

    def _stopped(self, cell: NotebookNode, cause: str) -> None:
        what = BROKE[cause]
        _show(cell, "", "Stopped", tr(f"× This code {what.en}.", f"× 这段代码{what.zh}。"))
        graded = role_of(cell) in ("answer", "check")
        en, zh = (
            (cell.id, cell.id) if graded else ("a cell outside the answers", "答案之外的单元格")
        )
        self.notes.append(Note(f"{en} {what.en}", f"{zh} {what.zh}"))


def _is_constant(code: str) -> bool:
    """Code that only states a value, as `q1 = "B"` does, leans on no other cell."""
    try:
        nodes = ast.walk(ast.parse("".join(quote_bare_answers(code.splitlines(keepends=True)))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return not any(isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) for node in nodes)


def _show(cell: NotebookNode, printed: str, error: str, reason: str) -> None:
    cell.outputs = [new_output("stream", name="stdout", text=printed)] if printed else []
    cell.metadata.pop("reason", None)
    if reason:
        cell.outputs.append(new_output("error", ename=error, evalue=reason, traceback=[reason]))
        cell.metadata["reason"] = reason
