"""A student's cells, run in order so that a fault costs the cell that it is in and no more."""

from nbformat import NotebookNode

from wordle_lib.grading.checker import Checker, Verdict
from wordle_lib.grading.limits import Allowance, Limits
from wordle_lib.grading.student import Broke, StudentProcess


class Session:
    """When a cell breaks the process, the next cell gets a new one with the earlier cells rerun."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.process: StudentProcess | None = None
        self.history: list[tuple[str, str, float]] = []

    def run(self, code: str, cell_id: str, allowance: Allowance) -> tuple[str, str, str]:
        process = self._ready()
        try:
            with process.within(allowance):
                outcome = process.run(code, cell_id)
        except Broke:
            self.close()
            raise
        self.history.append((code, cell_id, allowance.seconds))
        return outcome

    def judge(self, check: NotebookNode, checker: Checker) -> Verdict:
        process = self._ready()
        try:
            with process.within(Allowance(self.limits.timeout)):
                return checker.judge(check, process)
        except Broke as broke:
            self.close()
            return Verdict(broke=broke.cause)

    def close(self) -> None:
        if self.process:
            self.process.close()
        self.process = None

    def _ready(self) -> StudentProcess:
        while self.process is None:
            self.process = process = StudentProcess(self.limits)
            for earlier in self.history:
                code, cell_id, seconds = earlier
                try:
                    with process.within(Allowance(seconds)):
                        process.run(code, cell_id)
                except Broke:
                    self.history.remove(earlier)
                    self.close()
                    break
        return self.process
