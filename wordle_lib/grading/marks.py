"""An executed notebook, read as a list of exercises and questions."""

from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader.utils import determine_grade, is_grade, is_solution


@dataclass
class Item:
    name: str
    answer: str
    question: str  # the quiz's wording; empty for an exercise
    score: float = 0
    points: float = 0
    reasons: list[str] = field(default_factory=list)


def items(nb: NotebookNode, scores: dict[str, float] | None = None) -> list[Item]:
    """`scores`, by test, replace the automatic ones: a gradebook may hold manual marks."""
    found: list[Item] = []
    texts = {cell.id: cell.source for cell in nb.cells}
    for cell in nb.cells:
        if is_solution(cell):
            found.append(Item(cell.id, cell.source, texts.get(f"{cell.id}-text", "")))
        elif not is_grade(cell):
            continue
        item = found[-1]
        if is_grade(cell):
            automatic, points = determine_grade(cell)
            item.score += (scores or {}).get(cell.id, automatic)
            item.points += points
        if (reason := cell.metadata.get("reason")) and reason not in item.reasons:
            item.reasons.append(reason)
    return found
