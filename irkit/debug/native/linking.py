"""Connects lowered code to the interpreter, through one frame of memory that both know.

The entry finds its arguments there and leaves its result. So does a call of one of the runner's
functions, around a call of `irkit_callback` that says which call it is.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.native.memory import FRAME
from irkit.define.symbols import AroundMain
from irkit.dialects import llvm
from irkit.formats.llvm_ir import to_llvm_ir
from irkit.interpret.errors import Unsupported, located
from irkit.interpret.layouts import Layout
from irkit.interpret.running import find_entry
from irkit.interpret.runtime import from_libm
from irkit.ir import journal

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.define import Function

_FROM_C = frozenset(
    ["malloc", "calloc", "aligned_alloc", "realloc", "free", "memcpy", "memmove", "memset"]
)
"""With `libm`, all that compiled code may call by name."""


class Callback(NamedTuple):
    call: ir.Op
    callee: Function
    inputs: Sequence[ir.Type]
    results: Sequence[ir.Type]


class Linked(NamedTuple):
    text: str
    callbacks: Sequence[Callback]
    frame_size: int


def slots(types: Sequence[ir.Type]) -> list[tuple[int, ir.Type]]:
    """The address of each value in the frame."""
    return [(FRAME + at, type) for at, type in Layout.of_struct(types).placed_members()]


class _Builder:
    def __init__(self, block: ir.Block, before: ir.Op | None, sizes: list[int]) -> None:
        self._block, self._before, self._sizes = block, before, sizes

    def add(self, op: ir.Op) -> Sequence[ir.Value]:
        return self._block.insert(op, self._before).results

    def _pointers(self, types: Sequence[ir.Type]) -> list[ir.Value]:
        self._sizes.append(Layout.of_struct(types).size)
        numbers = [self.add(llvm.Constant.of(address, ir.i64))[0] for address, _ in slots(types)]
        return [self.add(llvm.IntToPtr(x, result_types=[llvm.ptr]))[0] for x in numbers]

    def load(self, types: Sequence[ir.Type]) -> list[ir.Value]:
        pairs = zip(self._pointers(types), types, strict=True)
        return [self.add(llvm.Load(at, alignment=1, result_types=[type]))[0] for at, type in pairs]

    def store(self, values: Sequence[ir.Value]) -> None:
        for value, at in zip(values, self._pointers(ir.types_of(values)), strict=True):
            self.add(llvm.Store(value, at, alignment=1))


def _is_provided(op: ir.Op) -> bool:
    """Whether the interpreter has to stand in for a function."""
    if not isinstance(op, llvm.Func) or not op.body.is_empty:
        return False
    return op.sym_name not in _FROM_C and from_libm(op.sym_name, op.signature) is None


def _is_declared(op: llvm.Global) -> bool:
    return op.value is None and op.initializer.is_empty and op.linkage.startswith("extern")


def _redirect_calls(module: ir.Op, callback: llvm.Func, sizes: list[int]) -> list[Callback]:
    symbols, found = ir.SymbolTables(), list[Callback]()
    for op in module.walk():
        if isinstance(op, llvm.Call) and isinstance(op.target, str) and op.block:
            callee = symbols.lookup(op, op.target)
            if isinstance(callee, llvm.Func) and _is_provided(callee):
                build = _Builder(op.block, op, sizes)
                build.store(op.call_arguments)
                build.add(llvm.Call.to(callback, build.add(llvm.Constant.of(len(found), ir.i64))))
                inputs, results = ir.types_of(op.call_arguments), ir.types_of(op.results)
                found.append(Callback(op, callee, inputs, results))
                op.replace_with(build.load(results))
        elif isinstance(op, llvm.AddressOf) and (named := symbols.lookup(op, op.global_name)):
            if _is_provided(named) or (isinstance(named, llvm.Global) and _is_declared(named)):
                with located(op):
                    raise Unsupported(f"refers to @{op.global_name}, which is not defined here")
    return found


def link(entry: Function) -> Linked:
    """Changes the entry's module."""
    module = entry.parent
    assert isinstance(entry, llvm.Func) and entry.block and module
    sizes, ops = [0], module.children()
    callback = llvm.Func("irkit_callback", llvm.FunctionType(llvm.void, (ir.i64,)))
    lists = [op for op in ops if isinstance(op, AroundMain)]
    with journal.recording(None):
        callbacks = _redirect_calls(module, callback, sizes)
        start = _Builder(body := ir.Block(), None, sizes)

        def call_each(names: Sequence[str]) -> None:
            for function in [find_entry(module, name) for name in names]:
                assert isinstance(function, llvm.Func)
                start.add(llvm.Call.to(function, []))

        arguments = start.load(entry.signature.inputs)
        call_each([name for op in lists for name in op.before_main()])
        results = start.add(llvm.Call.to(entry, arguments))
        call_each([name for op in lists for name in op.after_main()])
        start.store(results)
        start.add(llvm.Return())
        entry.block.insert(callback)
        entry.block.insert(
            llvm.Func("irkit_start", llvm.FunctionType(llvm.void, ()), ir.Region(body))
        )
    return Linked(to_llvm_ir(module), callbacks, max(sizes))
