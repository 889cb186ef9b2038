"""Reading a quiz answer the way people type it, on any keyboard."""

import ast
import re
from numbers import Real
from unicodedata import normalize

Answer = bool | str | float  # true or false, the chosen letters in order, or a number

TOLERANCE = 0.0051  # right to two decimals
TRUE = {"true", "t", "yes", "y", "对", "正确", "是", "√", "✓", "✔", "✅"}
FALSE = {"false", "f", "no", "n", "错", "错误", "否", "不对", "×", "x", "✗", "✘", "❌"}
QUOTES = "\"'“”‘’「」"
SEPARATORS = re.compile(rf"\band\b|[\s,、;/&+.。和()\[\]【】{QUOTES}]")
NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:/(\d+\.?\d*)|(%))?")
ANSWER_LINE = re.compile(r"(q\d+) *= *([^#\n]*?) *(?:#.*)?\n?")


def plain(typed: object) -> str:
    """Lower case, half width, with no quotes or spaces around it."""
    return normalize("NFKC", str(typed)).lower().strip(QUOTES + " \t\n。")


def read_truth(typed: object) -> bool | None:
    word = plain(typed).rstrip(".\ufe0f")
    return word in TRUE if word in TRUE | FALSE else None


def read_letters(typed: object) -> str | None:
    if isinstance(typed, list | tuple | set):
        typed = " ".join(map(str, typed))
    letters = SEPARATORS.sub("", plain(typed)).upper()
    return "".join(sorted(set(letters))) if re.fullmatch("[A-H]+", letters) else None


def read_number(typed: object) -> float | None:
    if isinstance(typed, Real) and not isinstance(typed, bool):
        return float(typed)
    text = plain(typed).replace("。", ".").replace("−", "-").replace("⁄", "/")
    text = re.sub(r" *([/%]) *", r"\1", text)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):  # 2,000
        text = text.replace(",", "")
    if not (found := NUMBER.fullmatch(text)):
        return None
    divisor = 100 if found[3] else float(found[2] or 1)
    return float(found[1]) / divisor if divisor else None


def is_right(typed: object, key: Answer) -> bool:
    if isinstance(key, bool):
        return read_truth(typed) is key
    if isinstance(key, str):
        return read_letters(typed) == key
    number = read_number(typed)
    return number is not None and abs(number - key) <= TOLERANCE


def quote_bare_answers(lines: list[str]) -> list[str]:
    """An IPython input transformer: `q1 = b` and `q1 = “A、C”` become Python, not errors."""
    return [_quoted(line) for line in lines]


def _quoted(line: str) -> str:
    if not (found := ANSWER_LINE.fullmatch(normalize("NFKC", line))):
        return line
    name, typed = found.groups()
    readable = any(read(typed) is not None for read in (read_truth, read_letters, read_number))
    try:
        ast.literal_eval(typed)
    except (SyntaxError, ValueError):
        return f"{name} = {typed!r}\n" if readable else line
    if read_number(typed) is not None and "," in typed:  # to Python, 2,000 is a pair
        return f"{name} = {typed!r}\n"
    return f"{name} = {typed}\n"
