"""Reading a class list, as people and learning platforms save it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from wordle_lib.classroom.names import EAST_ASIAN, joined
from wordle_lib.classroom.sheets import MAX_ROWS, Rows, read_sheets, roster_error
from wordle_lib.language import tr

# Each kind of column, and its headers in the form that `plain` gives. Earlier ones are preferred.
KEYS = {
    "student_id": "studentid 学号 学号工号 学工号 学生学号 studentnumber studentno",
    "moodle_id": "idnumber",
    "brightspace_id": "orgdefinedid",
    "id": "id",
    "sis_id": "sisuserid",
    "sis_login": "sisloginid",
    "username": "username 用户名",
    "email": "emailaddress email 电子邮件地址 邮箱 电子邮箱",
}
NAMES = {
    "name": "name 姓名 学生姓名 fullname studentname student",
    "given": "firstname givenname forename 名 名字",
    "family": "lastname surname familyname 姓 姓氏",
}
OTHERS = {"section": "section"}
# An id becomes a folder's name, and nbgrader's exchange gives `+` a meaning.
STUDENT_ID = re.compile(r"\w[\w.@-]{0,63}")
NOT_A_STUDENT = re.compile(
    r"(合计|总计|小计|共计|总人数|人数|备注|注|说明|制表人?|打印|任课教师|教师签名|共\d+).*"
    r"|(grand)?totals?(students)?\d*|manualposting|muted"
)
A_SUM = re.compile(r"((grand)?total|sum|count|average|合计|总计)\d*")  # a whole row


@dataclass
class Student:
    id: str
    name: str = ""
    given: str = ""
    family: str = ""
    keys: dict[str, str] = field(default_factory=dict)  # by kind; `canvas_id` is Canvas's `ID`
    section: str = ""


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    items: dict[str, str] = field(default_factory=dict)  # other columns, with Canvas's points
    remarks: list[str] = field(default_factory=list)  # what was read, and what was passed over


def read_roster(
    path: Path, encoding: str = "utf-8-sig", id_column: str = "", name_columns: Sequence[str] = ()
) -> Roster:
    """Every student on every sheet. What cannot be read as a student is named, or is an error."""
    roster, headers = (
        Roster(),
        {kind: text.split() for kind, text in (KEYS | NAMES | OTHERS).items()},
    )
    id_kinds = list(KEYS)
    if id_column:
        headers["chosen"], id_kinds = [plain(id_column)], ["chosen"]
    if name_columns:
        headers |= {kind: [] for kind in NAMES}
        kinds = ["name"] if len(name_columns) == 1 else ["given", "family"]
        headers |= {kind: [plain(name)] for kind, name in zip(kinds, name_columns, strict=False)}
    sheets = read_sheets(path, encoding)
    tables = [_Table(path, name, ways, headers, id_kinds) for name, ways in sheets.items()]
    if not any(table.header for table in tables):
        wanted = id_column or "id, student_id, 学号"
        raise roster_error(
            path,
            f"has no column named {wanted}: name the column of ids with --id-column",
            f"没有名为 {wanted} 的列，请用 --id-column 指明哪一列是学号",
        )
    for table in tables:
        table.read_into(roster, name_columns)
    counts = Counter(student.id.casefold() for student in roster.students)
    doubles = [student.id for student in roster.students if counts[student.id.casefold()] > 1]
    if doubled := ", ".join(dict.fromkeys(doubles)):
        raise roster_error(path, f"has duplicate ids: {doubled}", f"有重复的学号：{doubled}")
    wordy = [student.id for student in roster.students if EAST_ASIAN.search(student.id)]
    if 0 < 2 * len(wordy) <= len(roster.students):  # unlike the other ids: a footer, most likely
        raise roster_error(
            path,
            f"has {wordy[0]!r} where an id should be: delete that row if it is no student",
            f"的学号列里有 {wordy[0]!r}；如果这一行不是学生，请把它删掉",
        )
    if not roster.students:
        raise roster_error(path, "lists no student", "里没有学生")
    return roster


def plain(header: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKC", header)).lower()


class _Table:
    def __init__(
        self,
        path: Path,
        sheet: str,
        ways: list[Rows],
        headers: dict[str, list[str]],
        ids: list[str],
    ) -> None:
        self.path, self.headers, self.id_kinds = path, headers, ids
        self.sheet = f" ({sheet})" if sheet else ""
        # The header is the early row with most known columns, by the separator that splits it most.
        candidates = [
            (len(columns) > 1, -number, len(columns), len(row), way)
            for way, rows in enumerate(ways)
            for number, row in enumerate(rows[:100])
            if (columns := self._columns(row)).keys() & set(ids)
        ]
        _, first, _, _, way = max(candidates, default=(0, 1, 0, 0, 0))
        self.rows, self.start = ways[way], 1 - first
        self.header = self.rows[self.start - 1] if candidates else []
        if sum(map(any, self.rows)) > MAX_ROWS:
            raise roster_error(path, f"has more than {MAX_ROWS:,} rows", f"超过了 {MAX_ROWS} 行")

    def read_into(self, roster: Roster, name_columns: Sequence[str]) -> None:
        if not self.header:
            if filled := sum(map(any, self.rows)):
                roster.remarks.append(
                    tr(
                        f"Not read: {filled} rows{self.sheet} that have no column of ids.",
                        f"没有读取{self.sheet}的 {filled} 行：找不到学号列。",
                    )
                )
            return
        blocks = self._blocks(self.header)
        if missing := [n for n in name_columns if plain(n) not in map(plain, self.header)]:
            raise roster_error(
                self.path, f"has no column {missing[0]}", f"没有 {missing[0]} 这一列"
            )
        known = {at for block in blocks for at in block.values()}
        items = {at: text.strip() for at, text in enumerate(self.header) if at not in known}
        roster.items |= {text: "" for text in items.values() if text}
        roster.remarks.append(self._columns_read(blocks[0]))
        width = len(self.header)
        for line, row in enumerate(self.rows[self.start :], start=self.start + 1):
            again = self._columns(row)
            if again.keys() & set(self.id_kinds) and len(again) >= min(2, len(blocks[0])):
                blocks, width = self._blocks(row), len(row)  # another table, or a printed page
            elif "pointspossible" in map(plain, row):
                roster.items |= {items[at]: text for at, text in enumerate(row) if items.get(at)}
            elif any(cell.strip() for cell in row):
                roster.students += self._students(row, line, blocks, width, roster.remarks)

    def _students(
        self,
        row: list[str],
        line: int,
        blocks: list[dict[str, int]],
        width: int,
        remarks: list[str],
    ) -> Iterator[Student]:
        where = f"{line}{self.sheet}"
        if any("\n" in cell.strip() for cell in row) and not self.sheet:
            swallowed = [cell for cell in row if "\n" in cell.strip()]
            if any(re.search(r"\n.*[,;\t|，]", cell) for cell in swallowed) or width == 1:
                raise self._error(where, "has a quote that is not closed", "有引号没有配对")
        for block in blocks:
            cells = {
                kind: " ".join("".join(row[at : at + 1]).split()) for kind, at in block.items()
            }
            student = self._student(cells)
            if not any(cells.values()) and len(blocks) > 1:
                continue
            first = plain(next(cell for cell in row if cell.strip()))
            is_test = student.name == "Student, Test" and not cells.get("sis_id")
            is_label = NOT_A_STUDENT.fullmatch(plain(student.id) or first)
            is_label = is_label or A_SUM.fullmatch(plain("".join(row)))
            if is_test or is_label or not any(cells.values()):
                text = " ".join(" ".join(row).split())[:60]
                remarks.append(
                    tr(f"Not a student: row {where}, {text}", f"第 {where} 行不是学生：{text}")
                )
                continue
            if not STUDENT_ID.fullmatch(student.id) or re.fullmatch(r"\d\.\d+[eE]\d+", student.id):
                raise self._error(
                    where,
                    f"has the id {student.id[:70]!r}, but an id is letters, digits and . _ @ -",
                    f"的学号是 {student.id[:70]!r}，学号只能含字母、数字和 . _ @ -，不能为空",
                )
            if any(cell.strip() for cell in row[width:]):
                raise self._error(where, "has more cells than there are columns", "的列数多于表头")
            yield student

    def _student(self, cells: dict[str, str]) -> Student:
        # Brightspace puts a # before its keys.
        kinds = [*KEYS, "chosen"]
        keys = {k: normalize("NFKC", cells[k]).lstrip("#") for k in kinds if cells.get(k)}
        id_ = next((keys[kind] for kind in self._preferred(cells) if kind in keys), "")
        if "id" in keys and cells.keys() & {"sis_id", "sis_login", "section"}:
            keys["canvas_id"] = keys.pop("id")
        keys.pop("chosen", None)
        given, family = cells.get("given", ""), cells.get("family", "")
        name = cells.get("name") or joined(given, family)
        return Student(id_, name, given, family, keys, cells.get("section", ""))

    def _preferred(self, columns: Mapping[str, object]) -> list[str]:
        """The columns that may give the id. Only a platform's own list may lack the first."""
        kinds = [kind for kind in self.id_kinds if kind in columns]
        if kinds[0] in ("moodle_id", "brightspace_id"):
            return kinds
        is_blackboard = {"username", "given", "family"} <= columns.keys() and "id" not in kinds
        return ["username"] if is_blackboard and "username" in kinds else kinds[:1]

    def _columns(self, row: list[str]) -> dict[str, int]:
        cells = [plain(cell) for cell in row]
        found = {
            kind: [cells.index(h) for h in texts if h in cells]
            for kind, texts in self.headers.items()
        }
        return {kind: places[0] for kind, places in found.items() if places}

    def _blocks(self, header: list[str]) -> list[dict[str, int]]:
        """A printed list may put several runs of the same columns side by side."""
        blocks, rest = [self._columns(header)], list(header)
        while True:
            for at in blocks[-1].values():
                rest[at] = ""
            block = {
                kind: at
                for kind, first in blocks[0].items()
                for at in range(len(rest) - 1, -1, -1)
                if plain(rest[at]) == plain(header[first])
            }
            if self._preferred(blocks[0])[0] not in block:
                return blocks
            blocks.append(block)

    def _columns_read(self, block: dict[str, int]) -> str:
        ids = " / ".join(self.header[block[kind]].strip() for kind in self._preferred(block))
        kinds = ["name"] if "name" in block else [k for k in ("given", "family") if k in block]
        if names := " + ".join(self.header[block[kind]].strip() for kind in kinds):
            return tr(
                f"Ids{self.sheet} are from the column “{ids}”, and names from “{names}”.",
                f"学号{self.sheet}取自“{ids}”列，姓名取自“{names}”列。",
            )
        return tr(
            f"Ids{self.sheet} are from the column “{ids}”. No column of names was found: "
            "if there is one, give it with --name-column.",
            f"学号{self.sheet}取自“{ids}”列。没有找到姓名列；如果有，请用 --name-column 指明。",
        )

    def _error(self, where: str, en: str, zh: str) -> Exception:
        return roster_error(self.path, f"{en}, in row {where}", f"第 {where} 行{zh}")
