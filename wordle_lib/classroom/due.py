"""Due dates: read as the instructor writes them, kept in UTC, and shown in the same zone."""

from datetime import UTC, datetime, timedelta, timezone

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from wordle_lib.classroom.course import Course
from wordle_lib.errors import InputError
from wordle_lib.language import tr


def read_time(text: str) -> datetime:
    """ISO 8601. No zone means this machine's; a date means its end."""
    try:
        when = datetime.fromisoformat(text.strip().replace(" UTC", "Z"))
    except ValueError:
        raise InputError(
            tr(
                f"Cannot read the time {text!r}: write it as 2027-03-01T18:00+08:00.",
                f"无法识别时间 {text!r}，请写成 2027-03-01T18:00+08:00 这样。",
            )
        ) from None
    if len(text.strip()) <= len("2027-03-01"):
        when = when.replace(hour=23, minute=59, second=59)
    return when if when.tzinfo else when.astimezone()


def parse_time(text: str) -> datetime:
    return in_utc(read_time(text))


def in_utc(when: datetime) -> datetime:
    """As the gradebook keeps a time: UTC, with no zone attached."""
    return when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when


def set_due_date(course: Course, lesson: str, due: datetime) -> None:
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(lesson, duedate=in_utc(due))
    offset = due.utcoffset() or timedelta()
    course.state.setdefault("zones", {})[lesson] = offset.total_seconds()
    course.save()


def with_due_date(nb: NotebookNode, course: Course) -> NotebookNode:
    """The released notebook, with the gradebook's due date under its title."""
    lesson, language = nb.metadata.wordle.lesson, nb.metadata.wordle.language
    with course.gradebook() as gradebook:
        due = gradebook.find_assignment(lesson).duedate
    if due:
        zone = timezone(timedelta(seconds=course.state.get("zones", {}).get(lesson, 0)))
        when = f"{due.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M}"
        text = tr(f"**Due: {when}** ({zone})", f"**截止时间：{when}**（{zone}）", language)
        nb.cells.insert(1, new_markdown_cell(text, id="due"))
    return nb
