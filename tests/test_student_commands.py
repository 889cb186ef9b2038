import shutil

from school import FULL, LESSON, solved, write

from wordle_lib.cli import main
from wordle_lib.content import CONTENT
from wordle_lib.teaching.workspace import copy_lessons


def test_an_upgrade_keeps_the_students_work_and_says_what_changed(tmp_path):
    old, work = tmp_path / "package", tmp_path / "work"
    shutil.copytree(CONTENT / "course", old / "course")
    assert copy_lessons(work, "en", old) == []
    write(work / "en", {"01_game.ipynb": b"mine", "03_data.ipynb": b"also mine"})
    write(old / "course/en", {"01_game.ipynb": b"new 1", f"{LESSON}.ipynb": b"new 2"})

    changed, updated = copy_lessons(work, "en", old)
    assert "01_game.ipynb has changed" in changed and f"{LESSON}.ipynb has been updated" in updated
    assert sorted(path.read_bytes() for path in work.glob("en/0[123]*")) == [
        b"also mine",
        b"mine",
        b"new 1",
        b"new 2",
    ]
    assert copy_lessons(work, "en", old) == []


def test_start_leaves_a_file_that_it_did_not_make(tmp_path):
    write(tmp_path, {"zh/01_game.ipynb": b"mine"})
    assert main(["start", "--lang", "zh", "--dir", str(tmp_path), "--copy-only"]) == 0
    assert (tmp_path / "zh/01_game.ipynb").read_bytes() == b"mine"
    assert (tmp_path / "answer/zh/03_answer.txt").exists()


def test_check_gives_marks_and_progress_in_the_notebooks_language(tmp_path, monkeypatch, capsys):
    main(["start", "--lang", "zh", "--dir", str(tmp_path), "--copy-only"])
    monkeypatch.delenv("WORDLE_LANG")
    work = solved("zh", q1="", speed_bonus="def speed_bonus(ep): return 1")
    write(tmp_path / "zh", {f"{LESSON}.ipynb": work, "03_data.ipynb": b"{"})
    assert main(["check", str(tmp_path)]) == 0
    out = capsys.readouterr().out
    for text in [
        f"{FULL - 3} / {FULL}（已作答 10 / 11）",
        "speed_bonus 0 / 2",
        "还没开始",
        "无法判分",
    ]:
        assert text in out
    assert main(["check", str(tmp_path / "answer")]) == 2
