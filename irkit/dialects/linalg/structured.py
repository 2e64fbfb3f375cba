"""The interface of ops that are a loop nest around a scalar body, and the ops of such a body."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from irkit import ir
from irkit.define import (
    DestinationStyle,
    ImplicitTerminator,
    Invalid,
    Pure,
    RecursiveEffects,
    ReturnLike,
    Value,
    attribute,
    constraints,
    kinds,
    returns,
    variadic,
)
from irkit.define.accessors import SEGMENTS, field_attribute
from irkit.define.effects import contents_are_speculatable
from irkit.define.versions import Tightened
from irkit.dialects.linalg.maps import element_of, loop_sources, shape_of, verify_maps

_IMPURE = "expected to have pure tensor or buffer semantics"


class Structured(ImplicitTerminator, RecursiveEffects, DestinationStyle, Tightened):
    """A nest of loops. At each point, `indexing_maps` pick an element of each of the `inputs` and
    `inits`. The `body` takes them, and yields new values for the elements of the inits."""

    terminator = "linalg.yield"

    @property
    @abstractmethod
    def indexing_maps(self) -> Sequence[ir.AffineMap]:
        """For each operand, the map from the loops' counters to a position in it."""

    @property
    @abstractmethod
    def iterator_types(self) -> Sequence[str]:
        """For each loop, "parallel" or "reduction"."""

    @property
    def body(self) -> ir.Region:
        return self._regions[0]

    @property
    def yielded(self) -> Sequence[Value]:
        return self.body.entry.terminator.operands

    @property
    def index_ops(self) -> list[Index]:
        """The ops that read this nest's counters."""
        return [op for op in self.body.entry if isinstance(op, Index)]

    @property
    def loop_sources(self) -> list[tuple[int, int]]:
        """For each loop, the position of an operand and the dimension of it that it runs along."""
        return [source for _, source in sorted(loop_sources(self.indexing_maps).items())]

    def loop_ranges(self, shapes: Sequence[Sequence[int]] | None = None) -> list[int]:
        """How far each loop runs, given the operands' shapes. Those of their types, which are
        the default, may give `ir.DYNAMIC`."""
        shapes = shapes or [shape_of(value) for value in self._operands]
        return [shapes[operand][dimension] for operand, dimension in self.loop_sources]

    def reads(self, position: int) -> bool:
        """Whether the body uses the elements of an operand."""
        return self.body.arguments[position].is_used

    def own_effects(self) -> int:
        effects, inits = ir.NO_EFFECT, self.init_positions()
        for position, value in enumerate(self._operands):
            if isinstance(value._type, ir.BaseMemRefType):
                effects |= ir.READ | (ir.WRITE if position in inits else 0)
        return effects

    def is_speculatable(self) -> bool:
        return self.is_on_tensors and contents_are_speculatable(self)

    @classmethod
    def of(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        body: ir.Region | None = None,
        **fields: Any,
    ) -> Self:
        """The op, with a result for each init that is a tensor. A named op makes its own body."""
        declared = cls.declaration.fields
        stored = {declared[k].key: field_attribute(declared[k], v) for k, v in fields.items()}
        attributes = {key: value for key, value in stored.items() if value is not None}
        return cls.assemble(inputs, inits, attributes, body)

    @classmethod
    def assemble(
        cls,
        inputs: Sequence[Value],
        inits: Sequence[Value],
        attributes: Mapping[str, ir.Attribute],
        body: ir.Region | None = None,
        result_types: Sequence[ir.Type] | None = None,
    ) -> Self:
        """Like `of`, from attributes as they are stored."""
        if SEGMENTS in cls.declaration.size_keys:
            attributes = {**attributes, SEGMENTS: kinds.Dense32.wrap((len(inputs), len(inits)))}
        if result_types is None:
            result_types = [v.type for v in inits if isinstance(v.type, ir.TensorType)]
        op = cls.create([*inputs, *inits], result_types, attributes, [body or ir.Region()])
        if body is None:
            try:
                op.complete()
            except BaseException:
                op.drop_uses()
                raise
        return op

    def complete(self) -> None:
        """Give a new op the body, and the attributes, that its name implies."""

    def version_fault(self) -> str | None:
        is_mixed = self._has(ir.BaseTensorType) and self._has(ir.BaseMemRefType)
        return _IMPURE if is_mixed else None

    def verify_regions(self) -> None:
        operands = self._operands
        if operands and not (self.is_on_tensors or self.is_on_memrefs):
            raise Invalid(_IMPURE)
        shapes = tuple(map(shape_of, operands))
        verify_maps(tuple(self.indexing_maps), shapes, len(self.iterator_types))
        if not operands:
            raise Invalid("expected the shape-to-loops map to be non-null")
        if not self.body.has_one_block:
            raise Invalid("expects to have 1 region with 1 block")
        if len(self.body.arguments) != len(operands):
            raise Invalid(
                "expected as many non-induction variable region arguments as the number of "
                "input/output operands"
            )
        for i, (argument, value) in enumerate(zip(self.body.arguments, operands, strict=True)):
            if argument.type is not element_of(value):
                raise Invalid(
                    f"expected type of bb argument #{i} ('{argument.type}') to match element or "
                    f"self type of the corresponding operand ('{element_of(value)}')"
                )


def _enclosing_nest(op: ir.Op) -> Structured:
    if not isinstance(parent := op.parent, Structured):
        raise Invalid("expected parent op with LinalgOp interface")
    return parent


class Yield(Pure, ReturnLike, name="linalg.yield"):
    """Ends the body of a structured op, with a value for each init."""

    values: Sequence[Value] = variadic(default=())
    syntax = "($values^)? attr-dict (`:` type($values)^)?"

    def verify(self) -> None:
        parent = self.parent
        if parent is not None and not parent.is_registered:
            return  # it may be a structured op of another version of MLIR
        if parent is None or len(parent.regions) != 1:
            raise Invalid("expected single non-empty parent region")
        inits = _enclosing_nest(self).inits
        if len(self.values) != len(inits):
            raise Invalid(
                f"expected number of yield values ({len(self.values)}) to match the number of "
                f"inits / outs operands of the enclosing LinalgOp ({len(inits)})"
            )
        for number, (value, init) in enumerate(zip(self.values, inits, strict=True), 1):
            if value.type is not element_of(init):
                raise Invalid(
                    f"type of yield operand {number} ('{value.type}') doesn't match the element "
                    f"type of the enclosing linalg.generic op ('{element_of(init)}')"
                )


class Index(Pure, name="linalg.index"):
    """The counter of loop `dim` of the structured op that it stands in.

    linalg.map outs(%row : memref<8xf32>) (%old: f32) {
      %k = linalg.index 0 : index
      linalg.yield %old : f32
    }
    """

    dim: int = attribute(kinds.Int64.where("whose minimum value is 0", lambda dim: dim >= 0))
    result: Value = returns(constraints.Index)
    syntax = "$dim attr-dict `:` type($result)"

    def verify(self) -> None:
        if self.parent is not None and not self.parent.is_registered:
            return
        if self.dim >= (loops := len(_enclosing_nest(self).iterator_types)):
            raise Invalid(
                f"expected dim ({self.dim}) to be lower than the number of loops ({loops}) "
                "of the enclosing LinalgOp"
            )
