"""Which demonstrations grading can skip.

Most of a lesson's running time goes to figures that no test looks at. But a student's answer
may use any name that a demonstration left behind, so we follow the names.
"""

import ast
import symtable
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

# With one of these, code can reach a name without spelling it out.
ANY_NAME = {"globals", "eval", "exec", "vars"}
CHANGING_METHODS = {"add", "append", "extend", "insert", "play", "pop", "sort", "step", "update"}


def demonstrations(nb: NotebookNode) -> set[str]:
    """The ids of the code cells that are neither graded nor tagged `setup`."""
    return {
        cell.id
        for cell in nb.cells
        if cell.cell_type == "code"
        and "nbgrader" not in cell.metadata
        and "setup" not in cell.metadata.get("tags", [])
    }


def needed_cells(cells: list[NotebookNode], optional: set[str]) -> list[NotebookNode]:
    """The code cells in order, less the `optional` ones that set nothing the others use."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    kept = {cell.id for cell in code} - optional
    while True:
        used = set().union(*(_names(cell.source)[0] for cell in code if cell.id in kept))
        more = {cell.id for cell in code if used & (_names(cell.source)[1] | ANY_NAME)} - kept
        if not more:
            return [cell for cell in code if cell.id in kept]
        kept |= more


@lru_cache(maxsize=1024)
def _names(source: str) -> tuple[set[str], set[str]]:
    """The global names that a cell uses, and those that it sets or may change."""
    try:
        python = TransformerManager().transform_cell(source)
        tree, top = ast.parse(python), symtable.symtable(python, "cell", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set(), set()
    used: set[str] = set()
    scopes = [top]
    while scopes:
        scope = scopes.pop()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        scopes += scope.get_children()
    changed = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    for node in ast.walk(tree):
        stored = isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
        if stored or getattr(node, "attr", "") in CHANGING_METHODS:  # games["a"] = ..., games.add()
            changed.add(ast.unparse(node).split(".")[0].split("[")[0])
    return used, changed
