"""Records the path that one call takes through a function and its helpers."""

from __future__ import annotations

import dis
import sys
from collections import deque
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType

_DEEPEST_HELPER = 3
_LAST_INSTRUCTIONS = 4000
_SELF_EVIDENT = ("irkit.ir.", "irkit.define.")
"""Modules whose functions say more by their names than by their tests."""

Point = tuple[int, int]
"""A line and a column."""


class Executed(NamedTuple):
    """One instruction, and the source that it came from."""

    name: str
    start: Point
    end: Point
    helper: Path | None
    """What it called, if that returned None."""


class Path:
    def __init__(self, code: CodeType, depth: int = 0) -> None:
        self.code, self.depth = code, depth
        self.variables: dict[str, Any] = {}
        """As they were at the end."""
        self.last_line = 0
        self.result: object = None
        self._steps: deque[tuple[int, Path | None]] = deque(maxlen=_LAST_INSTRUCTIONS)

    def executed(self) -> list[Executed]:
        instructions = {each.offset: each for each in dis.get_instructions(self.code)}
        found = []
        for offset, helper in self._steps:
            while offset not in instructions:  # the frame may point into an inline cache
                offset -= 2
            name, at = instructions[offset].opname, instructions[offset].positions
            if at and at.lineno and at.end_lineno and at.col_offset is not None:
                start, end = (at.lineno, at.col_offset), (at.end_lineno, at.end_col_offset or 0)
                gave_none = helper and helper.last_line and helper.result is None
                found.append(Executed(name, start, end, helper if gave_none else None))
        return found

    def _watch(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "opcode":
            self._steps.append((frame.f_lasti, None))
        elif event == "return":
            self.last_line, self.result = frame.f_lineno, argument
            self.variables = dict(frame.f_locals)
        return self._watch


def _is_helper(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    is_library = module.startswith(_SELF_EVIDENT) or module.split(".")[0] in sys.stdlib_module_names
    return not is_library and not frame.f_code.co_name.startswith("<")


@contextmanager
def following(code: CodeType) -> Iterator[Path]:
    """The path of the first call of `code`. A debugger's own hook is put back afterwards."""
    top, paths = Path(code), dict["FrameType | None", Path]()

    def enter(frame: FrameType, *_: object) -> Any:
        caller = paths.get(frame.f_back)
        if caller and frame.f_back and caller.depth < _DEEPEST_HELPER and _is_helper(frame):
            path = Path(frame.f_code, caller.depth + 1)
            caller._steps.append((frame.f_back.f_lasti, path))
        elif frame.f_code is code and not paths:
            path = top
        else:
            return None
        paths[frame] = path
        frame.f_trace, frame.f_trace_opcodes = path._watch, True
        return path._watch

    earlier = sys.gettrace()
    sys._getframe().f_trace_opcodes = True  # Python 3.12 sends none unless a frame asked before
    sys.settrace(enter)
    try:
        yield top
    finally:
        sys.settrace(earlier)
        paths.clear()
