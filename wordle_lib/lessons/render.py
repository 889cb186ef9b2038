"""A lesson's source, turned into the solved notebook of one language: nbgrader's source."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from wordle_lib.errors import InputError
from wordle_lib.language import LANGUAGES, tr
from wordle_lib.lessons.localise import localise
from wordle_lib.lessons.questions import Question, read_question

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


class Lesson:
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.cells = jupytext.read(path).cells
        self._check_languages()
        self.questions = [read_question(c.source) for c in self.cells if "quiz" in tags(c)]

    def title(self, language: str) -> str:
        first = next(cell for cell in self.cells if language in tags(cell))
        return first.source.splitlines()[0].lstrip("# ")

    def solved(self, language: str, seed: str | None = None) -> NotebookNode:
        """With a `seed`, every question that can have another key gets one."""
        cells = list(self._cells(language, seed))
        if doubled := [name for name, n in Counter(cell.id for cell in cells).items() if n > 1]:
            raise InputError(f"{self.name} uses the name {doubled[0]} twice.")
        metadata = {
            "kernelspec": KERNEL,
            "language_info": {"name": "python"},
            "wordle": {"lesson": self.name, "language": language},
        }
        return new_notebook(cells=cells, metadata=metadata)

    def answers(self, language: str) -> str:
        entries = [question.answer_entry(language) for question in self.questions]
        return "\n\n".join([f"# {self.title(language)}", *entries]) + "\n"

    def _cells(self, language: str, seed: str | None) -> Iterator[NotebookNode]:
        questions = iter(self.questions)
        seen: Counter[str] = Counter()
        exercise = english = ""
        for cell in self.cells:
            english = english if "zh" in tags(cell) else cell.source
            if "quiz" in tags(cell):
                question = next(questions)
                if seed is not None:
                    question = question.variant(
                        random.Random(f"{seed} {self.name} {question.name}")
                    )
                yield from _question_cells(question, language)
            elif "exercise" in tags(cell):
                exercise = cell.metadata.get("name", "")
                if not re.search(rf"^def {exercise}\(", cell.source, re.MULTILINE):
                    raise InputError(f"{self.name}: name each exercise after its function.")
                yield _graded(localise(cell.source, language), exercise, "exercise")
            elif "check" in tags(cell):
                seen[exercise] += 1
                name = f"{exercise}-check-{seen[exercise]}"
                points = cell.metadata.get("points", 1)
                yield _graded(localise(cell.source, language), name, "check", points)
            elif cell.cell_type == "code" or language in tags(cell):
                # An id made from the content survives edits elsewhere in the lesson.
                seen[english] += 1
                name = sha256(f"{seen[english]} {english}".encode()).hexdigest()[:8]
                if cell.cell_type == "code":
                    metadata = {"tags": tags(cell)} if tags(cell) else {}
                    yield new_code_cell(localise(cell.source, language), id=name, metadata=metadata)
                else:
                    yield new_markdown_cell(cell.source, id=name)

    def _check_languages(self) -> None:
        marks = [next((tag for tag in tags(c) if tag in LANGUAGES), "") for c in self.cells]
        around = zip(self.cells, ["", *marks], marks, [*marks[1:], ""], strict=False)
        for cell, before, mark, after in around:
            paired = (mark, after) == ("en", "zh") or (before, mark) == ("en", "zh")
            if not paired and cell.cell_type != "code" and "quiz" not in tags(cell):
                raise InputError(
                    f"{self.name}: the cell {cell.source[:40]!r} lacks its other language "
                    "(a cell tagged en comes first, and one tagged zh right after it)."
                )


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def _question_cells(question: Question, language: str) -> Iterator[NotebookNode]:
    name, key = question.name, question.key_literal
    options = f", options={len(question.options)}" if question.options else ""
    comment = tr(
        "# Run this cell to record your answer.", "# 运行这个单元格，记录你的答案。", language
    )
    yield new_markdown_cell(question.markdown(language), id=f"{name}-text")
    yield _graded(f"### BEGIN SOLUTION\n{name} = {key}\n### END SOLUTION", name, "quiz")
    yield _graded(
        f'{comment}\nquiz.record({name}, "{question.kind}"{options})\n'
        f"### BEGIN HIDDEN TESTS\nquiz.require({name}, {key})\n### END HIDDEN TESTS",
        f"{name}-check",
        "check",
        points=1,
    )


def _graded(source: str, grade_id: str, tag: str, points: float | None = None) -> NotebookNode:
    """A cell for the student's answer, or with `points`, a locked cell that tests it."""
    test = points is not None
    nbgrader: dict[str, Any] = {
        "grade_id": grade_id,
        "solution": not test,
        "grade": test,
        "locked": test,
        "task": False,
        "schema_version": 3,
    }
    if test:
        nbgrader["points"] = points
    return new_code_cell(source, id=grade_id, metadata={"nbgrader": nbgrader, "tags": [tag]})
