"""Ways to make a module smaller. Each changes an op or leaves it, and may leave invalid IR."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Branch, Call, Function
from irkit.ir import registry
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.rewrite import Rewriter
from irkit.rewrite.folding import make_constant
from irkit.rewrite.regions import erase_unreachable_blocks
from irkit.text.syntax.templates import unknown_type

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

Select = Callable[[ir.Op], list[ir.Op]]
Edit = Callable[[ir.Op], None]
Source = Callable[[ir.Op, ir.Type], ir.Value | None]
"""Finds or makes a value of a type, to use in place of an op."""

_REACH = 50
"""How many values to look back through for one of the right type."""


def _earlier_values(op: ir.Op) -> Iterator[ir.Value]:
    """Values that dominate an op, nearest first."""
    while (block := op.block) is not None:
        earlier = op.prev
        while earlier is not None:
            yield from earlier.results
            earlier = earlier.prev
        yield from reversed(block.arguments)
        if block.parent is None or block.parent.is_isolated:
            return
        op = block.parent


def _operand(position: int, op: ir.Op, type: ir.Type) -> ir.Value | None:
    fitting = [value for value in op.operands if value.type is type]
    return fitting[position] if position < len(fitting) else None


def _nearest(op: ir.Op, type: ir.Type) -> ir.Value | None:
    nearby = zip(range(_REACH), _earlier_values(op), strict=False)
    return next((value for _, value in nearby if value.type is type), None)


def _constant(number: int, op: ir.Op, type: ir.Type) -> ir.Value | None:
    element = ir.element_type(type)
    if not isinstance(element, NUMBER_TYPES):
        return None
    scalar = (
        ir.FloatAttr.of(element, number)
        if isinstance(element, ir.FloatType)
        else ir.IntegerAttr(element, number)
    )
    value: ir.Attribute = scalar
    if isinstance(type, ir.VectorType | ir.TensorType) and type.is_static:
        value = ir.DenseElementsAttr.splat(type, scalar)
    elif type is not element:
        return None
    made = make_constant(value, type, "llvm" if op.dialect == "llvm" else "arith")
    return Rewriter(op).emit(made) if made else None


def _any_value(op: ir.Op, type: ir.Type) -> ir.Value | None:
    return _operand(0, op, type) or _constant(0, op, type) or _nearest(op, type)


def set_inputs(function: Function) -> None:
    inputs = ir.types_of(function.regions[0].arguments)
    function.set_attribute("function_type", ir.FunctionType(inputs, function.signature.results))
    function.set_attribute("arg_attrs", None)


def has_plain_type(op: ir.Op) -> bool:
    is_plain = isinstance(op.attributes.get("function_type"), ir.FunctionType)
    return is_plain and isinstance(op, Function) and not op.regions[0].is_empty


def _new_argument(op: ir.Op, type: ir.Type) -> ir.Value | None:
    """For what no constant can stand for. Not in @main, which is run without arguments."""
    function = next((outer for outer in op.ancestors() if isinstance(outer, Function)), None)
    if function is None or not has_plain_type(function) or isinstance(type, NUMBER_TYPES):
        return None
    if symbol_name(function) == "main" or type is unknown_type:
        return None
    argument = function.regions[0].entry.add_argument(type)
    set_inputs(function)
    return argument


def _replace(source: Source, op: ir.Op) -> None:
    used = [result for result in op.results if result.is_used]
    values = [source(op, result.type) for result in used]
    if None not in values:
        for result, value in zip(used, filter(None, values), strict=True):
            result.replace_uses(value)
        op.erase()


def erase_unused(op: ir.Op) -> None:
    if not op.is_used:
        op.erase()


def erase_with_inputs(op: ir.Op) -> None:
    """With all that only it needed."""
    pending = [op]
    while pending:
        if (op := pending.pop()).block is not None and not op.is_used:
            pending += [v.op for inner in op.walk() for v in inner.operands if v.op is not None]
            op.erase()


def _inline(op: ir.Op, body: ir.Block, arguments: Sequence[ir.Value | None]) -> None:
    """Put a block's ops in place of `op`, whose results become what the block ends with."""
    if None in arguments:
        return
    rewriter, end = Rewriter(op), body.last
    rewriter.inline_block(body, list(filter(None, arguments)))
    passed = list(end.operands) if end else []
    for result in reversed(op.results):
        fitting = [i for i, value in enumerate(passed) if value.type is result.type]
        if fitting:
            result.replace_uses(passed.pop(fitting[-1]))
    if end is not None and (end.is_terminator or not (end.is_registered or end.results)):
        end.erase()
    _replace(_any_value, op)


def _unwrap(position: int, op: ir.Op) -> None:
    """A loop becomes one trip, and a conditional one of its sides."""
    body, spare = op.regions[position].entry, list(op.operands)
    arguments: list[ir.Value | None] = []
    for argument in reversed(body.arguments):
        fitting = [i for i, value in enumerate(spare) if value.type is argument.type]
        is_counter = argument.index == 0 and len(body.arguments) > len(op.results)
        chosen = spare.pop(fitting[0 if is_counter else -1]) if fitting else None
        arguments.insert(0, chosen or _any_value(op, argument.type))
    _inline(op, body, arguments)


def _can_unwrap(position: int, op: ir.Op) -> bool:
    return position < len(op.regions) and op.regions[position].has_one_block and not op.is_isolated


def _inline_call(call: ir.Op) -> None:
    assert isinstance(call, Call)
    callee = ir.SymbolTables().lookup(call, call.target) if isinstance(call.target, str) else None
    if isinstance(callee, Function) and callee.regions[0].has_one_block:
        if not callee.contains(call) and users_of(callee) == [call]:
            _inline(call, callee.regions[0].entry, call.call_arguments)
            callee.erase()


def users_of(symbol: ir.Op) -> list[ir.Op]:
    name, ops = symbol_name(symbol), symbol.parent.walk() if symbol.parent else []
    return [op for op in ops if any(found.root == name for found in symbol_references(op))]


def _drop_unused_arguments(function: ir.Op) -> None:
    assert isinstance(function, Function)
    entry = function.regions[0].entry
    if unused := {i for i, argument in enumerate(entry.arguments) if not argument.is_used}:
        for call in users_of(function):
            call.set_operands([v for i, v in enumerate(call.operands) if i not in unused])
        entry.erase_arguments(unused)
        set_inputs(function)


def _jump(position: int, branch: ir.Op) -> None:
    """Always go to one successor."""
    assert isinstance(branch, Branch) and branch.block and branch.block.region
    jump = registry.find_op("llvm.br" if branch.dialect == "llvm" else "cf.br")
    assert jump is not None
    region, target = branch.block.region, branch.successors[position]
    Rewriter(branch).insert(jump.create(branch.forwarded(position), successors=[target]))
    branch.erase()
    erase_unreachable_blocks(region.parent, region)


def _merge_successor(branch: ir.Op) -> None:
    assert isinstance(branch, Branch)
    if len((target := branch.successors[0]).incoming) == 1 and target is not branch.block:
        Rewriter(branch).inline_block(target, branch.forwarded(0))
        branch.erase()


def _is_symbol(op: ir.Op) -> bool:
    return symbol_name(op) is not None


def _is_statement(op: ir.Op) -> bool:
    return not op.is_terminator and not op.successors and not _is_symbol(op)


def _is_computed(op: ir.Op) -> bool:
    return op.is_used and not op.is_constant and not op.is_terminator


def _forks(op: ir.Op) -> bool:
    return isinstance(op, Branch) and len(op.successors) > 1


def unreferenced_symbols(module: ir.Op) -> list[ir.Op]:
    ops = module.walk()[1:]
    named = {
        name for op in ops for ref in symbol_references(op) for name in (ref.root, *ref.nested)
    }
    return [op for op in ops if _is_symbol(op) and symbol_name(op) not in named]


def among(fits: Callable[[ir.Op], bool]) -> Select:
    """The ops of a module that fit, last first, so that users go before what they use."""
    return lambda module: [op for op in module.walk()[:0:-1] if fits(op)]


EDITS: list[tuple[Select, Edit]] = [
    (among(lambda op: isinstance(op, Call)), partial(_replace, _any_value)),
    (among(lambda op: _is_statement(op) and not op.is_used), erase_with_inputs),
    (among(lambda op: _is_computed(op) and bool(op.regions)), partial(_replace, _any_value)),
    (among(_forks), partial(_jump, 0)),
    (among(_forks), partial(_jump, -1)),
    (among(_is_computed), partial(_replace, partial(_operand, 0))),
    (among(_is_computed), partial(_replace, partial(_operand, 1))),
    (among(lambda op: _is_statement(op) and not op.is_used), erase_unused),
    (among(partial(_can_unwrap, 0)), partial(_unwrap, 0)),
    (among(partial(_can_unwrap, 1)), partial(_unwrap, 1)),
    (among(lambda op: op.is_used), partial(_replace, _nearest)),
    (among(_is_computed), partial(_replace, partial(_constant, 0))),
    (among(_is_computed), partial(_replace, partial(_constant, 1))),
    (among(_is_computed), partial(_replace, partial(_constant, 3))),
    (among(lambda op: isinstance(op, Branch) and len(op.successors) == 1), _merge_successor),
    (among(lambda op: isinstance(op, Call)), _inline_call),
    (among(_is_computed), partial(_replace, _new_argument)),
    (among(has_plain_type), _drop_unused_arguments),
]
"""Which ops of a module to try, and what to do to each. Those that remove the most come first.

Symbols that nothing refers to are tried before these, and between them.
"""
