"""Reading a class list, as people save it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from unicodedata import normalize
from zipfile import BadZipFile

import openpyxl

from wordle_lib.errors import InputError
from wordle_lib.language import tr

ID_HEADERS = ("studentid", "学号", "id")  # the first that is present counts
NAME_HEADERS = ("name", "姓名", "fullname", "studentname", "student")
# An id becomes a folder's name, and nbgrader's exchange gives `+` a meaning.
STUDENT_ID = re.compile(r"\w[\w.@-]{0,63}")
MAX_BYTES, MAX_ROWS = 5_000_000, 20_000


def read_roster(path: Path, encoding: str = "utf-8-sig") -> dict[str, str]:
    """Each student's name by id, from a CSV or .xlsx file."""
    if path.stat().st_size > MAX_BYTES:
        raise _error(path, "is larger than 5 MB", "超过了 5 MB")
    readings = [_sheet(path)] if path.suffix.lower() == ".xlsx" else _csv_readings(path, encoding)
    # The header is the first row with an id column, under the separator that splits it most.
    headers = [
        (-number, len(row), number, rows)
        for rows in readings
        for number, row in enumerate(rows)
        if _column(row, ID_HEADERS) is not None
    ]
    if not headers:
        raise _error(path, "has no column named id, student_id or 学号", "没有“学号”或 id 这一列")
    _, _, number, rows = max(headers, key=lambda header: header[:2])
    if len(rows) > MAX_ROWS:
        raise _error(path, f"has more than {MAX_ROWS:,} rows", f"超过了 {MAX_ROWS} 行")
    header = rows[number]
    id_at, name_at = _column(header, ID_HEADERS), _column(header, NAME_HEADERS)
    students = []
    for line, row in enumerate(rows[number + 1 :], start=number + 2):
        cells: dict[int | None, str] = dict(enumerate(cell.strip() for cell in row))
        if not any(cells.values()) or row == header:
            continue
        student = normalize("NFKC", cells.get(id_at, ""))
        if not STUDENT_ID.fullmatch(student):
            raise _error(
                path,
                f"has the id {student[:70]!r} in row {line}, but ids hold letters, digits, . _ @ -",
                f"第 {line} 行的学号是 {student[:70]!r}，学号只能含字母、数字和 . _ @ -",
            )
        if any(cell.strip() for cell in row[len(header) :]):
            raise _error(
                path, f"has more cells in row {line} than columns", f"第 {line} 行的列数多于表头"
            )
        students.append((student, cells.get(name_at, "")))
    counts = Counter(student.casefold() for student, _ in students)
    if doubled := ", ".join(dict.fromkeys(s for s, _ in students if counts[s.casefold()] > 1)):
        raise _error(path, f"has duplicate ids: {doubled}", f"有重复的学号：{doubled}")
    if not students:
        raise _error(path, "lists no student", "里没有学生")
    return dict(students)


def _column(row: list[str], names: tuple[str, ...]) -> int | None:
    plain = [re.sub(r"[\s_\-\ufeff]", "", normalize("NFKC", cell)).lower() for cell in row]
    return next((plain.index(name) for name in names if name in plain), None)


def _csv_readings(path: Path, encoding: str) -> list[list[list[str]]]:
    try:
        text = path.read_text(encoding=encoding)
        return [
            list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
            for separator in ",;\t|，"
        ]
    except (UnicodeError, LookupError, csv.Error):
        raise _error(
            path,
            f"is not CSV in {encoding}: name its encoding with --encoding, such as gb18030",
            f"不是 {encoding} 编码的 CSV，请用 --encoding 指定编码，例如 gb18030",
        ) from None


def _sheet(path: Path) -> list[list[str]]:
    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except (BadZipFile, KeyError):
        raise _error(path, "is not an Excel workbook", "不是 Excel 工作簿") from None
    rows = zip(range(MAX_ROWS + 1), book.worksheets[0].iter_rows(), strict=False)
    return [[_shown(cell.value, cell.number_format) for cell in row] for _, row in rows]


def _shown(value: object, number_format: str | None) -> str:
    """A cell as Excel shows it: 7 in the format 000 is 007."""
    if isinstance(value, int | float) and value == int(value):
        zeros = number_format if number_format and set(number_format) == {"0"} else ""
        return str(int(value)).zfill(len(zeros))
    return "" if value is None else str(value)


def _error(path: Path, en: str, zh: str) -> InputError:
    return InputError(tr(f"The roster {path} {en}.", f"名单 {path} {zh}。"))
