"""The body of a reduction or a sort works on tensors of rank 0. A loop nest needs it on scalars."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, tensor
from irkit.dialects.linalg.maps import element_of
from irkit.lowerings.linalg.formulas import formula_of
from irkit.lowerings.linalg.scalars import Scalar, signless

if TYPE_CHECKING:
    from irkit.lowerings.linalg.rewriter import LinalgRewriter


def _is_scalar(value: ir.Value) -> bool:
    type = value.type
    return isinstance(type, ir.TensorType) and not type.shape


def scalar_of(rewriter: LinalgRewriter, value: ir.Value) -> Scalar:
    """The element of a tensor of rank 0. That of a constant is a constant."""
    known, element = rewriter.constant_of(value), element_of(value)
    if isinstance(known, ir.DenseElementsAttr) and not isinstance(element, ir.ComplexType):
        number = known.item().replace(type=signless(element))
        return Scalar(rewriter, rewriter.emit(arith.Constant(number)), element)
    return rewriter.element(value)


class _Copy:
    """Each value of the body stands as a scalar, as a tensor, or as both."""

    def __init__(self, rewriter: LinalgRewriter, scalars: dict[ir.Value, Scalar]) -> None:
        self.rewriter, self.scalars = rewriter, scalars
        self.tensors: dict[ir.Value, ir.Value] = {}

    def scalar(self, value: ir.Value) -> Scalar:
        if value not in self.scalars:
            self.scalars[value] = scalar_of(self.rewriter, self.tensors.get(value, value))
        return self.scalars[value]

    def add(self, op: ir.Op) -> None:
        if op.is_constant and self._is_real_scalar(op.results[0]):
            return
        if (formula := formula_of(op)) and all(map(_is_scalar, op.operands)):
            found = formula(*map(self.scalar, op.operands))
            self.scalars[op.results[0]] = found.read_as(element_of(op.results[0]))
        else:
            self._keep_on_tensors(op)

    def _is_real_scalar(self, value: ir.Value) -> bool:
        is_dense = isinstance(self.rewriter.constant_of(value), ir.DenseElementsAttr)
        return is_dense and _is_scalar(value) and not isinstance(element_of(value), ir.ComplexType)

    def _keep_on_tensors(self, op: ir.Op) -> None:
        """The copy gets its turn later, like any op that a pattern makes."""
        rewriter = self.rewriter
        for value in [value for inner in op.walk() for value in inner.operands]:
            is_skipped = value.block is op.block and self._is_real_scalar(value)
            if value not in self.tensors and (value in self.scalars or is_skipped):
                boxed = rewriter.emit(tensor.FromElements.of([self.scalar(value).value], ()))
                self.tensors[value] = rewriter.cast(boxed, value.type)
        rewriter.insert(op.clone(self.tensors))


def call(rewriter: LinalgRewriter, body: ir.Region, *arguments: Scalar) -> list[Scalar]:
    """Emit a copy of the body. Its arguments may have wider types than the scalars given."""
    pairs = zip(body.arguments, arguments, strict=True)
    copy = _Copy(rewriter, {formal: actual.to(element_of(formal)) for formal, actual in pairs})
    *ops, end = body.entry.ops
    for op in ops:
        copy.add(op)
    return list(map(copy.scalar, end.operands))
