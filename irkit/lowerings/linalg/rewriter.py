"""What the patterns build with: loop nests, constants, and reads of single elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.dialects import linalg, tensor
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.building import size_of
from irkit.dialects.linalg.maps import element_of, loops_in, projection, shape_of
from irkit.ir.elements import NUMBER_TYPES
from irkit.lowerings.linalg.scalars import Scalar, constant, signless
from irkit.rewrite import ConversionRewriter, Declined, PatternSet, TypeConverter

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from irkit.ir.journal import Journal
    from irkit.rewrite.patterns import Pattern

any_shape = PatternSet()
"""The patterns that take dynamic shapes too."""

patterns = PatternSet(any_shape)


def tensor_type(value: ir.Value) -> ir.TensorType:
    assert isinstance(value.type, ir.TensorType)
    return value.type


def _without_signs(type: ir.Type) -> ir.Type | None:
    if not isinstance(type, ir.TensorType) or type.encoding is not None:
        return None
    is_number = isinstance(type.element, (*NUMBER_TYPES, ir.ComplexType))
    return type.replace(element=signless(type.element)) if is_number else None


class Read(NamedTuple):
    """An input of a loop nest. A plain number in `at` is the counter of that loop."""

    source: ir.Value
    at: Iterable[int | ir.AffineExpr]


def whole(value: ir.Value) -> Read:
    return Read(value, range(len(shape_of(value))))


class LinalgRewriter(ConversionRewriter):
    """Its methods take tensors with or without signs, and give signless ones."""

    def __init__(self, root: ir.Op) -> None:
        super().__init__(root, TypeConverter(_without_signs))

    def apply(self, pattern: Pattern, op: ir.Op, changes: Journal) -> Declined | None:
        """A pattern sees only ops whose types it can convert, so it need not check them."""
        assert self.types is not None
        for value in *op.operands, *op.results:
            if self.types.convert(type := value.type) is None:
                return Declined(f"'{type}' is not a plain ranked tensor of numbers")
            if ir.DYNAMIC in shape_of(value) and pattern not in any_shape.matching(op.__class__):
                return Declined(f"it needs static shapes, which '{type}' does not have")
        return super().apply(pattern, op, changes)

    def converted(self, value: ir.Value) -> ir.Value:
        return self.cast(value, self.type(value.type))

    def constant(self, type: ir.Type, number: float) -> Scalar:
        return constant(self, type, number)

    def index(self, number: int) -> Scalar:
        return constant(self, ir.index, number)

    def counters(self, loops: Iterable[int]) -> list[Scalar]:
        return [Scalar(self, self.emit(linalg.Index(loop))) for loop in loops]

    def element(self, source: ir.Value, at: Iterable[Scalar] = ()) -> Scalar:
        extract = tensor.Extract(self.converted(source), [index.value for index in at])
        return Scalar(self, self.emit(extract), element_of(source))

    def empty(self, type: ir.TensorType, sizes: Sequence[Size] = ()) -> ir.Value:
        """`sizes` has one for each `?`."""
        dynamic = [as_value(size, self) for size in sizes]
        return self.emit(tensor.Empty(dynamic, result_types=[self.type(type)]))

    def filled(self, empty: ir.Value, element: Scalar) -> ir.Value:
        return self.emit(linalg.Fill.of([element.value], [empty]))

    def extent(self, sizes: Sequence[int], first: int) -> Read:
        """An input that is never read, and only says how far the loops from `first` on run."""
        shape = self.empty(ir.TensorType(tuple(sizes), ir.i1))
        return Read(shape, range(first, first + len(sizes)))

    def nest(
        self,
        types: Sequence[ir.TensorType],
        reads: Sequence[Read],
        body: Callable[..., Scalar | Sequence[Scalar]],
        starts: Sequence[Scalar] = (),
        sizes: Sequence[Size] = (),
    ) -> Sequence[ir.Value]:
        """A `linalg.generic` whose first loops run along its results, and whose others reduce.

        `body` takes an element of each input. With `starts`, it then takes the running totals.
        Dynamic sizes come from the inputs, unless they are given.
        """
        reads = [Read(source, list(at)) for source, at in reads]
        if not sizes:
            sources = {
                loop: (source, i) for source, at in reversed(reads) for i, loop in enumerate(at)
            }
            along = [sources[i] for i, size in enumerate(types[0].shape) if size == ir.DYNAMIC]
            sizes = [size_of(self.converted(source), i, self) for source, i in along]
        inits = [self.empty(type, sizes) for type in types]
        inits = list(map(self.filled, inits, starts)) if starts else inits
        return self.update(inits, [start.type for start in starts], reads, body)

    def update(
        self,
        inits: Sequence[ir.Value],
        held: Sequence[ir.Type],
        reads: Sequence[Read],
        body: Callable[..., Scalar | Sequence[Scalar]],
    ) -> Sequence[ir.Value]:
        """Like `nest`, on tensors that exist. `body` gets their elements as of the types `held`."""
        rank, inputs = len(shape_of(inits[0])), [self.converted(read.source) for read in reads]
        places = [[ir.AffineDim(x) if isinstance(x, int) else x for x in at] for _, at in reads]
        count = max([rank, *[loop + 1 for place in places for loop in loops_in(*place)]])
        maps = [ir.AffineMap(count, 0, tuple(place)) for place in places]
        block = ir.Block(map(element_of, [*inputs, *inits]))
        elements = [*[element_of(read.source) for read in reads], *held]
        generic = linalg.Generic.of(
            inputs,
            inits,
            ir.Region(block),
            indexing_maps=maps + [projection(count, range(rank))] * len(inits),
            iterator_types=["parallel"] * rank + ["reduction"] * (count - rank),
        )
        self.insert(generic)
        with self.at(block):
            pairs = zip(block.arguments, elements, strict=False)
            found = body(*[Scalar(self, argument, type) for argument, type in pairs])
            found = [found] if isinstance(found, Scalar) else found
            self.insert(linalg.Yield([scalar.value for scalar in found]))
        return generic.results

    def compute(
        self, reads: Sequence[Read], body: Callable[..., Scalar], type: ir.TensorType | None = None
    ) -> ir.Value:
        """A nest with no reduction, and one result, whose type is the root's unless it is given."""
        return self.nest([type or tensor_type(self.root.results[0])], reads, body)[0]

    def converted_to(self, source: ir.Value, old: ir.Type, new: ir.Type) -> ir.Value:
        """A tensor whose elements are converted from one type to another."""
        if old is new:
            return self.converted(source)
        type = tensor_type(source).replace(element=new)
        return self.compute([whole(source)], lambda x: x.read_as(old).to(new), type)
