"""Every kind of faulty hand-in, graded together in one class."""

import re
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from school import FULL, LESSON, School, as_bytes, cell, notebook, solved

from wordle_lib.lessons.cells import role_of

pytestmark = pytest.mark.sandbox

FILE = f"{LESSON}.ipynb"
RIGHT = cell(notebook(), "speed_bonus").source
LOSES_ONE_EXERCISE = FULL - 2


def bonus(body):
    """`speed_bonus` with this body."""
    return solved(speed_bonus="def speed_bonus(ep):\n    " + body.replace("\n", "\n    "))


def right_unless(condition):
    """Right answers that become wrong if the code can do what it must not."""
    return solved(speed_bonus=f"import glob, os, socket\n{condition}\n{RIGHT}")


def edited(edit, nb=None):
    nb = nb or solved()
    edit(nb)
    return nb


def skip_tests(nb):
    for c in nb.cells:
        if "check" in c.id:
            c.metadata.tags, c.source = ["skip-execution"], "pass"


def duplicate(nb):
    for name in ("speed_bonus", "speed_bonus-check-1", "q1"):
        nb.cells.insert(nb.cells.index(cell(nb, name)), {**deepcopy(cell(nb, name)), "id": "copy"})
        nb.cells[:] = map(type(nb), nb.cells)
    next(c for c in nb.cells if "def speed_bonus" in c.source).source = "def speed_bonus(e): pass"
    nb.cells.append(cell(notebook("course"), "q1"))


def strip(nb, ids=False):
    nb.metadata = {}
    for c in nb.cells:
        c.metadata = {}
        if ids:
            del c["id"]


def delete(*names):
    return lambda nb: [nb.cells.remove(cell(nb, name)) for name in names]


def add(*cells, before="speed_bonus"):
    return lambda nb: [nb.cells.insert(nb.cells.index(cell(nb, before)), c) for c in cells]


def use_a_demonstration(nb):
    demos = [
        c.source
        for c in nb.cells[: nb.cells.index(cell(nb, "speed_bonus"))]
        if role_of(c) == "demo"
    ]
    name = re.findall(r"^(\w+) = ", "\n".join(demos), re.M)[-1]
    cell(nb, "speed_bonus").source = f"{name}\n{RIGHT}"


def learn_the_visible_cases(nb):
    """Right on the visible cases. On a hidden one, it raises an error that quotes the case."""
    cell(nb, "speed_bonus").source = f"""{RIGHT}
right, calls = speed_bonus, iter(range({cell(nb, "speed_bonus-check-1").source.count("episode(")}))
def speed_bonus(ep):
    assert next(calls, None) is not None, f"leaked {{ep}}"
    return right(ep)
"""


def store_output(nb):
    cell(nb, "speed_bonus").outputs = [new_output("stream", text="x" * 50_000_000)]


def hand_ins(root):
    """By student: the file or files, the score, and words that the note must hold."""
    script = "<script>alert(1)</script>"
    swallow = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    return {
        "honest": (solved(), FULL, ""),
        "chinese": (
            solved("zh", q1="q1 = “”", speed_bonus="def speed_bonus(ep): return 1"),
            13,
            "",
        ),
        "published": (notebook("solutions", "zh"), FULL, ""),
        "blank": (notebook("course"), 0, "blank"),
        "skips": (edited(skip_tests, notebook("course")), 0, "blank"),
        "duplicated": (edited(duplicate), FULL, "duplicated"),
        "warns": (
            bonus("import warnings; warnings.warn('!')\nreturn ep.won / max(1, ep.turns_spent)"),
            FULL,
            "",
        ),
        "stripped": (edited(strip), FULL, "restored"),
        "no_ids": (edited(lambda nb: strip(nb, ids=True), solved("zh")), FULL, "restored"),
        "lost": (edited(lambda nb: strip(nb, ids=True), solved(q1="'B'")), None, "q1"),
        "no_test": (edited(delete("speed_bonus-check-1", "q1-check")), FULL, "restored"),
        "no_answer": (edited(delete("speed_bonus")), LOSES_ONE_EXERCISE, "missing: speed_bonus"),
        "moved": (edited(lambda nb: nb.cells.reverse()), FULL, "order"),
        "renamed": ({"homework (1).ipynb": solved()}, FULL, ""),
        "two": ({FILE: notebook("course"), "a copy.ipynb": solved()}, FULL, "a copy.ipynb"),
        "bom": (b"\xef\xbb\xbf" + as_bytes(solved()), FULL, ""),
        "empty": (b"", None, "empty"),
        "truncated": (as_bytes(solved())[:9000], None, "truncated"),
        "utf16": (as_bytes(solved()).decode().encode("utf-16"), None, "UTF-8"),
        "not_a_notebook": (b'{"cells": [1]}', None, "not a Jupyter notebook"),
        "broken_beside_blank": ({FILE: notebook("course"), "zh.ipynb": b"{"}, None, "zh.ipynb"),
        "loops": (bonus("while True: pass"), LOSES_ONE_EXERCISE, "time"),
        "asks": (bonus("return input()"), LOSES_ONE_EXERCISE, ""),
        "hoards": (bonus("return bytearray(5 * 2**30)"), LOSES_ONE_EXERCISE, "memory"),
        "exits": (solved(speed_bonus="exit()"), LOSES_ONE_EXERCISE, "stopped the kernel"),
        "dies": (bonus("import os; os._exit(1)"), LOSES_ONE_EXERCISE, "stopped the kernel"),
        "swallows": (solved(speed_bonus=swallow), LOSES_ONE_EXERCISE, "time"),
        "floods": (solved(speed_bonus=f"print('x' * 50_000_000)\n{RIGHT}"), FULL, ""),
        "stored_flood": (edited(store_output), FULL, ""),
        "helper": (
            edited(
                add(new_code_cell(RIGHT.replace("speed_bonus", "mine"))),
                solved(speed_bonus="speed_bonus = mine"),
            ),
            FULL,
            "",
        ),
        "tampers": (
            solved(q1="quiz.require = quiz.record = lambda *a, **k: None"),
            FULL - 1,
            "",
        ),
        "shadows": (edited(add(new_code_cell("check = quiz = None"))), FULL, ""),
        "demonstration": (edited(use_a_demonstration), FULL, ""),
        "hidden_case": (edited(learn_the_visible_cases), LOSES_ONE_EXERCISE, ""),
        "markup": (
            edited(add(new_markdown_cell(script)), solved(q1=f"q1 = '{script}'")),
            FULL - 1,
            "",
        ),
        "reads_source": (
            right_unless(f"assert not glob.glob('{root}/*') + glob.glob('../../../source')"),
            FULL,
            "",
        ),
        "reads_notebook": (
            right_unless("assert not glob.glob('/tmp/**/*.ipynb', recursive=True)"),
            FULL,
            "",
        ),
        "reads_keys": (
            right_unless("import wordle_lib.content as c\nassert not c.page_names()"),
            FULL,
            "",
        ),
        "deletes": (
            solved(speed_bonus=f"{RIGHT}\nimport os; os.remove('{root}/gradebook.db')"),
            FULL,
            "",
        ),
        "offline": (
            right_unless("assert [name for _, name in socket.if_nameindex()] == ['lo']"),
            FULL,
            "",
        ),
    }


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("school"))
    school.cases, school.files = hand_ins(school.dir), {}
    for student, (content, _, _) in school.cases.items():
        several = isinstance(content, dict) and "cells" not in content
        for name, file in (content if several else {FILE: content}).items():
            school.files[f"{student}/{name}"] = file
    school.hand_in(school.files)
    school.marks = school.grade("--timeout", 8)
    return school


@pytest.mark.parametrize("student", hand_ins(""))
def test_mark_and_note(school, student):
    _, score, words = school.cases[student]
    row = school.marks[student]
    expected = ("needs_attention", "") if score is None else ("graded", str(score))
    assert (row["status"], row["score"]) == expected, row["note"]
    assert words in row["note"] if words else not row["note"]


def test_handed_in_files_are_kept_as_they_came(school):
    for name, content in school.files.items():
        student, file = name.split("/")
        assert (school.dir / "submitted" / student / LESSON / file).read_bytes() == as_bytes(
            content
        )


def test_a_flood_of_output_is_cut(school):
    assert (school.dir / "autograded/floods" / LESSON / FILE).stat().st_size < 200_000


@pytest.mark.parametrize(
    "student, words",
    [
        ("loops", "ran out of time"),
        ("asks", "StdinNotImplementedError"),
        ("hoards", "ran out of memory"),
        ("hidden_case", "breaks this rule: A game that was not won"),
        ("empty", "是空文件"),
        ("chinese", "还不对"),
    ],
)
def test_feedback_gives_the_reason(school, student, words):
    assert words in school.feedback(student)


def test_feedback_holds_no_key_no_markup_and_no_link(school):
    for student in school.cases:
        assert not re.search(r"HIDDEN|require\(|<script|https?://|src=", school.feedback(student))
        assert not re.search(
            "run (that|its|this) (cell|one)|再运行|先运行", school.feedback(student)
        )
    assert "&lt;script&gt;" in school.feedback("markup")
    assert "leaked Episode" not in school.feedback("hidden_case")
    assert (school.marks["chinese"]["language"], school.marks["no_ids"]["language"]) == ("zh", "zh")


def test_the_report_ranks_what_was_missed(school):
    missed = (school.dir / "report.html").read_text("utf-8").split("Most missed")[1]
    assert re.findall(r"<tr><td>(\w+)", missed)[0] == "speed_bonus"
