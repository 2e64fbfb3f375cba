"""Ops that compute each element by itself."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, stablehlo
from irkit.dialects.linalg.maps import element_of, shape_of
from irkit.lowerings.linalg.bodies import call
from irkit.lowerings.linalg.formulas import ELEMENTWISE, formula_of
from irkit.lowerings.linalg.rewriter import Read, any_shape, patterns, tensor_type, whole
from irkit.lowerings.linalg.scalars import Scalar, width_of
from irkit.rewrite import Declined, Rewrite

if TYPE_CHECKING:
    from irkit.lowerings.linalg.rewriter import LinalgRewriter


@any_shape.add(root=ELEMENTWISE)
def lower_elementwise(op: ir.Op, rewriter: LinalgRewriter) -> Rewrite:
    """f(a, b) -> generic ins(a, b) { yield f(x, y) }"""
    if (formula := formula_of(op)) is None:
        return Declined("it has no formula for complex numbers")
    return rewriter.compute(list(map(whole, op.operands)), formula)


@any_shape.add
def lower_map(op: stablehlo.Map, rewriter: LinalgRewriter) -> Rewrite:
    """map(a, b) { f } -> generic ins(a, b) { yield f(x, y) }"""
    reads = list(map(whole, op.operands))
    return rewriter.compute(reads, lambda *elements: call(rewriter, op.regions[0], *elements)[0])


@patterns.add
def lower_constant(op: stablehlo.Literal, rewriter: LinalgRewriter) -> Rewrite:
    """stablehlo.constant -> arith.constant"""
    value, [type] = op.value, rewriter.result_types
    assert isinstance(type, ir.TensorType)
    if type is value.type:
        return arith.Constant(value)
    if isinstance(value, ir.DenseElementsAttr):
        return arith.Constant(ir.DenseElementsAttr.of(type, value.data))
    return arith.Constant(value.replace(type=type))


@patterns.add
def lower_iota(op: stablehlo.Iota, rewriter: LinalgRewriter) -> Rewrite:
    """iota(d) -> generic { yield index(d) }"""
    element = element_of(op.result)
    return rewriter.compute([], lambda: rewriter.counters([op.iota_dimension])[0].to(element))


def _to_bits(x: Scalar) -> Scalar:
    if x.is_complex:
        return _joined([_to_bits(x.real), _to_bits(x.imaginary)])
    return x.bitcast(ir.IntegerType(x.width, "u"))


def _joined(parts: list[Scalar]) -> Scalar:
    """The first part has the lowest bits."""
    type, width = ir.IntegerType(sum(part.width for part in parts), "u"), parts[0].width
    return reduce(lambda high, low: high << width | low, [x.to(type) for x in reversed(parts)])


def _from_bits(bits: Scalar, type: ir.Type) -> Scalar:
    """From as many of the lowest bits as the type has."""
    if isinstance(type, ir.ComplexType):
        imaginary = _from_bits(bits >> width_of(type.element), type.element)
        return _from_bits(bits, type.element).with_imaginary(imaginary)
    return bits.to(ir.IntegerType(width_of(type), "u")).bitcast(type)


@patterns.add
def lower_bitcast(op: stablehlo.BitcastConvert, rewriter: LinalgRewriter) -> Rewrite:
    """bitcast_convert(a) -> generic { bitcast }, which splits or joins along the last dimension"""
    [source], element, rank = op.operands, element_of(op.result), len(shape_of(op.result))
    reads = [whole(source)]
    if tensor_type(source).rank > rank:
        parts = map(ir.AffineConstant, range(shape_of(source)[-1]))
        reads = [Read(source, [*range(rank), part]) for part in parts]

    def body(*parts: Scalar) -> Scalar:
        bits = _joined(list(map(_to_bits, parts)))
        if bits.width > width_of(element):
            bits = bits >> rewriter.counters([rank - 1])[0].to(bits.type) * width_of(element)
        return _from_bits(bits, element)

    return rewriter.compute(reads, body)
