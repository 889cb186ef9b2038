"""The student's copy of a solved notebook. nbgrader does the stripping."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors

from wordle_lib.language import tr
from wordle_lib.lessons.cells import tags


class ClearAnswers(preprocessors.ClearSolutions):
    """nbgrader's ClearSolutions, with a stub in the notebook's language that suits the cell."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        self.language = nb.metadata.get("wordle", {}).get("language", "en")
        return super().preprocess(nb, resources)

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if "quiz" in tags(cell):
            comment = tr("your answer goes between the quotes", "把答案填在引号里", self.language)
            stub = f'{cell.metadata.nbgrader.grade_id} = ""  # {comment}'
        else:
            comment = tr("YOUR CODE HERE", "在这里写你的代码", self.language)
            stub = f"# {comment}\nraise NotImplementedError"
        self.code_stub["python"] = stub
        if "check" in tags(cell):  # so that Run All goes on past an exercise that is still blank
            cell.metadata.tags = [*tags(cell), "raises-exception"]
        return super().preprocess_cell(cell, resources, index)


def student_copy(
    solved: NotebookNode, with_tests: Callable[[NotebookNode], object] | None = None
) -> NotebookNode:
    """`with_tests` is shown the notebook while its hidden tests are still in it."""
    nb = deepcopy(solved)
    for step in (preprocessors.LockCells, ClearAnswers, preprocessors.ClearOutput):
        nb, _ = step().preprocess(nb, {})
    if with_tests:
        with_tests(preprocessors.ComputeChecksums().preprocess(nb, {})[0])
    for step in (
        preprocessors.ClearHiddenTests,
        preprocessors.ComputeChecksums,
        preprocessors.CheckCellMetadata,
    ):
        nb, _ = step().preprocess(nb, {})
    return nb
