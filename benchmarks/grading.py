"""`class grade` beside stock nbgrader on 40 scripted hand-ins of lesson 02, then alone on 300."""

import os
import random
import shutil
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from measure import process
from nbgrader.api import Gradebook

from wordle_lib.content import CONTENT

LESSON = "02_four_part_reward"
os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")  # nbgrader runs `alembic`
FILE = f"{LESSON}/{LESSON}.ipynb"


def make_class(folder: Path, size: int, mistakes: bool = False) -> None:
    """Each student has about three quarters of the answers. The rest are blank, or mistakes."""
    process("-m", "wordle_lib.cli", "class", "init", folder)
    process("-m", "wordle_lib.cli", "class", "release", folder, LESSON)
    key, rng = nbformat.read(CONTENT / "solutions/en" / f"{LESSON}.ipynb", 4), random.Random(0)
    answers = {c.id: c.source for c in key.cells if c.metadata.get("nbgrader", {}).get("solution")}
    for student in range(size):
        nb = nbformat.read(folder / "release" / FILE, 4)
        for cell in nb.cells:
            if cell.id in answers and rng.random() < 0.75:
                cell.source = answers[cell.id]
            elif cell.id in answers and mistakes:
                cell.source = cell.source.replace("raise NotImplementedError", "return 0")
        (folder / f"submitted/s{student}" / LESSON).mkdir(parents=True)
        nbformat.write(nb, folder / f"submitted/s{student}" / FILE)


def marks(folder: Path) -> dict[str, float]:
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as gradebook:
        return {entry.student_id: entry.score for entry in gradebook.assignment_submissions(LESSON)}


with TemporaryDirectory() as scratch:
    for size, mistakes in [(40, False), (40, True), (300, False)]:
        name = f"{size} with mistakes" if mistakes else str(size)
        ours, stock = Path(scratch, name), Path(scratch, f"stock {name}")
        make_class(ours, size, mistakes)
        seconds, memory = process("-m", "wordle_lib.cli", "class", "grade", ours)
        print(f"{name}: {seconds:.0f} s, {60 * size / seconds:.0f} a minute, {memory:.0f} MB")
        if size == 40:
            shutil.copytree(ours / "submitted", stock / "submitted")
            shutil.copytree(ours / "source", stock / "source")
            process("-m", "nbgrader", "generate_assignment", LESSON, cwd=stock)
            steps = ("autograde", "generate_feedback")
            theirs = sum(process("-m", "nbgrader", step, LESSON, cwd=stock)[0] for step in steps)
            assert marks(ours) == marks(stock) and len(marks(ours)) == size
            print(f"stock nbgrader: {theirs:.0f} s with equal marks, {theirs / seconds:.1f}x")
