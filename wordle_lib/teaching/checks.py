"""Checking an exercise, and saying exactly what went wrong."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from numbers import Real
from types import FrameType
from typing import Any

from wordle_lib.language import tr

TOLERANCE = 1e-6
SHOWN = 400  # characters of one value in a message
NOT_WRITTEN = (
    "× Not written yet: replace `raise NotImplementedError` with your code, run that cell, "
    "then run this one again.",
    "× 还没有作答：把 raise NotImplementedError 换成你的代码，运行那个单元格，再运行这一个。",
)


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through code the student never wrote."""
        return str(self).splitlines()


def check(
    function: Callable[..., Any], cases: Iterable[Sequence[Any]], forbid: Sequence[Any] = ()
) -> None:
    """Try `function` on each case. A case is its arguments followed by the expected result."""
    count = 0
    for *args, expected in cases:
        actual = call(function, *args, forbid=forbid)
        if not same(actual, expected):
            wanted, got = _show(expected), _show(actual)
            if actual is None:
                got += tr(
                    "  (a function that reaches no `return` gives None)",
                    "（函数没有执行到 return 时，也会得到 None）",
                )
            expect(False, _show_call(function, args), wanted, got)
        count += 1
    print(tr(f"✓ Cases passed: {count}", f"✓ 通过了 {count} 个用例"))


def expect(holds: bool, given: object, expected: object, actual: object) -> None:
    """For exercises with many right answers: fail, with these three lines, unless `holds`."""
    if not holds:
        raise CheckFailed(
            tr(
                f"× Not right yet.\nInput:    {given}\nExpected: {expected}\nActual:   {actual}",
                f"× 还不对。\n输入：{given}\n期望：{expected}\n实际：{actual}",
            )
        )


def call(function: Callable[..., Any], *args: Any, forbid: Sequence[Any] = ()) -> Any:
    """Call a student's function, which must not lean on the functions or modules in `forbid`."""
    modules = {one.__name__ for one in forbid if not callable(one)}
    codes = {one.__code__ for one in forbid if callable(one)}
    borrowed = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (
            frame.f_code in codes or frame.f_globals.get("__name__") in modules
        ):
            borrowed.append(frame.f_code.co_name)

    copies, profiler = deepcopy(args), sys.getprofile()
    try:
        sys.setprofile(watch if forbid else profiler)
        result = function(*copies)
    except MemoryError:
        raise
    except Exception as error:
        if type(error) is NotImplementedError:  # not its subclasses: input() raises one
            raise CheckFailed(tr(*NOT_WRITTEN)) from None
        wanted = tr("a result", "返回一个结果")
        expect(False, _show_call(function, args), wanted, f"{type(error).__name__}: {error}")
    finally:
        sys.setprofile(profiler)
    if borrowed:
        raise CheckFailed(
            tr(
                f"× Your code runs the library's `{borrowed[0]}`. Write this one yourself.",
                f"× 你的代码用到了库里的 {borrowed[0]}，这道题请自己实现。",
            )
        )
    return result


def same(actual: Any, expected: Any) -> bool:
    """Equal, but for float noise and the choice of list, tuple or array."""
    actual, expected = (x.tolist() if hasattr(x, "tolist") else x for x in (actual, expected))
    if isinstance(expected, Real):
        return isinstance(actual, Real) and math.isclose(actual, expected, abs_tol=TOLERANCE)
    if isinstance(expected, Mapping):
        return (
            isinstance(actual, Mapping)
            and set(actual) == set(expected)
            and all(same(actual[key], value) for key, value in expected.items())
        )
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(map(same, actual, expected))
        )
    return expected.__eq__(actual) is True  # the answer does not get a say


def _show(value: object) -> str:
    text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= SHOWN else text[:SHOWN] + "…"


def _show_call(function: Callable[..., Any], args: Sequence[Any]) -> str:
    return f"{getattr(function, '__name__', 'function')}({', '.join(map(_show, args))})"
