"""Printing a vector becomes printing its elements in loops."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import arith, scf, vector
from irkit.dialects.vector.lowering.building import constant, extract, require_modest_rank
from irkit.dialects.vector.matching import UNIT, reshaped
from irkit.dialects.vector.shapes import Dim, dims_of, vector_type
from irkit.lowerings.loops.vector_to_scf.control import Values, bounds_of, loop
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter

patterns = PatternSet()


def _widened(value: ir.Value, rewriter: Rewriter) -> ir.Value:
    """Integers of an odd width are extended, as back ends index such vectors badly."""
    type = vector_type(value)
    if not isinstance(element := type.element, ir.IntegerType):
        return value
    width = 1 << (max(8, element.width) - 1).bit_length()
    elements = ir.IntegerType(element.width), ir.IntegerType(width), element.replace(width=width)
    signless, wide, result = ([type.replace(element=each)] for each in elements)
    value = rewriter.emit(vector.BitCast(value, result_types=signless))
    if width != element.width:
        extend = arith.ExtUI if element.width == 1 or element.signedness == "u" else arith.ExtSI
        value = rewriter.emit(extend(value, result_types=wide))
    return rewriter.emit(vector.BitCast(value, result_types=result))


def _print_element(flat: ir.Value, dims: list[Dim], counters: Values, rewriter: Rewriter) -> None:
    place, stride = None, 1
    for dim, counter in zip(dims[::-1], counters[::-1], strict=True):
        term = rewriter.emit(arith.MulI(constant(ir.index, stride, rewriter), counter))
        place = term if place is None else rewriter.emit(arith.AddI(place, term))
        stride *= dim.size
    assert place is not None
    rewriter.insert(vector.Print(extract(flat, [place], rewriter), "no_punctuation"))


def _print_part(flat: ir.Value, dims: list[Dim], counters: Values, rewriter: Rewriter) -> None:
    """Print what is at the position that the counters of the enclosing loops make up."""
    if len(counters) == len(dims):
        _print_element(flat, dims, counters, rewriter)
        return
    _, end, step = bounds = bounds_of(dims[len(counters)], rewriter)
    last = rewriter.emit(arith.SubI(end, step))

    def body(counter: ir.Value, state: Values) -> Values:
        _print_part(flat, dims, [*counters, counter], rewriter)
        comma = ir.Block((), [vector.Print(punctuation="comma"), scf.Yield()])
        rewriter.insert(scf.If(rewriter.emit(arith.CmpI("ult", counter, last)), ir.Region(comma)))
        return state

    rewriter.insert(vector.Print(punctuation="open"))
    loop(bounds, (), body, rewriter)
    rewriter.insert(vector.Print(punctuation="close"))


@patterns.add
def print_elements(op: vector.Print, rewriter: Rewriter) -> Rewrite:
    """print v -> print "("; for i { print v[i]; print "," unless it is the last }; print ")" """
    if op.source is None or not isinstance(type := op.source.type, ir.VectorType):
        return None
    if type.rank > 1 and type.is_scalable:
        return Declined("a scalable vector of several dimensions cannot be flattened")
    require_modest_rank(op, type)
    flat = _widened(op.source, rewriter)
    if type.rank != 1:
        flat = rewriter.emit(reshaped(flat, ir.VectorType((type.size,), vector_type(flat).element)))
    _print_part(flat, dims_of(type) or [UNIT], (), rewriter)
    return vector.Print(punctuation=op.punctuation)
