"""Vectors that are built from scalars, one way or another."""

from __future__ import annotations

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import arith, vector
from irkit.dialects.vector.matching import delinear, fixed_position, linear, reshaped
from irkit.dialects.vector.parts import MOST_WRITTEN_OUT, Part
from irkit.dialects.vector.shapes import vector_type
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify


@simplify.add
def extract_given_elements(op: vector.Extract, rewriter: Rewriter) -> Rewrite:
    """from_elements(xs)[i] -> from_elements(some of xs)"""
    given = op.source.op
    if not isinstance(given, vector.FromElements) or not isinstance(op.result.type, ir.VectorType):
        return None
    if fixed_position(op) is None:
        return None
    chosen = [given.operands[number] for number in Part.of(op).numbers()]
    return vector.FromElements(chosen, result_types=[op.result.type])


@simplify.add
def transpose_given_elements(op: vector.Transpose, rewriter: Rewriter) -> Rewrite:
    """transpose(from_elements(xs)) -> from_elements(xs in another order)"""
    given = op.source.op
    if not isinstance(given, vector.FromElements):
        return None
    elements, shape, order = given.elements, vector_type(op.source).shape, op.permutation
    result = vector_type(op.result)

    def place(number: int) -> int:
        position = delinear(number, shape)
        return linear([position[dim] for dim in order], result.shape)

    moved = [elements[number] for number in sorted(range(len(elements)), key=place)]
    return vector.FromElements(moved, result_types=[result])


@simplify.add
def reassemble_extracted(op: vector.FromElements, rewriter: Rewriter) -> Rewrite:
    """from_elements(v[i, 0], v[i, 1], ...) -> shape_cast(v[i])"""
    first, count = op.elements[0].op, len(op.elements)
    if not isinstance(first, vector.Extract) or (start := fixed_position(first)) is None:
        return None
    source, shape = first.source, vector_type(first.source).shape
    depth, size = len(shape), 1
    while depth and start[depth - 1] == 0 and size < count:
        depth, size = depth - 1, size * shape[depth - 1]
    if size != count or any(vector_type(source).scalable[depth:]):
        return None
    for number, element in enumerate(op.elements, linear(start, shape)):
        read = element.op
        if not isinstance(read, vector.Extract) or read.source is not source:
            return None
        if fixed_position(read) != delinear(number, shape):
            return None
    return reshaped(rewriter.emit_folded(vector.Extract.at(source, start[:depth])), op.result.type)


def _whole_chain(last: vector.Insert) -> list[vector.Insert] | None:
    """The inserts that lead to one, latest first, if each has a fixed position and no other use."""
    chain = [last]
    while fixed_position(chain[-1]) is not None:
        earlier = chain[-1].dest.op
        if not isinstance(earlier, vector.Insert):
            return chain
        if not earlier.result.has_one_use:
            break
        chain.append(earlier)
    return None


@simplify.add
def inserts_as_elements(op: vector.Insert, rewriter: Rewriter) -> Rewrite:
    """inserts that together replace every element -> from_elements"""
    type = vector_type(op.result)
    if type.is_scalable or type.size > MOST_WRITTEN_OUT:
        return None
    if any(isinstance(user, vector.Insert) and user.dest is op.result for user in op.result.users):
        return Declined("the chain of inserts goes on")
    written: set[int] = set()
    needed = []
    for insert in _whole_chain(op) or ():
        if len(written) < type.size:
            needed.append((insert.value, numbers := Part.of(insert).numbers()))
            written.update(numbers)
    if len(written) < type.size:
        return None
    elements: dict[int, ir.Value] = {}
    for value, numbers in reversed(needed):
        is_vector = isinstance(value.type, ir.VectorType)
        scalars = rewriter.insert(vector.ToElements(value)).elements if is_vector else [value]
        elements.update(zip(numbers, scalars, strict=True))
    return vector.FromElements([elements[n] for n in range(type.size)], result_types=[type])


_WHEN_LESS = {"ult": True, "ule": True, "ne": True, "uge": False, "ugt": False, "eq": False}


@simplify.add
def compare_step(op: vector.Step, rewriter: Rewriter) -> None:
    """step < splat c -> splat true, if c is past the last index; likewise for other predicates"""
    type = vector_type(op.result)
    for user in () if type.is_scalable else op.result.users:
        if not isinstance(user, arith.CmpI) or user.predicate not in _WHEN_LESS:
            continue
        least = type.size - 1 if user.predicate in ("ule", "ugt") else type.size
        if (bound := integer_of(user.rhs)) is not None and bound >= least:
            rewriter.replace(user, arith.Constant.of(user.result.type, _WHEN_LESS[user.predicate]))
            return
