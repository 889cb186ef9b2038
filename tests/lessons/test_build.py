import shutil

import pytest

from wordle_lib.cli import main
from wordle_lib.content import CONTENT
from wordle_lib.lessons.localise import localise


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A repository that holds the start page alone."""
    for file in [*CONTENT.glob("course/*/00_*"), *CONTENT.glob("solutions/*/00_*")]:
        (tmp_path / file.relative_to(CONTENT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, tmp_path / file.relative_to(CONTENT))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "solutions/src/00_start.md"


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_a_stale_file_fails_the_check_until_it_is_built(source, capsys):
    assert main(["build", "--check"]) == 0
    edit(source, "\nplay_board()", "\nprint(tr('one', '一'))")
    assert main(["build", "--check"]) == 1
    assert "stale: " in capsys.readouterr().out
    assert main(["build"]) == main(["build", "--check"]) == 0
    assert '"一\\n"' in (source.parents[1] / "zh/00_start.ipynb").read_text("utf-8")


def test_a_cell_without_its_other_language_fails(source, capsys):
    edit(source, '["zh"]', '["en"]')
    assert main(["build", "--check"]) == 2
    assert "lacks its other language" in capsys.readouterr().err


def test_code_is_written_once_and_shown_in_one_language():
    code = '# en: Hi\n# zh: 你好\nx = {tr("a", "甲"): tr(f"{n} b", f"{n} 乙"), 1: str(2)}'
    assert localise(code, "zh") == '# 你好\nx = {"甲": f"{n} 乙", 1: str(2)}'
    for half in ["# en: Hi\nx = 1", "tr('a')"]:
        with pytest.raises(ValueError, match="language|wordings"):
            localise(half, "en")
