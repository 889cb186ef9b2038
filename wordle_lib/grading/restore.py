"""Rebuilding a hand-in on the release.

Only the student's answers and their own added cells are taken from what they handed in. Tests,
tags, order and metadata all come from the release, so no edit to them can change a mark.
"""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass
from textwrap import indent
from unicodedata import normalize

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.utils import is_grade, is_solution

from wordle_lib.grading.handin import CannotGrade, Cell, HandIn, Note
from wordle_lib.lessons.student import student_copy

OWN = "student-"  # how the id of a student's own cell begins


class Release:
    """A lesson as it was given out: the solved notebooks by language, and their blank texts."""

    def __init__(self, solved: dict[str, NotebookNode]) -> None:
        self.solved = solved
        cells = solved["en"].cells
        self.lesson = solved["en"].metadata.wordle.lesson
        self.order = {cell.id: position for position, cell in enumerate(cells)}
        self.answers = [cell.id for cell in cells if is_solution(cell)]
        self.tests = [cell.id for cell in cells if is_grade(cell)]
        self.blank: dict[str, set[str]] = defaultdict(set)
        for nb in solved.values():
            for cell in student_copy(nb).cells:
                self.blank[cell.id].add(cell.source.strip())
        self.by_text = {text: name for name, texts in self.blank.items() for text in texts}


@dataclass
class Restored:
    handin: HandIn
    language: str
    cells: list[tuple[str, str]]  # the id and text of each of the student's answers
    own: dict[int, list[Cell]]  # their own cells, by the position in the release they precede
    answered: int
    notes: list[Note]

    def notebook(self, release: Release) -> NotebookNode:
        nb, answers = deepcopy(release.solved[self.language]), dict(self.cells)
        cells: list[NotebookNode] = []
        for position, cell in enumerate([*nb.cells, None]):
            for own in self.own.get(position, []):
                # Their prose becomes a comment: Formgrader would render Markdown's HTML.
                text = own.text if own.code else indent(own.text, "# ", lambda _: True)
                cells.append(new_code_cell(text, id=f"{OWN}{len(cells)}"))
            if cell is not None:
                cell.source = answers.get(cell.id, "") if is_solution(cell) else cell.source
                cells.append(cell)
        nb.cells = cells
        return nb


def restore(handin: HandIn, release: Release) -> Restored:
    cells = [c for c in handin.cells if not any(n.startswith("self-check") for n in c.names)]
    names = _recognise(cells, release)
    copies = {name: [i for i, n in enumerate(names) if n == name] for name in release.order}
    missing = [name for name in release.answers if not copies[name]]
    if missing and (not handin.has_metadata or missing == release.answers):
        listed = ", ".join(missing)
        raise CannotGrade(
            f"{handin.path.name} has lost its cell metadata, and these cannot be found: {listed}",
            f"{handin.path.name} 的单元格元数据已丢失，找不到这些答案：{listed}",
        )

    chosen, answered = {}, 0
    for name in release.answers:
        filled = [
            i for i in copies[name] if cells[i].text.strip() not in {"", *release.blank[name]}
        ]
        defining = [i for i in filled if _defines(cells[i], name)]
        answered += bool(filled)
        if copies[name]:
            chosen[name] = (defining or filled or copies[name])[-1]
        for i in set(filled) - set(defining) - {chosen.get(name)}:
            names[i] = None  # half of a split cell, or a copy put to another use
    language = handin.language if handin.language in release.solved else "en"
    return Restored(
        handin,
        language or "en",
        [(name, cells[i].text) for name, i in chosen.items()],
        _own_cells(cells, names, chosen, release),
        answered,
        _notes(handin, cells, copies, release),
    )


def _recognise(cells: list[Cell], release: Release) -> list[str | None]:
    """Which cell of the release each one is: by name, by text, or by what it defines."""
    names = [
        next((n for n in cell.names if n in release.order), release.by_text.get(cell.text.strip()))
        for cell in cells
    ]
    for name in release.answers:
        if name not in names:
            found = [
                i for i, c in enumerate(cells) if names[i] is None and c.code and _defines(c, name)
            ]
            if found:
                names[found[-1]] = name
    return names


def _defines(cell: Cell, name: str) -> bool:
    return bool(re.search(rf"^(def +{name}\b|{name} *=)", normalize("NFKC", cell.text), re.M))


def _own_cells(
    cells: list[Cell], names: list[str | None], chosen: dict[str, int], release: Release
) -> dict[int, list[Cell]]:
    """Each stays after the cell that it followed, and before every answer that it preceded."""
    own = defaultdict(list)
    after_setup = 1 + [c.cell_type for c in release.solved["en"].cells].index("code")
    position = 0
    for i, (cell, name) in enumerate(zip(cells, names, strict=True)):
        if name:
            position = release.order[name] + 1
        elif cell.text.strip():
            later = [release.order[answer] for answer, at in chosen.items() if at > i]
            own[max(after_setup, min([position, *later]))].append(cell)
    return own


def _notes(
    handin: HandIn, cells: list[Cell], copies: dict[str, list[int]], release: Release
) -> list[Note]:
    graded = [name for name in release.order if name in release.answers + release.tests]
    places = [copies[name][0] for name in graded if copies[name]]
    reworded = [
        name.removesuffix("-text")
        for name, at in copies.items()
        if name.endswith("-text")
        and any(cells[i].text.strip() not in release.blank[name] for i in at)
    ]
    listed = [
        (
            [name for name in graded if len(copies[name]) > 1],
            Note("duplicated, so the last answered copy counts", "单元格重复，以最后一份作答为准"),
        ),
        (
            [name for name in release.answers if not copies[name]],
            Note("answer cells are missing", "缺少答案单元格"),
        ),
        (
            [name for name in release.tests if not copies[name]],
            Note("deleted tests were restored", "已恢复被删除的检查"),
        ),
        (
            reworded,
            Note("these questions differ from the released ones", "这些题目与发布的版本不同"),
        ),
    ]
    notes = [
        Note(f"{n.en}: {', '.join(ids)}", f"{n.zh}：{'、'.join(ids)}") for ids, n in listed if ids
    ]
    if places != sorted(places):
        notes.append(Note("moved cells were put back in order", "移动过的单元格已放回原位"))
    if not handin.has_metadata:
        notes.append(Note("cell metadata was restored", "已恢复单元格元数据"))
    return notes
