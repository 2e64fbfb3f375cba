"""Static sizes spread from one operand to the others, and through casts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import linalg, tensor
from irkit.dialects.linalg.building import cast_to, fit, with_operands
from irkit.dialects.linalg.maps import projected_loops
from irkit.dialects.tensor.matching import before_forgetting
from irkit.dialects.tensor.types import keeps_static_sizes
from irkit.ir.shaped import compatible_shapes
from irkit.rewrite import Decline, Declined, Rewrite, Rewriter, simplify

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.define import DestinationStyle


def retyped(
    op: DestinationStyle, operands: Sequence[ir.Value], types: Sequence[ir.Type], rewriter: Rewriter
) -> list[ir.Value]:
    """The results of `op` on `operands` cast to `types`, as the types that its results have."""
    operands = [cast_to(value, type, rewriter) for value, type in zip(operands, types, strict=True)]
    new = rewriter.insert(with_operands(op, operands))
    pairs = zip(new.results, op.results, strict=True)
    return [cast_to(result, old.type, rewriter) for result, old in pairs]


def _inferred(op: linalg.Structured, types: Sequence[ir.Type]) -> list[ir.Type]:
    """Each type with the sizes that the others give for its loops."""
    loops = list(map(projected_loops, op.indexing_maps))
    if None in loops:
        return list(types)
    known: dict[int, int] = {}
    for type, own in zip(types, loops, strict=True):
        if isinstance(type, ir.TensorType) and own:
            known = {i: n for i, n in zip(own, type.shape, strict=True) if n != ir.DYNAMIC} | known

    def refined(type: ir.Type, own: list[int] | None) -> ir.Type:
        if not isinstance(type, ir.TensorType) or not own:
            return type
        pairs = zip(own, type.shape, strict=True)
        return type.replace(
            shape=tuple([known.get(i, n) if n == ir.DYNAMIC else n for i, n in pairs])
        )

    return list(map(refined, types, loops))


def _checked(op: linalg.Structured, types: Sequence[ir.Type]) -> Sequence[ir.Type]:
    """Operand types that are as static as `types`, and valid together."""
    if not fit(op.indexing_maps, _inferred(op, types), len(op.iterator_types)):
        raise Decline("the static sizes disagree")
    # The verifiers of `map` and its kin want each size to be static everywhere or nowhere.
    return _inferred(op, types) if isinstance(op, linalg.Primitive) else types


@simplify.add
def absorb_operand_casts(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """op(cast(t)) -> cast(op(t)), for casts that only forget sizes"""
    operands = tuple(map(before_forgetting, op.operands))
    if operands == op.operands:
        return None
    return retyped(op, operands, _checked(op, ir.types_of(operands)), rewriter)


@simplify.add
def infer_static_sizes(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """A size that one operand gives is cast onto the others that share its loop."""
    types = ir.types_of(op.operands)
    if all(type.is_static for type in types if isinstance(type, ir.TensorType)):
        return None
    if (inferred := tuple(_inferred(op, types))) == types:
        return None
    return retyped(op, op.operands, _checked(op, inferred), rewriter)


@simplify.add
def cast_init_instead(op: tensor.Cast, rewriter: Rewriter) -> Rewrite:
    """cast(op outs(t)) -> op outs(cast(t)), for a cast that asserts sizes"""
    nest = op.source.op
    if not isinstance(nest, linalg.Structured):
        return None
    if not keeps_static_sizes(op.source.type, op.result.type):
        return Declined("the cast forgets a size")
    if nest.block is not op.block:
        return Declined("the cast may not run whenever the op does")
    types, number = list(ir.types_of(nest.operands)), op.source.index
    types[nest.tied_positions()[number]] = op.result.type
    with rewriter.at(nest):
        results = retyped(nest, nest.operands, _checked(nest, types), rewriter)
    nest.replace_with(results)
    return cast_to(before_forgetting(results[number]), op.result.type, rewriter)


@simplify.add
def absorb_softmax_casts(op: linalg.Softmax, rewriter: Rewriter) -> Rewrite:
    """softmax(cast(t)) -> cast(softmax(t)), for casts that only forget sizes"""
    operands = tuple(map(before_forgetting, op.operands))
    if operands == op.operands:
        return None
    if not compatible_shapes(types := ir.types_of(operands)):
        return Declined("the static sizes disagree")
    return retyped(op, operands, types, rewriter)
