"""Rosters, file names and archives."""

import stat
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
import pytest
from school import LESSON, School, as_bytes, notebook, solved, write

from wordle_lib.classroom import uploads
from wordle_lib.classroom.owners import Owners
from wordle_lib.classroom.roster import read_roster

STUDENTS = {"007": "张三", "a8": "Li, Jr."}


@pytest.mark.parametrize(
    "text",
    [
        'id,name\n007,张三\na8,"Li, Jr."\n',
        "\ufeffName;Student ID\r\n张三;007\r\n;\r\n\r\nLi, Jr.;a8\r\n",
        '2027 春季，名单\n\n序号,学号,姓名,\n1, 007 ,张三,\n2,a8,"Li, Jr.",\n,,,\n',
        "ID\tNAME\n007\t张三\na8\tLi, Jr.",
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    (tmp_path / "r.csv").write_bytes(text.encode())
    assert read_roster(tmp_path / "r.csv") == STUDENTS


def test_an_excel_roster_keeps_the_zeros_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Spring"], [], ["学号", "姓名"], [7, "张三"], ["a8", "Li, Jr."]]:
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "r.xlsx")
    assert read_roster(tmp_path / "r.xlsx") == STUDENTS


@pytest.mark.parametrize(
    "content, message",
    [
        (b"id\n7\n8\n7\nab\nAB", "duplicate ids: 7, ab, AB"),
        (b"id,name\n../x,Jo", "row 2"),
        (b"id,name\n1,Jo\n,Al", "row 3"),
        (b"id,name\n1,Li, Jr.", "more cells in row 2"),
        (b"name\nJo", "no column"),
        ("学号\n007".encode("gbk"), "--encoding"),
    ],
)
def test_a_bad_roster_is_explained(tmp_path, content, message):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "r.csv")


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "r.csv").write_bytes("学号,姓名\n007,张三".encode("gbk"))
    assert read_roster(tmp_path / "r.csv", "gb18030") == {"007": "张三"}


@pytest.mark.parametrize(
    "path, student",
    [
        ("outer/007/anything.ipynb", "007"),
        ("007/02_four_part_reward/02_four_part_reward.ipynb", "007"),
        ("007/02_notes.ipynb", "007"),
        ("007_张三.ipynb", "007"),
        ("007张三/a.ipynb", "007"),
        ("JO_ANN.ipynb", "jo_ann"),
        ("doejane_LATE_4411_9_02_four_part_reward.ipynb", "4411"),
        ("doejane_555_9_work.ipynb", "4411"),
        ("Jane Doe_4411_assignsubmission_file_/a.ipynb", "4411"),
        ("张三_88_assignsubmission_file/a.ipynb", "007"),
        ("张三_4411_assignsubmission_file/a.ipynb", None),  # one's name, the other's number
        ("007/4411/a.ipynb", None),
        ("007/Jane Doe_4411_assignsubmission_file/a.ipynb", None),
        ("007/doejane_4411_9_a.ipynb", "007"),
        ("doejane_4411_9_张三_007_assignsubmission_file.ipynb", "4411"),
        ("02_four_part_reward.ipynb", None),
        ("0071_x.ipynb", None),
    ],
)
def test_whose_file_it_is(path, student):
    roster = {"007": "张三", "4411": "Jane Doe", "02": "", "jo": "", "jo_ann": ""}
    assert Owners(roster, [LESSON]).find(PurePosixPath(path))[0] == student


def test_unsafe_entries_are_refused_and_the_rest_collected(tmp_path, monkeypatch, capsys):
    school = School(tmp_path, "id\n1\n2\n3\n4\n5\n")
    monkeypatch.setattr(uploads, "MAX_BYTES", 1_000_000)
    link = ZipInfo("2/a.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with ZipFile(tmp_path / "work.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("1/a.ipynb", as_bytes(solved()))
        archive.writestr(link, "../source")
        archive.writestr("3/a.ipynb", b" " * 2_000_000)
        archive.writestr("4/a.pdf", b"")
        archive.writestr("5/a.ipynb", as_bytes(notebook(lesson="01_game")))
        for name in ("1/../../../out.ipynb", f"{tmp_path}/out.ipynb", "..\\out.ipynb"):
            archive.writestr(name, b"")
    school.run("collect", tmp_path / "work.zip")
    assert capsys.readouterr().out.count("leaves the folder") == 3
    assert not list(tmp_path.parent.glob("**/out.ipynb"))
    assert [path.name for path in (school.dir / "submitted").iterdir()] == ["1"]
    rows = school.rows()
    for student, why in zip("2345", ["link", "larger", "not a notebook", "released"], strict=True):
        assert rows[student]["status"] == "needs_attention" and why in rows[student]["note"]

    monkeypatch.setattr(uploads, "MAX_TOTAL_BYTES", 1000)
    school.run("collect", tmp_path / "work.zip", status=2)
    school.run("collect", tmp_path / "roster.csv", status=2)


@pytest.mark.sandbox
def test_one_student_cannot_submit_for_another(tmp_path, capsys):
    school = School(tmp_path, f"id\nvictim\n{tmp_path.owner()}\n")
    folder = f"exchange/class/inbound/victim+{LESSON}+2026-01-01 00:00:00.0 UTC"
    write(school.dir / folder, {"a.ipynb": notebook("course")})
    school.run("collect")
    assert "refused: written by" in capsys.readouterr().out
    assert school.rows()["victim"]["status"] == "missing"


@pytest.mark.sandbox
def test_links_in_a_folder_or_the_exchange_are_not_followed(tmp_path, capsys):
    school = School(tmp_path, "id\n1\n")
    inbound = school.dir / "exchange/class/inbound"
    for folder in (tmp_path / "work/1", inbound / f"1+{LESSON}+2026-01-01 00:00:00.0 UTC+x"):
        folder.mkdir(parents=True)
        (folder / "a.ipynb").symlink_to(school.dir / "source" / LESSON / f"{LESSON}.ipynb")
    (inbound / "junk").mkdir()
    school.run("collect", tmp_path / "work")
    school.run("collect")
    assert capsys.readouterr().out.count("it is a link") == 2
    assert not (school.dir / "submitted").exists()
