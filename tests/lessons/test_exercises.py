"""Wrong answers lose marks, and other right answers keep them."""

import re
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from wordle_lib.content import lesson_names, source_path
from wordle_lib.lessons.needed import demonstrations, needed_cells
from wordle_lib.lessons.render import Lesson, tags

WRONG = Path(__file__).parents[1] / "wrong_solutions"


@pytest.mark.parametrize("lesson", lesson_names())
def test_other_solutions_get_the_marks_they_deserve(lesson, tmp_path):
    nb = Lesson(source_path(lesson)).solved("en")
    text = (WRONG / f"{lesson}.py").read_text("utf-8")
    others = re.findall(r"^# %% (\w+)( right)?\n(.*?)(?=^# %%|\Z)", text, re.M | re.S)
    exercises = {cell.id: cell.source for cell in nb.cells if "exercise" in tags(cell)}
    assert {name for name, _, _ in others} == set(exercises)
    # In one kernel, each attempt replaces its function and the checks run again.
    attempts, replayed = [], []
    for name, solution in exercises.items():
        own = [(bool(right), code) for n, right, code in others if n == name]
        assert sum(not right for right, _ in own) >= 2
        own += [(False, f"def {name}(*args, **kwargs): return {c}") for c in ("0", "1.0", "True")]
        for right, code in own:
            checks = [c.source for c in nb.cells if c.id.startswith(f"{name}-check")]
            cells = [new_code_cell(code), new_code_cell("\n".join(checks))]
            attempts.append((right, *cells))
            replayed += cells
        replayed.append(new_code_cell(solution))
    cells = [cell for cell in nb.cells if "check" not in tags(cell)]
    nb.cells = needed_cells(cells + replayed, demonstrations(nb))
    NotebookClient(nb, allow_errors=True).execute(cwd=str(tmp_path))

    for right, attempt, checks in attempts:
        assert not attempt.outputs, attempt.source
        errors = [output.ename for output in checks.outputs if output.output_type == "error"]
        assert errors == ([] if right else ["CheckFailed"]), attempt.source
