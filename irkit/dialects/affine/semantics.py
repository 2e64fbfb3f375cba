"""Affine maps become Python expressions, on 64-bit integers.

As in the lowering to `arith`, a sum wraps and a product that overflows is poison.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.codegen import Code
from irkit.dialects import affine
from irkit.dialects.arith.semantics import combiner, neutral
from irkit.dialects.memref.semantics.access import emit_load, emit_store, emit_transfer
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.layouts import dense_strides, has_lanes
from irkit.interpret.loop_nests import index_maps
from irkit.interpret.loops import Counts, carry_through, grid_loop
from irkit.interpret.numbers import signed
from irkit.interpret.semantics import computes, elementwise, emits, leave, nothing
from irkit.interpret.terms import AFFINE_OPERATIONS, Term, bounds_of, lies_in, spelled

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.compiler import Compiler

_LIMIT = 1 << 63
_INDEX = -_LIMIT, _LIMIT - 1
_MOST_PARTS = 32

emits(affine.Yield)(leave)
emits(affine.Prefetch, affine.DmaWait)(nothing)
index_maps[affine.For.name] = lambda op: (op.lower, op.upper, affine.AppliedMap.of(op.step))
index_maps[affine.Apply.name] = lambda op: [(op.map, op.inputs)]
index_maps[affine.Load.name] = index_maps[affine.Store.name] = lambda op: [op.subscripts]


def _bad_divisor(divisor: int) -> None:
    raise UndefinedBehavior(f"divides by {divisor or 'zero'}")


def _evaluate(
    code: Code,
    exprs: Sequence[ir.AffineExpr],
    dims: int,
    inputs: Sequence[str],
    temporary: Callable[[], str],
    on_overflow: str,
) -> list[str]:
    """Add a line for each operation, as Python limits how deeply an expression may nest."""
    names: dict[ir.AffineExpr, str] = {}

    def wrapped(expr: ir.AffineExpr) -> str:
        name = names[expr]
        if isinstance(expr, ir.AffineBinary) and expr.operator != "*":
            wrap = code.bind("signed", signed)
            code.add(f"if not {-_LIMIT} <= {name} < {_LIMIT}: {name} = {wrap}({name}, 64)")
        return name

    for expr in [part for whole in exprs for part in whole.walk()]:
        if isinstance(expr, ir.AffineDim | ir.AffineSymbol):
            names[expr] = inputs[expr.position + dims * expr.is_symbolic]
        elif isinstance(expr, ir.AffineConstant):
            names[expr] = f"({expr.value})"
        elif isinstance(expr, ir.AffineBinary) and expr not in names:
            if expr.operator != "+":
                wrapped(expr.lhs)
                wrapped(expr.rhs)
            if expr.operator not in "+*":
                divisor = names[expr.rhs]
                if not (isinstance(expr.rhs, ir.AffineConstant) and expr.rhs.value > 0):
                    fail = code.bind("bad_divisor", _bad_divisor)
                    code.add(f"if {divisor} <= 0: {fail}({divisor})")
            names[expr] = temporary()
            sides = Term(names[expr.lhs], None), Term(names[expr.rhs], None)
            code.add(f"{names[expr]} = {AFFINE_OPERATIONS[expr.operator](*sides).text}")
            if expr.operator == "*":
                code.add(f"if not {-_LIMIT} <= {names[expr]} < {_LIMIT}: {on_overflow}")
    return [wrapped(expr) for expr in exprs]


def _used_inputs(
    exprs: Sequence[ir.AffineExpr], dims: int, inputs: Sequence[ir.Value]
) -> list[ir.Value]:
    """Poison in an input that the map ignores does no harm."""
    leaves = [e for whole in exprs for e in whole.walk()]
    used = [e for e in leaves if isinstance(e, ir.AffineDim | ir.AffineSymbol)]
    return [inputs[e.position + dims * e.is_symbolic] for e in used]


def _without_checks(
    code: Compiler, exprs: Sequence[ir.AffineExpr], dims: int, inputs: Sequence[ir.Value]
) -> list[str] | None:
    """An expression for each, if the ranges of the inputs show that nothing can go wrong."""
    terms: dict[ir.AffineExpr, Term | int] = {}
    for expr in [part for whole in exprs for part in whole.walk()]:
        if isinstance(expr, ir.AffineDim | ir.AffineSymbol):
            terms[expr] = code.term(inputs[expr.position + dims * expr.is_symbolic])
        elif isinstance(expr, ir.AffineConstant):
            terms[expr] = expr.value
        elif isinstance(expr, ir.AffineBinary):
            if expr.operator not in "+*" and not lies_in(terms[expr.rhs], 1, _LIMIT):
                return None
            terms[expr] = AFFINE_OPERATIONS[expr.operator](terms[expr.lhs], terms[expr.rhs])
        if len(terms) > _MOST_PARTS or not lies_in(terms[expr], *_INDEX):
            return None
    code.facts.bounds |= {spelled(terms[x]): bounds_of(terms[x]) or _INDEX for x in exprs}
    return [spelled(terms[expr]) for expr in exprs]


def _defined(
    code: Compiler, exprs: Sequence[ir.AffineExpr], dims: int, inputs: Sequence[ir.Value]
) -> list[str]:
    code.forbid_poison(_used_inputs(exprs, dims, inputs))
    if (plain := _without_checks(code, exprs, dims, inputs)) is not None:
        return plain
    fail = "raise UndefinedBehavior('has a product that overflows')"
    return _evaluate(code, exprs, dims, [code[value] for value in inputs], code.temporary, fail)


def _results(code: Compiler, applied: affine.AppliedMap) -> list[str]:
    return _defined(code, applied.map.results, applied.map.dims, applied.inputs)


def _extreme(code: Compiler, choose: Callable[..., Any], values: Sequence[str]) -> str:
    if len(values) == 1:
        return values[0]
    chosen = f"({choose.__name__}({', '.join(values)}))"
    lows, highs = zip(*[bounds_of(code.term(value)) or _INDEX for value in values], strict=True)
    code.facts.bounds[chosen] = choose(lows), choose(highs)
    return chosen


@emits(affine.Apply, affine.Min, affine.Max)
def apply(op: affine.MapEvaluation, code: Compiler) -> None:
    exprs, dims, type = op.map.results, op.map.dims, op.result.type
    if has_lanes(type):
        _apply_to_lanes(op, code)
        return
    poison = code.is_poison(_used_inputs(exprs, dims, op.inputs))
    choose = min if isinstance(op, affine.Min) else max
    if not poison and (plain := _without_checks(code, exprs, dims, op.inputs)):
        code.give(code.invariant(result := _extreme(code, choose, plain)))
        code.facts.bounds[code[op.result]] = bounds_of(code.term(result)) or _INDEX
        code.facts.defined.add(code[op.result])
        return
    with code.block(f"if {poison or False}"):
        code.give("None")
    with code.block("else"):
        inputs, fits = [code[value] for value in op.inputs], code.temporary()
        code.add(f"{fits} = True")
        values = _evaluate(code, exprs, dims, inputs, code.temporary, f"{fits} = False")
        code.give(f"{_extreme(code, choose, values)} if {fits} else None")


def lane_kernel(op: affine.MapEvaluation) -> Callable[..., Any]:
    """The map on one element of each input."""
    lane, exprs, dims = Code(), op.map.results, op.map.dims
    names = [f"x{i}" for i in range(len(op.inputs))]
    with lane.block(f"def kernel({', '.join(names)})"):
        for value in dict.fromkeys(_used_inputs(exprs, dims, op.inputs)):
            lane.add(f"if {names[op.inputs.index(value)]} is None: return None")
        (result,) = _evaluate(
            lane, exprs, dims, names, lambda: f"t{len(lane.lines)}", "return None"
        )
        lane.add(f"return {result}")
    return lane.build("kernel")


def _apply_to_lanes(op: affine.MapEvaluation, code: Compiler) -> None:
    kernel, type = lane_kernel(op), op.result.type
    if op.inputs:
        elementwise(op, code, kernel)
    elif isinstance(type, ir.VectorType):
        code.give(f"[{kernel()}] * {type.size}")
    elif isinstance(type, ir.TensorType) and type.is_static:
        from irkit.interpret.tensors import Tensor

        code.give_constant(Tensor.full(kernel(), ir.index, type.shape))
    else:
        raise Unsupported("cannot tell the shape of its result")


def _range(code: Compiler, lower: affine.AppliedMap, upper: affine.AppliedMap, step: int) -> Counts:
    if step <= 0:
        raise UndefinedBehavior(f"has the step {step}, which is not positive")
    start = _extreme(code, max, _results(code, lower))
    stop = _extreme(code, min, _results(code, upper))
    counts = f"range({start}, {stop}, {step})"
    return Counts.between(counts, code.term(start), code.term(stop), step)


@emits(affine.For)
def for_(op: affine.For, code: Compiler) -> None:
    carry_through(code, op.body, op.inits, _range(code, op.lower, op.upper, op.step))


@emits(affine.Parallel)
def parallel(op: affine.Parallel, code: Compiler) -> None:
    ranges = [_range(code, *axis) for axis in zip(op.lowers, op.uppers, op.steps, strict=True)]
    totals = list(zip(op.outputs, op.reductions, strict=True))
    if any(has_lanes(total.type) for total in op.outputs):
        raise Unsupported("reduces vectors, which cannot be run")
    parts = [code.temporary() for _ in totals]
    code.assign(op.outputs, [code.bind("neutral", neutral(kind, v.type)) for v, kind in totals])
    with grid_loop(code, op.body.arguments, ranges):
        code.region(op.body, parts)
        for (total, kind), part in zip(totals, parts, strict=True):
            combine = code.bind("combine", combiner(kind, total.type))
            code.assign([total], [f"{combine}({code[total]}, {part})"])


@emits(affine.If)
def if_(op: affine.If, code: Compiler) -> None:
    condition = op.condition
    values = _defined(code, condition.constraints, condition.dims, op.inputs)
    tests = [
        f"{value} {'==' if is_equality else '>='} 0"
        for value, is_equality in zip(values, condition.equalities, strict=True)
    ]
    code.if_else(" and ".join(tests) or "True", op.then, op.otherwise)


@emits(affine.Load)
def load(op: affine.Load, code: Compiler) -> None:
    emit_load(code, op.memref, _results(code, op.subscripts))


@emits(affine.Store)
def store(op: affine.Store, code: Compiler) -> None:
    emit_store(code, op.memref, _results(code, op.subscripts), op.value)


@emits(affine.VectorLoad, affine.VectorStore)
def vector_access(op: affine.VectorLoad | affine.VectorStore, code: Compiler) -> None:
    from irkit.dialects.vector.semantics.memory import load_vector, store_vector

    code.forbid_poison([op.memref])
    indices = f"[{', '.join(_results(code, op.subscripts))}]"
    types = [code.bind("type", value.type) for value in (op.memref, op.transferred)]
    arguments = code.join([code.bind("machine", code.machine), op.memref, indices, *types])
    if isinstance(op, affine.VectorLoad):
        code.give(f"{code.bind('load_vector', load_vector)}({arguments})")
    else:
        code.add(f"{code.bind('store_vector', store_vector)}({arguments}, {code[op.value]})")


@emits(affine.DmaStart)
def dma_start(op: affine.DmaStart, code: Compiler) -> None:
    ends = [(end.memref, _results(code, end.subscripts)) for end in (op.source, op.destination)]
    emit_transfer(code, ends, op.counts)


def _inner_sizes(basis: Sequence[int], axes: int) -> Sequence[int]:
    return basis[len(basis) + 1 - axes :]


@computes(affine.DelinearizeIndex, axes=lambda op: len(op.results))
def delinearize(linear_index: int | None, basis: Sequence[int], axes: int) -> object:
    sizes, rest, coordinates = _inner_sizes(basis, axes), linear_index, list[int | None]()
    if min(sizes, default=1) <= 0:
        raise UndefinedBehavior(f"has the basis {list(basis)}, which is not positive")
    if math.prod(sizes) >= _LIMIT:
        raise UndefinedBehavior(f"has the basis {list(basis)}, whose product overflows")
    for size in reversed(sizes):
        rest, coordinate = (None, None) if rest is None else divmod(rest, size)
        coordinates.append(coordinate)
    return [rest, *reversed(coordinates)] if sizes else rest


def _are_inside(coordinates: Sequence[int], basis: Sequence[int]) -> bool:
    """What `disjoint` promises. The outermost coordinate may be negative."""
    pairs = zip(reversed(coordinates), reversed(basis), strict=False)
    return all(index < size for index, size in pairs) and min(coordinates[1:], default=0) >= 0


@computes(affine.LinearizeIndex)
def linearize(
    multi_index: Sequence[int | None], basis: Sequence[int], disjoint: bool
) -> int | None:
    coordinates = [index for index in multi_index if index is not None]
    if len(coordinates) < len(multi_index) or (disjoint and not _are_inside(coordinates, basis)):
        return None
    strides = dense_strides([1, *_inner_sizes(basis, len(coordinates))])
    terms = [index * stride for index, stride in zip(coordinates, strides, strict=False)]
    # The terms may be added in any order, so no partial sum may overflow.
    extremes = sum([min(term, 0) for term in terms]), sum([max(term, 0) for term in terms])
    fits = all(-_LIMIT <= number < _LIMIT for number in (*strides, *extremes))
    return sum(terms) if fits else None
