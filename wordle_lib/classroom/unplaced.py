"""Files that fit no student or no released lesson wait in unplaced/, each beside a `.why`."""

from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from wordle_lib.classroom.course import Course
from wordle_lib.classroom.uploads import Upload, safe_name
from wordle_lib.files import write_text
from wordle_lib.grading.handin import CannotGrade
from wordle_lib.language import tr

UNPLACED, NO_ONE, WHY = "unplaced", "-no-one", ".why"


class Unplaced:
    def __init__(self, course: Course) -> None:
        self.course, self.folder = course, course.root / UNPLACED

    def reasons(self) -> dict[str, list[str]]:
        """By student."""
        folders = sorted(self.folder.glob("*"))
        return {
            f.name: [p.read_text(encoding="utf-8") for p in sorted(f.glob(f"*{WHY}"))]
            for f in folders
        }

    def put(self, student: str, upload: Upload, why: str) -> str:
        """Keep a copy, and return the reason. A file that was placed by hand stays placed."""
        copy, content = self.folder / student / safe_name(str(upload.whole_path)), None
        try:
            content = upload.read()
        except CannotGrade as problem:
            why = tr(*problem.note)
        if content is not None:
            digest = sha256(content).hexdigest()
            if copy.exists() and copy.read_bytes() != content:
                copy = copy.with_stem(f"{copy.stem}_{digest[:8]}")
            if [copy.name, digest] in self.course.state.get("placed", []):
                return ""
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
        reason = f"{upload.whole_path}: {why}".encode(errors="replace").decode()
        write_text(copy.with_name(copy.name + WHY), reason)
        return reason

    def placed(self, files: dict[str, bytes]) -> None:
        """These are now on record, so their copies go."""
        for content in files.values() if self._copies else []:
            digest = sha256(content).hexdigest()
            for copy in self._copies.pop(digest, []):
                self.course.state.setdefault("placed", []).append([copy.name, digest])
                self.course.save()
                copy.with_name(copy.name + WHY).unlink(missing_ok=True)
                copy.unlink(missing_ok=True)
                with suppress(OSError):
                    copy.parent.rmdir()

    @cached_property
    def _copies(self) -> dict[str, list[Path]]:
        copies: dict[str, list[Path]] = {}
        for path in self.folder.glob("*/*"):
            if path.suffix != WHY and path.is_file():
                copies.setdefault(sha256(path.read_bytes()).hexdigest(), []).append(path)
        return copies
