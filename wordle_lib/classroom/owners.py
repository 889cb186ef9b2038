"""Whose file is this? When the path could mean two students, it means neither."""

import re
from collections import defaultdict
from collections.abc import Set
from pathlib import PurePosixPath
from unicodedata import normalize

from wordle_lib.classroom.roster import STUDENT_ID

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>[^_]+)_assignsubmission_file")
CANVAS = re.compile(r"(?P<name>[^_\d]+)(?P<late>_LATE)?_(?P<id>\d+)_\d+_.", re.IGNORECASE)
ID_THEN_NAME = re.compile(r"(?P<id>[A-Za-z]*\d{3,}[A-Za-z\d]*)(?:[_ -](?P<name>.+))?")


class Owners:
    def __init__(self, roster: dict[str, str] | None, lessons: list[str]) -> None:
        """With no `roster`, any id that a path gives is a student."""
        self.open, self.lessons = roster is None, tuple(lessons)
        self.by_id = {student.casefold(): student for student in roster or {}}
        self.by_name = defaultdict(set)
        for student, name in (roster or {}).items():
            *given, family = name.split() or [""]
            for spelling in (name, family + "".join(given)):  # Canvas puts the family name first
                self.by_name[_letters(spelling)].add(student)
        self.by_name.pop("", None)

    def find(self, path: PurePosixPath) -> tuple[str | None, str]:
        """The student's id, and their name if the path has one."""
        *folders, stem = (normalize("NFKC", part) for part in (*path.parent.parts, path.stem))
        folders = [folder for folder in folders if folder not in self.lessons]
        # The student names the file, but not its folder: so folders decide, and all must agree.
        sites = [site for folder in folders if (site := MOODLE.match(folder))]
        plain = [folder for folder in folders if not MOODLE.match(folder)]
        in_folders = {student for folder in plain for student in self._leading_id(folder)}
        if not (sites or in_folders) and (site := CANVAS.match(stem) or MOODLE.match(stem)):
            sites = [site]
        if sites:
            found_by_site = {self._from_site(site["id"], site["name"]) for site in sites}
            return _only(found_by_site | in_folders), sites[0]["name"]
        stem = "" if stem.startswith(self.lessons) else stem  # 03_data is not student 03
        if not self.open:
            return _only(in_folders or self._leading_id(stem)), ""
        if found := ID_THEN_NAME.fullmatch(stem):
            return found["id"], found["name"] or ""
        return (folders[-1] if folders and STUDENT_ID.fullmatch(folders[-1]) else None), ""

    def _leading_id(self, text: str) -> set[str]:
        """The longest id that the text begins with, up to a separator or a Chinese name."""
        ends = [gap.start() for gap in re.finditer(r"[^A-Za-z0-9]|$", text)]
        starts = (text[:end].casefold() for end in reversed(ends))
        return next(({self.by_id[start]} for start in starts if start in self.by_id), set())

    def _from_site(self, number: str, name: str) -> str | None:
        """A site's number is its own, and may equal another student's id by chance."""
        if self.open:
            return number if STUDENT_ID.fullmatch(number) else None
        numbered, named = self.by_id.get(number.casefold()), self.by_name.get(_letters(name), set())
        if numbered:
            return numbered if not named or numbered in named else None
        return _only(named)


def _only(students: Set[str | None]) -> str | None:
    return next(iter(students)) if len(students) == 1 else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, normalize("NFKC", name).casefold()))
