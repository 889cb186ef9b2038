"""A feedback page per student, and the class report. Both are plain HTML that reads offline."""

import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import fmean, median

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from wordle_lib.classroom.course import SECRET, TIMESTAMP, Course
from wordle_lib.classroom.results import Result, results
from wordle_lib.files import write_text
from wordle_lib.language import current_language, tr
from wordle_lib.lessons.cells import role_of, task_of
from wordle_lib.lessons.questions import asked_in

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)
# For the lessons' own questions only. What a student wrote is always shown as text.
TEMPLATES.filters["markdown"] = lambda text: Markup(MarkdownIt("js-default").render(text))
TEMPLATES.filters["g"] = lambda number: f"{round(number, 2):g}"


@dataclass
class Tally:
    """One lesson in the report."""

    max_score: float = 0
    statuses: Counter[str] = field(default_factory=Counter)
    scores: list[float] = field(default_factory=list)
    missed: Counter[str] = field(default_factory=Counter)
    questions: dict[str, str] = field(default_factory=dict)
    noted: list[tuple[str, str, str]] = field(default_factory=list)

    def add(self, result: Result) -> None:
        self.max_score = result.max_score
        self.statuses[result.status] += 1
        self.scores += [] if result.score is None else [result.score]
        self.missed.update({item.name: int(item.score < item.points) for item in result.items})
        if result.notes:
            notes = tr("; ", "；").join(tr(*note) for note in result.notes)
            self.noted.append((result.status, f"{result.student} {result.name}", notes))

    def histogram(self) -> list[int]:
        """Students per tenth of the full marks."""
        bands = Counter(min(9, int(10 * score / self.max_score)) for score in self.scores)
        return [bands[band] for band in range(10)]


def write_pages(course: Course) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for result in results(course):
        tallies[result.lesson].add(result)
        if course.folder("submitted", result.student, result.lesson).is_dir():
            _write_feedback(course, result)
    for lesson, tally in tallies.items():
        for cell in course.release(lesson).solved[current_language()].cells:
            if role_of(cell) == "question":
                tally.questions[task_of(cell)] = asked_in(cell.source).split("\n\n")[0]
    report = TEMPLATES.get_template("report.html").render(
        tr=tr,
        language=current_language(),
        name=course.root.name,
        tallies=tallies,
        mean=fmean,
        median=median,
    )
    write_text(course.root / "report.html", report)
    return tallies


def _write_feedback(course: Course, result: Result) -> None:
    submitted = course.folder("submitted", result.student, result.lesson)
    folder = course.folder("feedback", result.student, result.lesson)
    language = result.language or "en"
    title = (
        course.release(result.lesson).solved[language].cells[0].source.splitlines()[0].lstrip("# ")
    )
    page = TEMPLATES.get_template("feedback.html").render(
        tr=partial(tr, language=language), language=language, title=title, result=result
    )
    # The exchange finds a student's page by their secret and the name of a file that they sent.
    by_exchange = (submitted / SECRET).is_file()
    path = (
        folder / f"{Path(result.file).stem if by_exchange and result.file else result.lesson}.html"
    )
    write_text(path, page)
    for other in set(folder.glob("*.html")) - {path}:
        other.unlink()
    for name in (SECRET, TIMESTAMP):
        if (submitted / name).is_file():
            shutil.copyfile(submitted / name, folder / name)
