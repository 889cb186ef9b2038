"""The quiz in a notebook: record an answer, grade it, or mark the whole quiz yourself."""

import ast
import re
from collections.abc import Mapping
from string import ascii_uppercase
from textwrap import dedent

from IPython.display import Markdown, display

from wordle_lib.content import answer_path
from wordle_lib.language import current_language, tr
from wordle_lib.teaching.answers import (
    Answer,
    is_right,
    plain,
    read_letters,
    read_number,
    read_truth,
)
from wordle_lib.teaching.checks import CheckFailed


def record(typed: object, kind: str, options: int = 0) -> None:
    """Check that an answer can be read. This says nothing about whether it is right."""
    if _blank(typed):
        raise CheckFailed(
            tr(
                "× No answer yet: type it between the quotes above, and run that cell first.",
                "× 还没有作答：请在上面的引号里填入答案，并先运行那个单元格。",
            )
        )
    answer = _read(typed, kind, options)
    if answer is None:
        raise CheckFailed(
            tr(f"× Cannot read the answer {typed!r:.60}. ", f"× 无法识别答案 {typed!r:.60}。")
            + how_to_answer(kind, options)
        )
    print(tr(f"Recorded: {_say(answer)} (not marked yet)", f"已记录：{_say(answer)}（尚未判分）"))


def require(typed: object, key: Answer) -> None:
    """The hidden test of a question. Its message does not give the key away."""
    if not is_right(typed, key):
        raise CheckFailed(tr("× This answer is not right.", "× 这个答案不对。"))


def mark(lesson: str, variables: Mapping[str, object]) -> None:
    """Mark q1, q2... by the keys in answer/, and give the reasons for those that were answered."""
    text = answer_path(lesson, current_language()).read_text(encoding="utf-8")
    entries = re.findall(r"^(q\d+) = (.+)\n((?:    .*\n|\n)*)", text, re.MULTILINE)
    right, report = 0, []
    for name, literal, reason in entries:
        typed, key = variables.get(name), ast.literal_eval(literal)
        if _blank(typed):
            report.append(tr(f"**{name}**: not answered.", f"**{name}**：未作答。"))
            continue
        correct = is_right(typed, key)
        right += correct
        verdict = tr("✓ right", "✓ 答对了") if correct else tr("× wrong", "× 答错了")
        answer = tr(f". The answer is {_say(key)}.", f"。正确答案：{_say(key)}。")
        report.append(f"**{name} {verdict}**{answer}\n\n{dedent(reason).strip()}")
    total = tr(f"Quiz: {right} / {len(entries)}", f"测验得分：{right} / {len(entries)}")
    print(total)
    display(Markdown("\n\n".join(report)))


def how_to_answer(kind: str, options: int, language: str | None = None) -> str:
    last = ascii_uppercase[options - 1]
    en, zh = {
        "true_false": ('Answer "true" or "false".', "请填“对”或“错”。"),
        "single": (f"Give one letter from A to {last}.", f"请填 A 到 {last} 中的一个字母。"),
        "multiple": (
            f"Give every right letter from A to {last}, side by side.",
            f"请从 A 到 {last} 中选出所有正确的字母，连着写即可。",
        ),
        "number": (
            "Give a number. If it is not whole, give a fraction or at least two decimals.",
            "请填一个数；不是整数时，写分数或至少保留两位小数。",
        ),
    }[kind]
    return tr(en, zh, language)


def _blank(typed: object) -> bool:
    return typed is None or typed is ... or plain(typed) in ("", "[]")


def _read(typed: object, kind: str, options: int) -> Answer | None:
    if kind == "true_false":
        return read_truth(typed)
    if kind == "number":
        return read_number(typed)
    letters = read_letters(typed)
    if letters is None or letters[-1] not in ascii_uppercase[:options]:
        return None
    return letters if kind == "multiple" or len(letters) == 1 else None


def _say(answer: Answer) -> str:
    if isinstance(answer, bool):
        return tr("true", "对") if answer else tr("false", "错")
    return answer if isinstance(answer, str) else f"{answer:g}"
