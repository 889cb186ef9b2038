"""The marks as a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from wordle_lib.classroom.results import Result
from wordle_lib.errors import InputError
from wordle_lib.files import as_spreadsheet_text, replacing
from wordle_lib.language import tr

COLUMNS = ["student_id", "name", "lesson", "language", "score", "max_score", "status", "note"]

Row = list[str | float | None]


def export(results: Iterable[Result], out: Path) -> int:
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx}
    if out.suffix.lower() not in writers:
        raise InputError(
            tr("--out must end in .csv or .xlsx.", "--out 必须以 .csv 或 .xlsx 结尾。")
        )
    rows: list[Row] = [
        [r.student, r.name, r.lesson, r.language, r.score, r.max_score, r.status]
        + [tr("; ", "；").join(tr(*note) for note in r.notes)]
        for r in results
    ]
    with replacing(out) as draft:
        writers[out.suffix.lower()]([[*COLUMNS], *rows], draft)
    return len(rows)


def _write_csv(rows: list[Row], path: Path) -> None:
    # The BOM is what tells Excel that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(
            [
                as_spreadsheet_text(v) if isinstance(v, str) else "" if v is None else f"{v:g}"
                for v in row
            ]
            for row in rows
        )


def _write_xlsx(rows: list[Row], path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for y, row in enumerate(rows, start=1):
        for x, value in enumerate(row, start=1):
            if isinstance(value, str):
                sheet.cell(y, x, ILLEGAL_CHARACTERS_RE.sub("", value)).data_type = "s"  # no formula
            else:
                sheet.cell(y, x, value)
    sheet.freeze_panes = "A2"
    book.save(path)
