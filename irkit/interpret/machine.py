"""The state of one run: its memory, its output, its budgets and its compiled functions."""

from __future__ import annotations

import io
import linecache
import time
from functools import lru_cache
from itertools import chain, count
from typing import TYPE_CHECKING, Any, TypeVar

from irkit import ir
from irkit.define import Function
from irkit.interpret.compiler import Compiler
from irkit.interpret.errors import BudgetExceeded, RunError, UndefinedBehavior, UsesPoison
from irkit.interpret.memory import Memory
from irkit.interpret.provenance import unwritten_behind
from irkit.interpret.runtime import external
from irkit.ir.bulk import deep_recursion

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import CodeType, TracebackType

    from irkit.interpret.probe import Probe

T = TypeVar("T")

MAX_CALL_DEPTH = 20_000
_LONGEST_REMEMBERED = 1 << 15
_BATCH = 512
_PRINT_COST = 8
_ARRAY_COST = 32
"""The steps that it takes to call NumPy at all."""
ELEMENTS_PER_STEP = 128
_file_numbers = count()


def _compiled(source: str) -> CodeType:
    return compile(source, f"<irkit run {next(_file_numbers)}>", "exec")


_remembered = lru_cache(maxsize=16)(_compiled)
"""A small function that is run again and again would spend most of its time in `compile`."""


class Machine:
    def __init__(
        self, max_steps: int, max_memory: int, write: Callable[[str], object] | None = None
    ) -> None:
        self.max_steps = max_steps
        self.memory = Memory(max_memory)
        self.probe: Probe | None = None
        self.clock: Callable[[], float] = time.time
        self.array_work = 0
        """How many elements have been computed on whole arrays, for far fewer steps."""
        self.is_strict = False
        """Whether what a specification leaves to each implementation is poison, not one choice."""
        self.single = memoryview(bytearray(4)).cast("f")
        """A float that is put here comes back rounded to `f32`."""
        self.symbols = ir.SymbolTables()
        self.globals: dict[object, Any] = {}
        """Where each global and function lies, once the program has asked."""
        self.caller: ir.Op | None = None
        """The last call of a function that may have no body."""
        self.output = io.StringIO()
        self.names: dict[ir.Value, str] = {}
        """What stands for each value in generated code: a variable, or a constant."""
        self.scope: dict[str, Any] = {
            "steps": max_steps,
            "charge": self.charge,
            "stack": self.memory.stack,
            "unwind": self.memory.unwind,
            "UndefinedBehavior": UndefinedBehavior,
            "UsesPoison": UsesPoison,
        }
        """The globals of all generated code."""
        self._write = write
        self._functions: dict[ir.Op, str] = {}
        self._at_address: dict[int, Function] = {}
        self._ops_by_line: dict[str, list[ir.Op]] = {}
        self._serials = count()
        self._bound: dict[int, str] = {}

    @property
    def can_restart(self) -> bool:
        """Not once generated code may hold the address of a global, or an error to raise."""
        return not self.globals and not any(isinstance(x, RunError) for x in self.scope.values())

    def restart(self, max_steps: int) -> None:
        """Forget the last run, but keep the functions that were compiled for it."""
        self.max_steps = self.scope["steps"] = max_steps
        self.array_work = 0
        self.memory.clear()
        self.output = io.StringIO()

    def charge(self, steps: int) -> None:
        self.scope["steps"] -= steps
        if self.scope["steps"] < 0:
            raise BudgetExceeded(f"is still running after the budget of {self.max_steps:,} steps")

    def prepay(self, counts: range, cost: int) -> Iterable[int]:
        """Charge for a loop's trips in batches. Near the end of the budget, a batch is one trip."""
        if counts[_BATCH:] or len(counts) * cost > self.scope["steps"]:
            return chain.from_iterable(self._batches(counts, cost))
        self.scope["steps"] -= len(counts) * cost
        return counts

    def _batches(self, counts: range, cost: int) -> Iterator[range]:
        while batch := counts[: _BATCH if _BATCH * cost <= self.scope["steps"] else 1]:
            self.charge(len(batch) * cost)
            counts = counts[len(batch) :]
            yield batch

    def charge_array(self, elements: int, per_step: int = ELEMENTS_PER_STEP) -> None:
        self.array_work += elements
        self.charge(_ARRAY_COST + elements // per_step)

    def print(self, text: str) -> None:
        self.charge(_PRINT_COST + len(text) // 8)
        if self._write is None:
            self.memory.reserve(len(text))
            self.output.write(text)
        else:
            self._write(text)

    def fresh_name(self, hint: str) -> str:
        return f"{hint}{next(self._serials)}"

    def bind(self, hint: str, value: object) -> str:
        """A name by which generated code can refer to an object."""
        if id(value) not in self._bound:
            self._bound[id(value)] = name = self.fresh_name(f"_{hint}_")
            self.scope[name] = value
        return self._bound[id(value)]

    def defer(self, generate: Callable[[str], Callable[..., Any]]) -> str:
        """The name of a function that is made when first called, given that name."""
        name = self.fresh_name("function")

        def first_call(*arguments: Any) -> Any:
            if self.scope[name] is first_call:
                self.scope[name] = generate(name)
            return self.scope[name](*arguments)

        self.scope[name] = first_call
        return name

    def load(self, name: str, code: Compiler) -> Callable[..., Any]:
        """Execute a definition. Unlike `Code.build`, this keeps little once the run is over."""
        source = "\n".join(code.lines) + "\n"
        compiled = (_remembered if len(source) < _LONGEST_REMEMBERED else _compiled)(source)
        filename = compiled.co_filename
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        self._ops_by_line[filename] = code.ops_by_line
        exec(compiled, self.scope)
        function: Callable[..., Any] = self.scope[name]
        return function

    def function_name(self, op: ir.Op, result_count: int) -> str:
        """The name of the Python function for an isolated op's region."""

        def generate(name: str) -> Callable[..., Any]:
            if isinstance(op, Function) and op.regions[0].is_empty:
                return external(self, op)
            return self.load(name, Compiler(self, op).function(name, result_count))

        if op not in self._functions:
            self._functions[op] = self.defer(generate)
        return self._functions[op]

    def function_address(self, function: Function) -> int:
        if function not in self.globals:
            self.globals[function] = address = self.memory.allocate(0, "global")
            self._at_address[address] = function
        return int(self.globals[function])

    def function_at(self, address: int, arguments: int, results: int) -> Any:
        """The callee of an indirect call with so many arguments and results."""
        if (function := self._at_address.get(address)) is None:
            raise UndefinedBehavior("calls an address that is not a function's")
        signature = function.signature
        if not function.regions[0].is_empty:
            if (len(signature.inputs), len(signature.results)) != (arguments, results):
                raise UndefinedBehavior(f"calls a function of another type, '{signature}'")
        return self.scope[self.function_name(function, results)]

    def supervise(self, entry: ir.Op, work: Callable[[], T]) -> T:
        """Allow deep calls, and locate errors at the op whose line raised them."""
        try:
            with deep_recursion(more=MAX_CALL_DEPTH):
                result = work()
        except (RunError, RecursionError, MemoryError) as caught:
            ops = [entry, *self._running_ops(caught.__traceback__)]
            if isinstance(caught, RunError):
                error = caught
            elif isinstance(caught, MemoryError):
                error = BudgetExceeded("needs more memory than there is")
            else:
                error = BudgetExceeded(f"nests calls more than {MAX_CALL_DEPTH:,} deep")
                del ops[max(len(ops) - 1, 1) :]  # the call is to blame, not what its callee was at
            error.locate(ops[-1])
            if isinstance(error, UsesPoison):
                error.diagnostics[0].notes = unwritten_behind(ops[-1], self.memory.read_unwritten)
            error.output = self.output.getvalue()
            self._forget_sources()
            raise error.with_traceback(None) from None
        self._forget_sources()
        return result

    def _running_ops(self, traceback: TracebackType | None) -> Iterator[ir.Op]:
        while traceback is not None:
            if ops := self._ops_by_line.get(traceback.tb_frame.f_code.co_filename):
                yield ops[traceback.tb_lineno - 1]
            traceback = traceback.tb_next

    def _forget_sources(self) -> None:
        for filename in self._ops_by_line:
            linecache.cache.pop(filename, None)
