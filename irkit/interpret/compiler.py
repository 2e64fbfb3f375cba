"""Turns a function into Python source: a variable for each value, a line or so for each op."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.define.codegen import Code
from irkit.interpret.errors import RunError
from irkit.interpret.facts import Facts
from irkit.interpret.layouts import word_count
from irkit.interpret.numbers import signed_bounds
from irkit.interpret.semantics import emitter_for
from irkit.interpret.terms import Term

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from irkit.interpret.machine import Machine

    Operand = ir.Value | int | str
    """A value, a number, or a Python expression."""

_MAX_NESTING = 14
"""CPython allows 20 nested loops. An op that lies deeper than this gets a function of its own."""
_MAX_INLINED = 4
"""How many blocks in a row may be written out where they are jumped to."""
_FREE_WORDS = 8


class _Region(NamedTuple):
    targets: Sequence[Operand]
    """What receives the values that leave it."""
    labels: dict[ir.Block, int]
    """The blocks that a loop dispatches to; empty if the region needs no such loop."""
    label: str


class Compiler(Code):
    def __init__(self, machine: Machine, op: ir.Op) -> None:
        super().__init__()
        self.machine = machine
        self.op = op
        """The op that lines are being added for."""
        self.ops_by_line: list[ir.Op] = []
        self.facts = Facts()
        self.prepaid: set[ir.Block] = set()
        """The blocks whose steps their loop charges."""
        self._regions: list[_Region] = []

    # Lines and values

    def add(self, line: str) -> None:
        super().add(line)
        self.ops_by_line.append(self.op)

    def bind(self, hint: str, value: object) -> str:
        return self.machine.bind(hint, value)

    def temporary(self) -> str:
        return self.machine.fresh_name("t")

    def __getitem__(self, operand: Operand) -> str:
        """The expression for an operand."""
        if not isinstance(operand, ir.Value):
            return str(operand)
        names = self.machine.names
        if operand not in names:
            names[operand] = self.machine.fresh_name("v")
        return names[operand]

    def join(self, operands: Sequence[Operand]) -> str:
        return ", ".join([self[operand] for operand in operands])

    def assign(self, targets: Sequence[Operand], sources: Sequence[Operand]) -> None:
        if targets:
            self.add(f"{self.join(targets)} = {self.join(sources)}")

    def give(self, expression: str) -> None:
        """Make an expression the op's result. It is a sequence if there are several."""
        results = self.join(self.op.results)
        self.add(f"{results} = {expression}" if results else expression)

    def call(self, function: Callable[..., Any], *arguments: object) -> str:
        """The expression for a call. Arguments that are no `Operand` are passed as they are."""
        spelled = [
            self[x] if isinstance(x, ir.Value | int | str) else self.bind("argument", x)
            for x in arguments
        ]
        return f"{self.bind('function', function)}({', '.join(spelled)})"

    def give_constant(self, value: Any) -> None:
        is_literal = value is None or (isinstance(value, int) and value.bit_length() <= 64)
        name = f"({value})" if is_literal else self.bind("constant", value)
        self.machine.names[self.op.results[0]] = name

    def term(self, operand: Operand) -> Term | int:
        """An operand that is not poison, with what is known of its range."""
        text = self[operand]
        if (digits := text.strip("()")).removeprefix("-").isdecimal():
            return int(digits)
        widest = signed_bounds(operand.type) if isinstance(operand, ir.Value) else None
        return Term(text, self.facts.bounds.get(text, widest))

    def invariant(self, expression: str, takes_poison: bool = False) -> str:
        """Compute it before the loops that do not change it. It must neither raise nor be None."""
        facts = self.facts
        if (depth := facts.depth_of(expression, takes_poison)) == len(facts.loops):
            return expression
        name = facts.loops[depth].hoisted.setdefault(expression, self.temporary())
        facts.depths[name] = depth
        facts.defined.add(name)
        return name

    def is_poison(self, operands: Sequence[Operand]) -> str:
        """The test for whether any is poison, which is empty if none can be."""
        names = dict.fromkeys([self[operand] for operand in operands])
        if "(None)" in names:
            return "True"
        doubtful = [name for name in names if name[0].isalpha() and name not in self.facts.defined]
        return " or ".join([f"{name} is None" for name in doubtful])

    def forbid_poison(self, operands: Sequence[Operand], verb: str = "uses") -> None:
        if test := self.is_poison(operands):
            self.add(f"if {test}: raise UsesPoison({verb + ' poison'!r})")

    def load(self, address: str, type: ir.Type) -> str:
        """The expression that reads memory."""
        return f"{self.bind('load', self.machine.memory.accessors(type)[0])}({address})"

    def store(self, address: str, type: ir.Type, value: Operand) -> None:
        if (words := word_count(type)) > _FREE_WORDS:
            self.charge(words)
        store = self.bind("store", self.machine.memory.accessors(type)[1])
        self.add(f"{store}({address}, {self[value]})")

    def charge(self, steps: int) -> None:
        self.add(f"if (steps := steps - {steps}) < 0: charge(0)")

    # Control flow

    @contextmanager
    def loop(self, header: str, trips: int | None = None) -> Iterator[None]:
        """A `block` that repeats."""
        self.facts.enter_loop(len(self.lines), self._indent, trips)
        with self.block(header):
            yield
        self._leave_loop()

    def _leave_loop(self) -> None:
        line, indent, _, hoisted = self.facts.loops.pop()
        self.lines[line:line] = [f"{indent}{name} = {value}" for value, name in hoisted.items()]
        self.ops_by_line[line:line] = [self.op] * len(hoisted)

    def choose(self, selector: str, first: int, end: int) -> Iterator[int]:
        """Yield each number of a range, inside the branch of a binary search that finds it."""
        if end - first == 1:
            yield first
            return
        middle = (first + end) // 2
        with self.block(f"if {selector} < {middle}"):
            yield from self.choose(selector, first, middle)
        with self.block("else"):
            yield from self.choose(selector, middle, end)

    def switch(self, flag: ir.Value, cases: Sequence[int]) -> Iterator[int]:
        """Yield 0 inside the default branch, and from 1 on inside that of each case."""
        self.forbid_poison([flag], "branches on")
        table = {case: position for position, case in reversed(list(enumerate(cases, 1)))}
        chosen = self.temporary()
        self.add(f"{chosen} = {self.bind('cases', table)}.get({self[flag]}, 0)")
        yield from self.choose(chosen, 0, len(cases) + 1)

    def region(self, region: ir.Region, targets: Sequence[Operand] = ()) -> None:
        """Run a region whose arguments are set. What it yields is assigned to `targets`."""
        if region.is_empty:
            return
        heads = [] if region.has_one_block else _dispatched_blocks(region)
        label = self.temporary()
        self._regions.append(_Region(targets, {b: n for n, b in enumerate(heads)}, label))
        if heads:
            self.add(f"{label} = 0")
            loops = _jumps_back(region)
            with self.block("while True"):
                for number in self.choose(label, 0, len(heads)):
                    self._block(heads[number], starts_loop=loops and not number)
            if loops:
                self._leave_loop()
        else:
            self._block(region.entry)
        self._regions.pop()

    def if_else(self, condition: str, then: ir.Region, otherwise: ir.Region) -> None:
        """Run one of two regions, for the op's results."""
        with self.block(f"if {condition}"):
            self.region(then, self.op.results)
        if not otherwise.is_empty:
            with self.block("else"):
                self.region(otherwise, self.op.results)

    def jump(self, block: ir.Block, arguments: Sequence[Operand]) -> None:
        region = self._regions[-1]
        self.assign(block.arguments, arguments)
        if block in region.labels:
            self.add(f"{region.label} = {region.labels[block]}")
        else:
            self._block(block)

    def leave(self, values: Sequence[Operand]) -> None:
        region = self._regions[-1]
        self.assign(region.targets, values)
        if region.labels:
            self.add("break")

    @contextmanager
    def stack_frame(self) -> Iterator[None]:
        """Stack allocations made inside are freed at the end."""
        height = self.temporary()
        self.add(f"{height} = len(stack)")
        yield
        self.add(f"if len(stack) > {height}: unwind({height})")

    # Functions, blocks and ops

    @contextmanager
    def _definition(
        self, name: str, parameters: Sequence[Operand], results: Sequence[Operand]
    ) -> Iterator[None]:
        with self.block(f"def {name}({self.join(parameters)})"):
            self.add("global steps")
            self._note_set(parameters)
            yield
            self.add(f"return {self.join(results)}")

    def function(self, name: str, result_count: int) -> Compiler:
        body = self.op.regions[0]
        results = [self.temporary() for _ in range(result_count)]
        with self._definition(name, body.arguments, results), self.stack_frame():
            self.region(body, results)
        return self

    def _note_set(self, operands: Sequence[Operand]) -> None:
        for operand in operands:
            self.facts.depths[self[operand]] = len(self.facts.loops)

    def _block(self, block: ir.Block, starts_loop: bool = False) -> None:
        """The blocks that it jumps to count as one loop if it `starts_loop`."""
        ops = block.ops
        self._note_set(block.arguments)
        dying = _last_uses(block, ops)
        if block not in self.prepaid:
            self.charge(cost_of(block))
        if probe := self.machine.probe:
            probe.entering(block, self)
        for op in ops:
            if starts_loop and op is ops[-1]:
                self.facts.enter_loop(len(self.lines), self._indent, None)
            self.run(op)
            self._note_set(op.results)
            if probe and not op.is_terminator:
                probe.after(op, self)
            if op in dying:
                self.add(f"{' = '.join([self[value] for value in dying[op]])} = None")

    def run(self, op: ir.Op) -> None:
        """Add the lines of an op."""
        outer, self.op = self.op, op
        if op.regions and not op.is_terminator and len(self._indent) > 4 * _MAX_NESTING:
            self._outline(op)
        else:
            self._op(op)
        self.op = outer

    def _op(self, op: ir.Op) -> None:
        start, indent, depth = len(self.lines), self._indent, len(self._regions)
        loops = len(self.facts.loops)
        try:
            words = sum([word_count(result.type) for result in op.results])
            if words > _FREE_WORDS:
                self.machine.memory.require(8 * words)
                if not op.regions and not op.is_constant:
                    self.charge(words)
                elif op.is_constant:
                    self.machine.memory.reserve(8 * words)
            emitter_for(op)(op, self)
        except RunError as error:
            # It is an error only if the program gets this far.
            del self.lines[start:], self.ops_by_line[start:], self._regions[depth:]
            del self.facts.loops[loops:]
            self.op, self._indent = op, indent
            self.add(f"raise {self.bind('error', error)}")

    def _outline(self, op: ir.Op) -> None:
        inside = op.walk()
        defined: set[ir.Value] = {result for inner in inside for result in inner.results}
        for inner in inside:
            defined.update(a for region in inner.regions for b in region for a in b.arguments)
        used = {self[v]: None for inner in inside for v in inner.operands if v not in defined}
        captured = [name for name in used if name[0].isalpha()]

        def generate(name: str) -> Any:
            code = Compiler(self.machine, op)
            with code._definition(name, captured, op.results):
                code._op(op)
            return self.machine.load(name, code)

        self.give(f"{self.machine.defer(generate)}({self.join(captured)})")


def cost_of(block: ir.Block) -> int:
    return 1 + sum([not op.is_constant for op in block])


def _last_uses(block: ir.Block, ops: Sequence[ir.Op]) -> dict[ir.Op, list[ir.Value]]:
    """After which op of its own block each tensor is dead, and its memory can go."""
    found: dict[ir.Op, list[ir.Value]] = {}
    positions: dict[ir.Op, int] = {}
    for op in ops:
        for value in op.results:
            if isinstance(value.type, ir.BaseTensorType) and not op.is_constant:
                positions = positions or {each: i for i, each in enumerate(ops)}
                end = ops[-1]
                last = op
                for user in value.users:
                    user = user if user in positions else _ancestor_in(block, user) or end
                    if positions[user] > positions[last]:
                        last = user
                if last is not end:
                    found.setdefault(last, []).append(value)
    return found


def _ancestor_in(block: ir.Block, op: ir.Op | None) -> ir.Op | None:
    while op is not None and op.block is not block:
        op = op.parent
    return op


def _jumps_back(region: ir.Region) -> bool:
    positions = {block: position for position, block in enumerate(region)}
    return any(positions[to] <= at for block, at in positions.items() for to in block.successors)


def _dispatched_blocks(region: ir.Region) -> list[ir.Block]:
    """The reachable blocks, dominators first, but for those written out at their only jump."""
    inlined = {region.entry: 0}
    found = [region.entry]
    for block in found:
        successors = block.successors
        for successor in successors:
            if successor not in inlined:
                fits = len(successors) <= 2 and inlined[block] < _MAX_INLINED
                is_only_jump = fits and len(successor.incoming) == 1
                inlined[successor] = inlined[block] + 1 if is_only_jump else 0
                found.append(successor)
    return [block for block in found if not inlined[block]]
