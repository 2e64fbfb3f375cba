"""Names the test that made a pattern give up, from its source and the path that it took."""

from __future__ import annotations

import ast
import inspect
import linecache
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.hunt.conditions import Conditions, own_nodes

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from types import CodeType

    from irkit import ir
    from irkit.debug.hunt.paths import Executed, Path

_SILENT = ("JUMP", "RETURN", "LOAD_CONST", "NOP", "POP_", "NOT_TAKEN", "TO_BOOL", "EXTENDED_ARG")
"""Instructions that the compiler may place in a test that was not evaluated."""

Branch = ast.If | ast.IfExp | ast.While


class _Turn(NamedTuple):
    """A condition that was evaluated, or a loop that was reached."""

    node: ast.expr | ast.For
    holds: bool
    """Of a loop, whether its body ran."""
    time: int


@lru_cache(maxsize=16)
def _functions(text: str) -> list[ast.FunctionDef | ast.Lambda]:
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:
        return []
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _definition(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    lines, first = linecache.getlines(code.co_filename), code.co_firstlineno
    found = _functions("".join(lines))
    if lines[first - 1 :] and not found:  # a notebook cell with magics
        found = _functions("\n" * (first - 1) + "".join(inspect.getblock(lines[first - 1 :])))
    for node in found:
        name, line = "<lambda>", node.lineno
        if isinstance(node, ast.FunctionDef):
            name, line = node.name, min([line, *[each.lineno for each in node.decorator_list]])
        if (name, line) == (code.co_name, first):
            return node
    return None


def _is_in(step: Executed, *nodes: ast.expr | ast.stmt) -> bool:
    """Within the stretch from the first node to the last."""
    start, end = nodes[0], nodes[-1]
    last = end.end_lineno or 0, end.end_col_offset or 0
    return (start.lineno, start.col_offset) <= step.start and step.end <= last


def _atoms(test: ast.expr, is_negated: bool = False) -> Iterator[tuple[ast.expr, bool]]:
    if isinstance(test, ast.BoolOp):
        for value in test.values:
            yield from _atoms(value, is_negated)
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from _atoms(test.operand, not is_negated)
    else:
        yield test, is_negated


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _evaluates(step: Executed, node: ast.expr) -> bool:
    return _is_in(step, node) and not any(word in step.name for word in _SILENT)


def _branch_turns(branch: Branch, steps: Sequence[Executed]) -> Iterator[_Turn]:
    """`and` and `or` stop at the part that settles them, so the last one evaluated decided."""
    atoms, last = list(_atoms(branch.test)), None
    body = branch.body if isinstance(branch.body, list) else [branch.body]
    for time, step in enumerate(steps):
        if atom := next((each for each in atoms if _evaluates(step, each[0])), None):
            last = *atom, time
        elif last and (_is_in(step, *body) or not _is_in(step, branch) or step.name == "FOR_ITER"):
            yield _Turn(last[0], _is_in(step, *body) != last[1], last[2])
            last = None
        elif last and branch.orelse and _is_in(step, *_as_list(branch.orelse)):
            yield _Turn(last[0], last[1], last[2])
            last = None
    if last:
        yield _Turn(*last)


def _as_list(part: ast.expr | list[ast.stmt]) -> Sequence[ast.expr | ast.stmt]:
    return part if isinstance(part, list) else [part]


def _turns(function: ast.AST, steps: Sequence[Executed]) -> list[_Turn]:
    turns, nodes = list[_Turn](), list(own_nodes(function))
    in_tests = {x for node in nodes if isinstance(node, Branch) for x in ast.walk(node.test)}
    for node in nodes:
        # A conditional expression decides something only if it can give nothing.
        gives_none = isinstance(node, ast.IfExp) and any(map(_is_none, (node.body, node.orelse)))
        if isinstance(node, ast.If | ast.While) or (gives_none and node not in in_tests):
            assert isinstance(node, Branch)
            turns += _branch_turns(node, steps)
        elif isinstance(node, ast.For):
            starts = [
                t for t, x in enumerate(steps) if x.name != "FOR_ITER" and _evaluates(x, node.iter)
            ]
            if starts:
                has_run = any(_is_in(step, *node.body) for step in steps[starts[-1] :])
                turns.append(_Turn(node, has_run, starts[-1]))
    return sorted(turns, key=lambda turn: turn.time)


class _Reader:
    def __init__(self, path: Path, function: ast.AST, root: ir.Op) -> None:
        self.path, self.root, self.steps = path, root, path.executed()
        self.nodes, self.turns = list(own_nodes(function)), _turns(function, self.steps)
        self.conditions = Conditions(function, path.variables, root)

    def helper_in(self, node: ast.expr | None, until: int) -> tuple[str, str] | None:
        """Why the call that `node` stands for gave nothing."""
        call = node and self.conditions.origin(node)
        if not isinstance(call, ast.Call):
            return None
        end = call.end_lineno, call.end_col_offset
        steps = reversed(self.steps[: until + 1])
        helper = next((x.helper for x in steps if x.end == end and x.helper), None)
        if helper is None or (found := _read(helper, self.root)) is None:
            return None
        is_placed = found[0].startswith("in `")
        return found if is_placed else (f"in `{helper.code.co_name}`, {found[0]}", found[1])

    def gave_none(self, choice: ast.IfExp, time: int) -> bool:
        """Whether it took its arm that is plain None."""
        other = choice.orelse if _is_none(choice.body) else choice.body
        return not any(_evaluates(step, other) for step in self.steps[time:])

    def tell(self, turn: _Turn) -> tuple[str, str]:
        if isinstance(turn.node, ast.For):
            items = self.conditions.spell(turn.node.iter)
            return (
                f"changes nothing for `{items}`" if turn.holds else f"finds nothing in `{items}`",
                "",
            )
        missing = self.conditions.missing(turn.node, turn.holds)
        if missing and isinstance(choice := self.conditions.origin(missing), ast.IfExp):
            for earlier in reversed(self.turns):
                if earlier.time < turn.time and _is_in(self.steps[earlier.time], choice.test):
                    if self.gave_none(choice, earlier.time):
                        return self.tell(earlier)
                    break
        return self.helper_in(missing, turn.time) or self.conditions.tell(turn.node, turn.holds)

    def finished_loop(self) -> _Turn | None:
        """The outermost loop around the last turn that ran to its end."""
        step = self.steps[self.turns[-1].time]
        for turn in self.turns:
            if isinstance(loop := turn.node, ast.For) and _is_in(step, *loop.body):
                inside = [x for x in self.steps[self.turns[-1].time :] if x.name == "FOR_ITER"]
                if any(x.start[0] == loop.lineno for x in inside):
                    return turn
        return None

    def tell_rounds(self, loop: _Turn) -> tuple[str, str]:
        """What ended each round."""
        assert isinstance(loop.node, ast.For)
        ends = [t for t, x in enumerate(self.steps) if t > loop.time and x.name == "FOR_ITER"]
        lasts = [max((x for x in self.turns if x.time < t), key=lambda x: x.time) for t in ends]
        told = [
            self.tell(x) for x in dict.fromkeys(lasts) if not (type(x.node) is ast.For and x.holds)
        ]
        told = told or [self.tell(self.turns[-1])]
        reasons = " or ".join(list(dict.fromkeys([reason for reason, _ in told]))[:3])
        item = ast.unparse(loop.node.target).strip("()")
        facts = told[0][1] if len(told) == 1 else ""  # the variables are those of the last round
        return f"for each `{item}` in `{self.conditions.spell(loop.node.iter)}`, {reasons}", facts

    def read(self) -> tuple[str, str] | None:
        end, last = len(self.steps), self.turns[-1].time if self.turns else -1
        exits = (node for node in self.nodes if isinstance(node, ast.Return))
        line = self.path.last_line
        value = next((x.value for x in exits if x.lineno <= line <= (x.end_lineno or 0)), None)
        if value is not None and self.path.result is not None:
            return f"`{self.conditions.spell(value)}` is what the op has already", ""
        if found := self.helper_in(value, end):
            return found
        value = value and self.conditions.origin(value)
        if value is not None and not isinstance(value, ast.Constant):
            is_chosen = isinstance(value, ast.IfExp) and last >= 0 and self.gave_none(value, last)
            if not (is_chosen and _is_in(self.steps[last], value)):
                if isinstance(value, ast.IfExp) and any(map(_is_none, (value.body, value.orelse))):
                    value = value.orelse if _is_none(value.body) else value.body
                    if found := self.helper_in(value, end):
                        return found
                return f"gets nothing from `{self.conditions.spell(value)}`", self.conditions.facts(
                    value
                )
        if self.turns and (loop := self.finished_loop()):
            return self.tell_rounds(loop)
        return self.idle_action(last + 1) or (self.tell(self.turns[-1]) if self.turns else None)

    def idle_action(self, since: int) -> tuple[str, str] | None:
        """The last call or assignment to a field, if the function got past all its tests."""
        for node in reversed(self.nodes):
            is_setter = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute)
            if not isinstance(node, ast.Expr | ast.Assign) or not (
                is_setter or type(node) is ast.Expr
            ):
                continue
            if any(_evaluates(step, node.value) for step in self.steps[since:]):
                text, facts = self.conditions.spell(node.value), self.conditions.facts(node.value)
                verb = "is what the op has already" if is_setter else "changes nothing"
                return self.helper_in(node.value, len(self.steps)) or (f"`{text}` {verb}", facts)
        return None


def _read(path: Path, root: ir.Op) -> tuple[str, str] | None:
    function = _definition(path.code)
    return None if function is None else _Reader(path, function, root).read()


def failed_guard(path: Path, root: ir.Op) -> tuple[str, str]:
    """Why a pattern did nothing to `root`, and what the names in that sentence stood for."""
    place = f"line {path.last_line} of {path.code.co_filename}"
    return _read(path, root) or (f"returns from {place} with nothing changed", "")
