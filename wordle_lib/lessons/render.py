"""A lesson's source, turned into the solved notebook of one language: nbgrader's source."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from wordle_lib.errors import InputError
from wordle_lib.language import LANGUAGES, tr
from wordle_lib.lessons.cells import Role, graded_cell, label, points_of, role_of, tags, task_of
from wordle_lib.lessons.localise import localise
from wordle_lib.lessons.questions import answer_entry, key_literal, question_markdown, read_question
from wordle_lib.teaching.keys import Key, Keys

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

    def keys(self, seed: str | None = None) -> Keys:
        """With a `seed`, every question that can have another key gets one."""
        questions = [
            q if seed is None else q.variant(random.Random(f"{seed} {self.name} {q.name}"))
            for q in self.questions
        ]
        return {language: [q.in_language(language) for q in questions] for language in LANGUAGES}

    def solved(self, language: str, seed: str | None = None) -> NotebookNode:
        return self.with_quiz(language, self.keys(seed)[language])

    def with_quiz(self, language: str, quiz: list[Key]) -> NotebookNode:
        """The solved notebook, asking these questions."""
        cells = list(self._cells(language, quiz))
        if doubled := [name for name, n in Counter(cell.id for cell in cells).items() if n > 1]:
            raise InputError(f"{self.name} uses the name {doubled[0]} twice.")
        _show_points(cells, language)
        metadata = {
            "kernelspec": KERNEL,
            "language_info": {"name": "python"},
            "wordle": {"lesson": self.name, "language": language},
        }
        return new_notebook(cells=cells, metadata=metadata)

    def answers(self, language: str) -> str:
        entries = map(answer_entry, self.keys()[language])
        return "\n\n".join([f"# {self.title(language)}", *entries]) + "\n"

    def _cells(self, language: str, quiz: list[Key]) -> Iterator[NotebookNode]:
        questions = iter(quiz)
        seen: Counter[str] = Counter()
        exercise = english = ""
        for cell in self.cells:
            english = english if "zh" in tags(cell) else cell.source
            if "quiz" in tags(cell):
                if "points" in cell.metadata:
                    raise InputError(
                        f"{self.name}: a quiz question takes no points; it is worth 1."
                    )
                if key := next(questions, None):
                    yield from _question_cells(key, language)
            elif "exercise" in tags(cell):
                exercise = cell.metadata.get("name", "")
                if not re.search(rf"^def {exercise}\(", cell.source, re.MULTILINE):
                    raise InputError(f"{self.name}: name each exercise after its function.")
                answer = graded_cell(localise(cell.source, language), exercise, "exercise")
                yield label(answer, "answer", exercise)
            elif "check" in tags(cell):
                seen[exercise] += 1
                name = f"{exercise}-check-{seen[exercise]}"
                points = cell.metadata.get("points", 1)
                code = _header(exercise, language, points) + localise(cell.source, language)
                yield label(graded_cell(code, name, "check", points), "check", exercise)
            elif cell.cell_type == "code" or language in tags(cell):
                # An id made from the content survives edits elsewhere in the lesson.
                seen[english] += 1
                name = sha256(f"{seen[english]} {english}".encode()).hexdigest()[:8]
                yield _provided(cell, name, language)
        for key in questions:  # an earlier version of the quiz may have been longer
            yield from _question_cells(key, language)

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


def _provided(cell: NotebookNode, name: str, language: str) -> NotebookNode:
    if cell.cell_type != "code":
        return new_markdown_cell(cell.source, id=name)
    metadata = {"tags": tags(cell)} if tags(cell) else {}
    made = new_code_cell(localise(cell.source, language), id=name, metadata=metadata)
    roles: list[Role] = ["setup", "demo"]
    return next((label(made, role) for role in roles if role in tags(cell)), made)


def _question_cells(key: Key, language: str) -> Iterator[NotebookNode]:
    name, literal = key.name, key_literal(key)
    options = f", options={key.options}" if key.options else ""
    comment = tr("Run this cell to record your answer.", "运行这个单元格，记录你的答案。", language)
    check = (
        f'{_header(name, language, comment=comment)}quiz.record({name}, "{key.kind}"{options})\n'
        f"### BEGIN HIDDEN TESTS\nquiz.require({name}, {literal})\n### END HIDDEN TESTS"
    )
    answer = f"### BEGIN SOLUTION\n{name} = {literal}\n### END SOLUTION"
    wording = new_markdown_cell(question_markdown(key, language), id=f"{name}-text")
    yield label(wording, "question", name, quiz=True)
    yield label(graded_cell(answer, name, "quiz"), "answer", name, quiz=True)
    yield label(graded_cell(check, f"{name}-check", "check", points=1), "check", name, quiz=True)


def _header(task: str, language: str, points: float = 1, comment: str = "") -> str:
    """How a check begins. It imports for itself, to give advice even if no other cell has run."""
    worth = _points(points, language)
    comment = comment or tr(f"This check is worth {worth}.", f"这项检查占 {worth}。", language)
    return (
        f"# {comment}\nfrom wordle_lib.teaching import check_cell\n\n"
        f'check_cell("{task}", "{language}")\n'
    )


def _show_points(cells: list[NotebookNode], language: str) -> None:
    """Put each exercise's points into the heading above it, and the total under the title."""
    prose = cells[0]
    for cell in cells:
        if cell.cell_type == "markdown":
            prose = cell
        elif role_of(cell) == "answer" and "exercise" in tags(cell):
            worth = _points(sum(points_of(c) for c in cells if task_of(c) == cell.id), language)
            if headings := list(re.finditer(r"^### .*", prose.source, re.MULTILINE)):
                end = headings[-1].end()
                dot = tr(" · ", "· " if headings[-1][0].endswith("）") else " · ", language)
                prose.source = f"{prose.source[:end]}{dot}{worth}{prose.source[end:]}"
            else:
                prose.source += f"\n\n`{cell.id}` · {worth}"
    if total := sum(map(points_of, cells)):
        worth = _points(total, language)
        cells[0].source += tr(f"\n\nFull marks: {worth}.", f"\n\n本课满分 {worth}。", language)


def _points(points: float, language: str) -> str:
    return tr(f"{points:g} point{'' if points == 1 else 's'}", f"{points:g} 分", language)
