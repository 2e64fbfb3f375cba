"""The side table of what ops do. Each dialect's `semantics` module fills it, and so may users.

`@scalar` (see `scalars`) suits an elementwise op, `@computes` any other op without regions, and
`@emits` an op that needs lines of its own in the generated code.
"""

from __future__ import annotations

from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeVar

from irkit import ir
from irkit.define import Branch, Call, Function
from irkit.define.versions import Evolving
from irkit.interpret.errors import Unsupported
from irkit.interpret.inlining import emit_inline
from irkit.interpret.layouts import has_lanes
from irkit.interpret.scalars import kernel_of, name_of, note_scope, scalars
from irkit.interpret.views import views_of
from irkit.ir import registry
from irkit.ir.operands import ManyOperands
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.compiler import Compiler

    Emitter = Callable[[Any, Compiler], None]
    Decorated = TypeVar("Decorated", bound=Callable[..., Any])

emitters: Table[str, Emitter] = registry.semantics_table()
_families: dict[type, Emitter] = {}


def emits(*classes: type[ir.Op] | str) -> Callable[[Decorated], Decorated]:
    """Register `function(op, code)`, which adds the op's lines to a `Compiler`."""

    def register(function: Decorated) -> Decorated:
        for cls in classes:
            emitters[name_of(cls)] = function
        return function

    return register


def emits_family(base: type[ir.Op]) -> Callable[[Decorated], Decorated]:
    """Like `emits`, for every op that derives from a class and has no semantics of its own."""

    def register(function: Decorated) -> Decorated:
        _families[base] = function
        return function

    return register


def computes(
    *classes: type[ir.Op] | str, **derived: Callable[[Any], Any]
) -> Callable[[Decorated], Decorated]:
    """Register a function that gives an op's result, or a sequence if there are several.

    Each parameter is filled by its name: `op`, `machine`, a key of `derived`, a field of the op, or
    a field and `_type`. Operands arrive as their values at run time. Poison in one is undefined
    behaviour, unless the parameter is annotated `| None`. A tensor arrives as a `tensors.Tensor`.
    One may be returned as such or as an array, and is held against the static sizes of its type.
    """

    def register(function: Decorated) -> Decorated:
        note_scope(function)
        parameters = function.__code__.co_varnames[: function.__code__.co_argcount]

        def emit(op: ir.Op, code: Compiler) -> None:
            arguments = []
            for name in parameters:
                operands: list[ir.Value] = []
                given = derived[name](op) if name in derived else _field(op, name, code)
                arguments.append(_argument(code, name, given, operands))
                if not views_of(function)[name].takes_poison:
                    code.forbid_poison([v for v in operands if not has_lanes(v.type)])
            code.give(f"{code.bind('compute', function)}({', '.join(arguments)})")
            for result in op.results:
                if isinstance(result.type, ir.BaseTensorType):
                    from irkit.interpret.tensors.values import fitting

                    code.assign([result], [code.call(fitting, result, result.type)])

        for cls in classes:
            emitters[name_of(cls)] = emit
        return function

    return register


def _field(op: ir.Op, name: str, code: Compiler) -> Any:
    if name in ("op", "machine"):
        return op if name == "op" else code.machine
    if name.endswith("_type") and not hasattr(op, name):
        return getattr(op, name.removesuffix("_type")).type
    return getattr(op, name)


def _argument(code: Compiler, name: str, given: Any, operands: list[ir.Value]) -> str:
    if isinstance(given, ir.Value):
        operands.append(given)
        return code[given]
    is_list = isinstance(given, tuple | list | ManyOperands)
    if is_list and any(isinstance(item, ir.Value) for item in given):
        return f"({', '.join([_argument(code, name, item, operands) for item in given])},)"
    return code.bind(name, given)


def emitter_for(op: ir.Op) -> Emitter:
    if not op.is_registered and issubclass(registry.find_op(op.name) or ir.Op, Evolving):
        raise Unsupported("is not in the form that MLIR 22 gives it, so it cannot be run")
    if emitter := emitters.find(op.name):
        if not op.is_registered and registry.is_open(op.dialect) and registry.find_op(op.name):
            raise Unsupported("is kept as text, since it is not spelled as declared")
        return emitter
    if op.name in scalars:
        return elementwise
    for base in type(op).__mro__ if op.is_registered else ():
        registry.load_part_beside(base, "semantics")
        if base in _families:
            return _families[base]
    raise Unsupported("has no semantics, so it cannot be run")


def elementwise(op: ir.Op, code: Compiler, kernel: Callable[..., Any] | None = None) -> None:
    """Apply a kernel to scalars, or lane by lane."""
    if isinstance(op.operands[0].type, ir.BaseMemRefType):
        raise Unsupported("has no defined meaning on memrefs")
    if any(isinstance(value.type, ir.BaseTensorType) for value in op.operands):
        from irkit.interpret.tensors.elementwise import emit_on_tensors

        emit_on_tensors(op, code, kernel)
        return
    shaped = [has_lanes(value.type) for value in op.operands]
    if not any(shaped):
        if kernel or not code.facts.is_hot or not emit_inline(op, code):
            code.give(f"{code.bind('kernel', kernel or kernel_of(op))}({code.join(op.operands)})")
        return
    columns = [
        code[value] if is_shaped else f"{code.bind('repeat', repeat)}({code[value]})"
        for value, is_shaped in zip(op.operands, shaped, strict=True)
    ]
    lanes = f"map({code.bind('kernel', kernel or kernel_of(op))}, {', '.join(columns)})"
    code.give(f"list({lanes})" if len(op.results) == 1 else f"map(list, zip(*{lanes}))")


# Emitters that several dialects share


def leave(op: ir.Op, code: Compiler) -> None:
    """For a terminator that hands its operands to the enclosing op."""
    code.leave(op.operands)


def forward(op: ir.Op, code: Compiler) -> None:
    """For an op whose results are its operands."""
    code.assign(op.results, op.operands)


def nothing(op: ir.Op, code: Compiler) -> None:
    """For a hint."""


def branch(op: Branch, code: Compiler) -> None:
    """For a jump, or a fork on the first operand."""
    if len(op.successors) == 1:
        code.jump(op.successors[0], op.forwarded(0))
        return
    code.forbid_poison(op.operands[:1], "branches on")
    for position, header in enumerate((f"if {code[op.operands[0]]}", "else")):
        with code.block(header):
            code.jump(op.successors[position], op.forwarded(position))


def function_named(op: ir.Op, name: str, code: Compiler) -> Function:
    function = code.machine.symbols.lookup(op, name)
    if not isinstance(function, Function):
        raise Unsupported(f"refers to @{name}, which is not a function")
    return function


def call(op: Call, code: Compiler) -> None:
    target, arguments, results = op.target, op.call_arguments, len(op.results)
    if isinstance(target, str):
        function = function_named(op, target, code)
        callee = code.machine.function_name(function, results)
        if not function.regions[0].is_empty:
            arguments = arguments[: len(function.signature.inputs)]  # the rest are variadic
    else:
        code.forbid_poison([target], "calls")
        find = code.bind("function_at", code.machine.function_at)
        callee = f"{find}({code[target]}, {len(arguments)}, {results})"
    if not isinstance(target, str) or function.regions[0].is_empty:
        code.add(f"{code.bind('machine', code.machine)}.caller = {code.bind('call', op)}")
    code.give(f"{callee}({code.join(arguments)})")
