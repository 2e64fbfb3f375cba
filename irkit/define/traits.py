"""Traits: base classes that state a property of an op, and check it."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from irkit import ir
from irkit.define.inference import InferType
from irkit.define.rules import Rule, UniformTypes
from irkit.define.stages import runs_first, signature_only
from irkit.ir import registry
from irkit.ir.shaped import compatible_shapes

if TYPE_CHECKING:
    from collections.abc import Sequence


class NoEffects(ir.Op):
    """Leaves memory alone, so it goes if unused. It may still trap, as a division does."""

    effects = ir.NO_EFFECT


class Pure(NoEffects):
    """Has no effects and is safe to run speculatively."""

    def is_speculatable(self) -> bool:
        return True


class RecursiveEffects(ir.Op):
    """Does to memory only what the ops in its regions do."""

    effects = ir.NO_EFFECT
    has_recursive_effects = True


class Commutative(ir.Op):
    """The order of its operands does not matter. Folding moves constants to the right."""

    is_commutative = True


class Terminator(ir.Op):
    """Ends a block."""

    is_terminator = True

    def verify(self) -> None:
        if self._next is not None:
            raise ir.Invalid("must be the last operation in the parent block")


class ReturnLike(Terminator):
    """Hands its operands to the op that encloses it."""


class LeavesFunction(ReturnLike):
    """Returns from the function around it, however deep in other ops it stands."""


class TiedToFrame(ir.Op):
    """Its meaning depends on which function it is in, so that function is never inlined."""


class IsolatedFromAbove(ir.Op):
    """Its regions use no value from outside, so passes can run on it alone."""

    is_isolated = True


class NoTerminator(ir.Op):
    needs_terminators = False


class GraphRegions(ir.Op):
    """In its regions a use may come before the definition."""

    has_graph_regions = True


class KeepsBlocks(ir.Op):
    """Its blocks have roles by position, so they must stay even if nothing reaches them."""


class AffineScope(ir.Op):
    """Values defined at the top of its regions count as affine symbols."""


class AllocationScope(ir.Op):
    """Stack allocations made inside it are freed when it ends."""


class NamesResult(ir.Op):
    """Its result is printed under the op's own name, as `%alloc`, or else as `result_name`."""

    result_name: ClassVar[str] = ""

    def result_names(self) -> Sequence[str]:
        return (self.result_name or self.name.partition(".")[2],)


class HasParent(ir.Op):
    """Must stand directly inside one of the ops named in `parents`."""

    parents: ClassVar[tuple[str, ...]]

    @runs_first
    def verify(self) -> None:
        parent = self.parent
        if parent is None or parent.name not in self.parents:
            choice = "to be one of " if len(self.parents) > 1 else ""
            raise ir.Invalid(f"expects parent op {choice}'{', '.join(self.parents)}'")


class NoRegionArguments(ir.Op):
    @runs_first
    def verify(self) -> None:
        for position, region in enumerate(self._regions):
            if region._first is not None and region._first._arguments:
                which = f"region #{position}" if len(self._regions) > 1 else "region"
                raise ir.Invalid(f"{which} should have no arguments")


class SingleBlock(ir.Op):
    """Each region has at most one block."""

    @runs_first
    def verify(self) -> None:
        for position, region in enumerate(self._regions):
            block = region._first
            if block is not region._last:
                raise ir.Invalid(f"expects region #{position} to have 0 or 1 blocks")
            if block is not None and block._first is None and self.needs_terminators:
                raise ir.Invalid("expects a non-empty block")


class ImplicitTerminator(SingleBlock):
    """Its blocks end in the op named by `terminator`, which the custom form may leave out."""

    terminator: ClassVar[str]

    @classmethod
    def make_terminator(cls) -> ir.Op:
        terminator = registry.find_op(cls.terminator)
        assert terminator is not None, f"no op is called '{cls.terminator}'"
        return terminator.create()

    @classmethod
    def terminate(cls, region: ir.Region) -> ir.Region:
        """Add the block and the terminator, if they were left out."""
        block = region._last or region.insert(ir.Block())
        last = block._last
        if last is None or not (last.is_terminator or cls._may_be_terminator(last)):
            block.insert(cls.make_terminator())
        return region

    @classmethod
    def _may_be_terminator(cls, op: ir.Op) -> bool:
        """An open dialect keeps its terminator as an unknown op, if that is spelled otherwise."""
        if op.is_registered or (dialect := registry.dialect_of(op.name)) != registry.dialect_of(
            cls.terminator
        ):
            return False
        return dialect in registry.shipped_dialects() and registry.is_open(dialect)

    def verify_regions(self) -> None:
        for region in self._regions:
            last = None if region._first is None else region._first._last
            if last is not None and last.name != self.terminator:
                advice = "in custom textual format, the absence of terminator implies"
                raise ir.Invalid(
                    f"expects regions to end with '{self.terminator}', found '{last.name}'",
                    notes=[(f"{advice} '{self.terminator}'", None)],
                )


def _all_types(op: ir.Op) -> tuple[ir.Type, ...]:
    """The result types and then the operand types, of an op that must have both."""
    if not op._operands:
        raise ir.Invalid("expected 1 or more operands, but found 0")
    if not op._results:
        raise ir.Invalid("expected 1 or more results")
    return ir.types_of(op._results + op._operands)


class SameTypeOperands(ir.Op):
    rules: ClassVar[Sequence[Rule]] = (UniformTypes(results=False),)

    @signature_only
    def verify(self) -> None:
        for operand in self._operands:
            if operand._type is not self._operands[0]._type:
                raise ir.Invalid("requires all operands to have the same type", culprit=operand)


class SameOperandsAndResultShape(ir.Op):
    @signature_only
    def verify(self) -> None:
        if not compatible_shapes(_all_types(self)):
            raise ir.Invalid("requires the same shape for all operands and results")


class SameOperandsAndResultElement(ir.Op):
    @signature_only
    def verify(self) -> None:
        if len(set(map(ir.element_type, _all_types(self)))) > 1:
            raise ir.Invalid("requires the same element type for all operands and results")


class SameOperandsAndResultType(InferType):
    rules: ClassVar[Sequence[Rule]] = (UniformTypes(results=True),)

    def infer_types(self) -> Sequence[ir.Type]:
        return ir.types_of(self._operands[:1]) * len(self.declaration.results)

    @signature_only
    def verify(self) -> None:
        first, *others = _all_types(self)
        for type in others:
            if type is first:
                continue
            culprit = next((v for v in self._operands if v._type is type), None)
            shapes = [
                ir.TensorType(t.shape, ir.i1) if isinstance(t, ir.VectorType) else t
                for t in (first, type)
            ]
            if ir.element_type(type) is not ir.element_type(first) or not compatible_shapes(shapes):
                raise ir.Invalid(
                    "requires the same type for all operands and results", culprit=culprit
                )
            encoding = getattr(first, "encoding", None)
            if encoding is not None and getattr(type, "encoding", None) is not encoding:
                raise ir.Invalid("requires the same encoding for all operands and results")


class Elementwise(ir.Op):
    """On vectors and tensors it works on each element by itself."""

    @signature_only
    def verify(self) -> None:
        operands, results = (
            [v._type for v in values if isinstance(v._type, ir.VectorType | ir.BaseTensorType)]
            for values in (self._operands, self._results)
        )
        if not operands and not results:
            return
        if not operands:
            raise ir.Invalid(
                "if a result is non-scalar, then at least one operand must be non-scalar"
            )
        if not results:
            raise ir.Invalid(
                "if an operand is non-scalar, then there must be at least one non-scalar result"
            )
        if len(results) != len(self._results):
            raise ir.Invalid("if an operand is non-scalar, then all results must be non-scalar")
        types = operands + results
        if len(set(map(type, types))) > 1 or not compatible_shapes(types):
            raise ir.Invalid(
                "all non-scalar operands/results must have the same shape and base type"
            )
