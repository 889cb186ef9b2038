"""Errors in a notebook, put so that a beginner can act on them."""

import re
import traceback
from unicodedata import normalize

from wordle_lib.language import tr

# What a Chinese keyboard types in place of Python's marks, where Unicode does not say.
LOOK_ALIKES = str.maketrans("“”‘’。、【】《》—−", "\"\"''.,[]<>--")
STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")


def describe(error: BaseException) -> str:
    """What went wrong, in a sentence or two."""
    if not isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error}"
    line, text = error.lineno, (error.text or "").strip()
    if swaps := _wide_marks(error.text or ""):
        return tr(
            f"Line {line} has full-width punctuation, which Python cannot read: {text}\n"
            f"Switch your keyboard to English and change {', '.join(swaps)}",
            f"第 {line} 行用了中文（全角）符号，Python 不认识：{text}\n"
            f"请把输入法切换到英文，{'，'.join(swaps)}",
        )
    if isinstance(error, IndentationError):
        return tr(
            f"Line {line} is indented wrongly: {text}",
            f"第 {line} 行的缩进不对：{text}\n同一层的代码要对齐，每深一层多四个空格。",
        )
    return tr(
        f"Line {line} is not valid Python ({error.msg}): {text}",
        f"第 {line} 行有语法错误：{text}\n请检查这一行和上一行的括号、引号和冒号。",
    )


def without_traceback(error: BaseException) -> list[str]:
    """The library's own sentence, or word of an interruption, and where the student's code was."""
    stopped = isinstance(error, KeyboardInterrupt)
    lines = [tr("Interrupted.", "已中断。") if stopped else f"× {error}"]
    frames = traceback.walk_tb((error.__cause__ or error).__traceback__)
    own = [(frame, line) for frame, line in frames if frame.f_globals.get("__name__") == "__main__"]
    for place in traceback.StackSummary.extract(iter(own[-1:])):
        name = tr("this cell", "本单元格") if place.name == "<module>" else place.name
        where = tr(f"In {name}, line {place.lineno}: ", f"位置：{name}，第 {place.lineno} 行：")
        lines.append(where + (place.line or ""))
    return lines


def _wide_marks(line: str) -> list[str]:
    swaps = []
    for mark in dict.fromkeys(STRING_OR_COMMENT.sub("", line)):
        narrow = normalize("NFKC", mark).translate(LOOK_ALIKES)
        if narrow == " " != mark:
            swaps.append(tr("each wide space to a plain one", "把全角空格改成普通空格"))
        elif narrow != mark and narrow.isascii() and not narrow.isalpha():
            swaps.append(tr(f"{mark} to {narrow}", f"把 {mark} 改成 {narrow}"))
    return swaps
