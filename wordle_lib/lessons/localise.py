"""One code cell, in one language."""

import ast
import re

from wordle_lib.errors import InputError

TR_IMPORT = "from wordle_lib.language import tr\n"
COMMENT = re.compile(r"^( *)# (en|zh): (.*\n?)", re.MULTILINE)


def localise(code: str, language: str) -> str:
    """Keep one side of each `tr("English", "中文")`, and of each `# en:` and `# zh:` comment."""
    comments = [found[2] for found in COMMENT.finditer(code)]
    if ("en" in comments) != ("zh" in comments):
        raise InputError(f"A comment lacks its other language in: {code[:60]!r}")
    code = COMMENT.sub(lambda c: f"{c[1]}# {c[3]}" if c[2] == language else "", code)
    code = code.replace(TR_IMPORT, "")
    while re.search(r"\btr\(", code):
        code = _resolve_one(code, language)
    return code.strip("\n")


def _resolve_one(code: str, language: str) -> str:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
            whole = ast.get_source_segment(code, node) or ""
            if len(node.args) != 2 or not whole.startswith("tr("):
                break
            kept = ast.get_source_segment(code, node.args[language == "zh"]) or ""
            return code.replace(whole, f"({kept})" if "\n" in kept else kept)
    raise InputError(f"Each tr(...) needs exactly two wordings in: {code[:60]!r}")
