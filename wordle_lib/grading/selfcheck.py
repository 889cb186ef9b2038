"""`wordle-course check`: a self-learner's marks and progress."""

import os
from collections import defaultdict
from pathlib import Path

from wordle_lib.content import lesson_names, source_path
from wordle_lib.errors import InputError
from wordle_lib.grading.choose import choose, notebooks_in
from wordle_lib.grading.execute import execute
from wordle_lib.grading.handin import MAX_BYTES, CannotGrade, identify
from wordle_lib.grading.kernel import Limits
from wordle_lib.grading.marks import items
from wordle_lib.grading.restore import Release
from wordle_lib.language import LANGUAGES, set_language, tr
from wordle_lib.lessons.render import Lesson


def check_work(path: Path) -> None:
    """The student's own code runs with their own rights, as it does in their notebook."""
    if "WORDLE_GRADING" in os.environ:  # called from a cell that is itself being checked
        return
    work, languages = defaultdict(list), set()
    for file in notebooks_in(path) if path.is_dir() else [path]:
        with file.open("rb") as stream:
            lesson, language = identify(stream.read(MAX_BYTES))
        for name in lesson_names():
            if name == lesson or (lesson is None and file.name.startswith(name)):
                work[name].append(file)
                languages.add(language)
    if "WORDLE_LANG" not in os.environ and languages - {None} == {"zh"}:
        set_language("zh")
    if not work:
        raise InputError(
            tr(f"{path} holds no lesson of this course.", f"{path} 里没有本课程的笔记本。")
        )
    totals = [_check_lesson(name, work[name]) for name in sorted(work)]
    score, points = map(sum, zip(*totals, strict=True))
    print(tr(f"\nTotal: {score:g} / {points:g}", f"\n总分：{score:g} / {points:g}"))


def _check_lesson(name: str, files: list[Path]) -> tuple[float, float]:
    lesson = Lesson(source_path(name))
    release = Release({language: lesson.solved(language) for language in LANGUAGES})
    points = sum(item.points for item in items(release.solved["en"]))
    title = tr(*map(lesson.title, LANGUAGES))
    try:
        restored = choose(files, release)
        if not restored.answered:
            print(tr(f"{title}: 0 / {points:g}, not started", f"{title}：0 / {points:g}，还没开始"))
            return 0, points
        nb = restored.notebook(release)
        notes = restored.notes + execute(nb, Limits(sandbox=False))
    except CannotGrade as problem:
        print(
            tr(f"{title}: not marked, {problem.note.en}", f"{title}：无法判分，{problem.note.zh}")
        )
        return 0, points
    marked, done = items(nb), f"{restored.answered} / {len(release.answers)}"
    score = sum(item.score for item in marked)
    print(
        tr(
            f"{title}: {score:g} / {points:g} (answered {done})",
            f"{title}：{score:g} / {points:g}（已作答 {done}）",
        )
    )
    for item in marked:
        if item.score < item.points and item.answer.strip() not in release.blank[item.name]:
            reason = "\n".join(item.reasons).replace("\n", "\n      ")
            print(f"    {item.name} {item.score:g} / {item.points:g}  {reason}")
    for note in notes:
        print(f"    ({tr(*note)})")
    return score, points
