"""`wordle-course class`: the instructor's commands."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordle_lib.errors import InputError
from wordle_lib.language import LANGUAGES, tr

if TYPE_CHECKING:
    from wordle_lib.classroom.course import Course


def add_commands(commands: Any) -> None:
    steps = commands.add_parser("class", help="run a class").add_subparsers(
        required=True, metavar="STEP"
    )

    def step(name: str, run: Callable[[Namespace], int], text: str) -> ArgumentParser:
        parser = steps.add_parser(name, help=text, description=text)
        parser.add_argument("dir", type=Path, metavar="DIR", help="the class folder")
        parser.add_argument("--lang", choices=LANGUAGES, help="of messages, notes and the report")
        parser.set_defaults(run=run)
        return parser

    parser = step("init", _init, "make a class folder, or add students to one")
    parser.add_argument("--roster", type=Path, metavar="FILE", help=".csv or .xlsx")
    parser.add_argument("--encoding", default="utf-8-sig", help="of a CSV roster, such as gb18030")
    parser.add_argument("--exchange", type=Path, metavar="FOLDER", help="default: DIR/exchange")

    parser = step("release", _in_class(_release), "give a lesson out, in both languages")
    parser.add_argument("lesson", metavar="LESSON", help="such as 03 or 03_data")
    parser.add_argument("--seed", help="any text: draws new numbers and shuffles the options")
    parser.add_argument("--due", metavar="WHEN", help="such as 2027-03-01T18:00+08:00")

    parser = step("collect", _in_class(_collect), "take in a folder, a zip, or nbgrader's exchange")
    parser.add_argument("source", type=Path, nargs="?", metavar="FOLDER_OR_ZIP")
    parser.add_argument("--at", metavar="WHEN", help="when these files were handed in")
    parser.add_argument("--encoding", help="of the names in an old zip, such as gb18030")

    parser = step("grade", _in_class(_grade), "grade what is new; write feedback and a report")
    parser.add_argument("--jobs", type=int, help="hand-ins at a time (default: one per core)")
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="of CPU time for a cell (60)"
    )
    parser.add_argument("--no-sandbox", action="store_true", help="give students' code your rights")

    parser = step("export", _in_class(_export), "write a row per student and lesson")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv or .xlsx")


def _in_class(step: Callable[[Course, Namespace], None]) -> Callable[[Namespace], int]:
    def run(args: Namespace) -> int:
        from wordle_lib.classroom.course import Course

        course = Course(args.dir)
        if step is not _release and not course.lessons:
            raise InputError(tr("No lesson has been released yet.", "还没有发布任何课程。"))
        with course.locked():
            step(course, args)
        return 0

    return run


def _init(args: Namespace) -> int:
    from wordle_lib.classroom.course import Course
    from wordle_lib.classroom.roster import read_roster

    roster = read_roster(args.roster, args.encoding) if args.roster else {}
    course = Course.create(args.dir, args.exchange)
    with course.locked(), course.gradebook() as gradebook:
        for student, name in roster.items():
            gradebook.update_or_create_student(student, **({"last_name": name} if name else {}))
        course.state["roster"] |= bool(roster)
        course.save()
        count = len(gradebook.students)
    print(tr(f"The class {args.dir} has {count} students.", f"班级 {args.dir} 有 {count} 名学生。"))
    return 0


def _release(course: Course, args: Namespace) -> None:
    from wordle_lib.classroom.due import in_utc, read_time
    from wordle_lib.classroom.release import release

    due = read_time(args.due) if args.due else None
    folder = release(course, args.lesson, args.seed, due)
    print(
        tr(f"Give your students the notebooks in {folder}", f"请把这里的笔记本发给学生：{folder}")
    )
    if due:
        print(tr(f"Due: {in_utc(due)} UTC", f"截止时间：{in_utc(due)} UTC"))
    if course.state["seeds"][folder.name] is None:
        print(
            tr(
                "With no --seed, the public keys fit this release.",
                "未指定 --seed，公开的答案适用于这份题。",
            )
        )


def _collect(course: Course, args: Namespace) -> None:
    from wordle_lib.classroom.collect import Collector
    from wordle_lib.classroom.due import parse_time

    collector = Collector(course)
    if args.source:
        collector.from_files(args.source, parse_time(args.at) if args.at else None, args.encoding)
    else:
        collector.from_exchange()
    new, old, other = collector.filed, collector.unchanged, len(collector.remarks)
    print(
        tr(
            f"New: {new}. Already collected: {old}. To look at: {other}.",
            f"新收 {new} 份，已收过 {old} 份，待查看 {other} 项。",
        )
    )
    for remark in collector.remarks:
        print("  " + "".join(c if c.isprintable() else "?" for c in remark))


def _grade(course: Course, args: Namespace) -> None:
    from wordle_lib.classroom.grade import grade
    from wordle_lib.classroom.pages import write_pages

    if any(value is not None and not value > 0 for value in (args.jobs, args.timeout)):
        raise InputError(
            tr("--jobs and --timeout must be above 0.", "--jobs 和 --timeout 必须大于 0。")
        )
    if args.no_sandbox:
        course.config.SandboxExecute.sandbox = False
    if args.timeout:
        course.config.SandboxExecute.timeout = args.timeout
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = grade(course, args.jobs or cores or 1)
    print(tr(f"Newly graded: {count}", f"本次批改 {count} 份"))
    for lesson, tally in write_pages(course).items():
        done, stuck, missing = (tally.statuses[s] for s in ("graded", "needs_attention", "missing"))
        print(
            tr(
                f"{lesson}: {done} graded, {stuck} need attention, {missing} missing",
                f"{lesson}：已批改 {done}，需要处理 {stuck}，未提交 {missing}",
            )
        )
    print(tr("Report: ", "报告：") + str(course.root / "report.html"))


def _export(course: Course, args: Namespace) -> None:
    from wordle_lib.classroom.export import export
    from wordle_lib.classroom.results import results

    rows = export(results(course), args.out)
    print(tr(f"{args.out}: {rows} rows", f"{args.out}：{rows} 行"))
