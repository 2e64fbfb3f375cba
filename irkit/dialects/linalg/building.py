"""What rewrites of structured ops build with: sizes, index arithmetic and new bodies."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from irkit import ir
from irkit.define.reshapes import merged_shape
from irkit.dialects import affine, linalg, memref, scf, tensor
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, tidy
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.linalg.maps import loop_sources, shape_of, verify_maps
from irkit.rewrite import Decline
from irkit.text import split_indices

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from irkit.define import DestinationStyle
    from irkit.rewrite import Rewriter


def size_of(array: ir.Value, dimension: int, rewriter: Rewriter) -> Size:
    if (size := shape_of(array)[dimension]) != ir.DYNAMIC:
        return size
    dim = tensor.Dim if isinstance(array.type, ir.TensorType) else memref.Dim
    return rewriter.emit_folded(dim(array, as_value(dimension, rewriter)))


def sizes_of(array: ir.Value, rewriter: Rewriter) -> list[Size]:
    return [size_of(array, i, rewriter) for i in range(len(shape_of(array)))]


def loop_sizes(op: linalg.Structured, rewriter: Rewriter) -> list[Size]:
    sources = op.loop_sources
    sizes = {(i, j): size_of(op.operands[i], j, rewriter) for i, j in sorted(sources)}
    return [sizes[source] for source in sources]


def empty_like(array: ir.Value, rewriter: Rewriter) -> ir.Value:
    type = array.type
    assert isinstance(type, ir.TensorType)
    return rewriter.emit(tensor.Empty.of(sizes_of(array, rewriter), type.element, type.encoding))


def cast_to(value: ir.Value, type: ir.Type, rewriter: Rewriter) -> ir.Value:
    return value if value.type is type else rewriter.emit(tensor.Cast.of(value, type))


def numbered(parts: Sequence[Sequence[object]]) -> list[list[int]]:
    """Consecutive numbers, grouped as `parts` are."""
    numbers = iter(range(sum(map(len, parts))))
    return [[next(numbers) for _ in part] for part in parts]


def expanded(value: ir.Value, parts: Sequence[Sequence[Size]], rewriter: Rewriter) -> ir.Value:
    """A tensor with each dimension split into the sizes of its part. A scalar stays as it is."""
    if not parts:
        return value
    sizes, groups = [size for part in parts for size in part], numbered(parts)
    shape = merged_shape(split_indices(sizes)[1], groups)
    source = cast_to(value, value.type.replace(shape=shape), rewriter)
    is_split = len(sizes) > len(parts)
    return rewriter.emit(tensor.ExpandShape.of(source, groups, sizes)) if is_split else source


def evaluate(expression: ir.AffineExpr, sizes: Sequence[Size], rewriter: Rewriter) -> Size:
    """An expression of dimensions, as a number, a value that exists, or an `affine.apply`."""
    if isinstance(expression, ir.AffineDim):
        return sizes[expression.position]
    values = list(dict.fromkeys([size for size in sizes if not isinstance(size, int)]))
    dims = [
        ir.AffineConstant(size) if isinstance(size, int) else ir.AffineDim(values.index(size))
        for size in sizes
    ]
    expression = expression.substitute(dims, ())
    if isinstance(expression, ir.AffineDim):
        return values[expression.position]
    place = rewriter.anchor or rewriter.root
    applied = AppliedMap(ir.AffineMap(len(values), 0, (expression,)), values)
    applied = tidy(compose(applied, place), place)
    return rewriter.emit(affine.Apply(*applied)) if applied.constant is None else applied.constant


def open_loops(
    bounds: Iterable[Sequence[ir.Value]], carried: Sequence[ir.Value], rewriter: Rewriter
) -> list[scf.For]:
    """Insert a nest of loops, and go to the end of the innermost, which lacks its `scf.yield`."""
    loops: list[scf.For] = []
    for lower, upper, step in bounds:
        body = ir.Region(ir.Block([ir.index, *ir.types_of(carried)]))
        loop = rewriter.insert(scf.For(lower, upper, step, carried, body))
        if loops:
            rewriter.insert(scf.Yield(loop.results))
        loops.append(loop)
        carried = loop.carried
        rewriter.go_to(body.entry)
    return loops


def fit(maps: Iterable[ir.AffineMap], types: Iterable[ir.Type], loops: int) -> bool:
    """Whether operands of these types would be valid under these maps."""
    shapes = [t.shape if isinstance(t, ir.TensorType | ir.MemRefType) else () for t in types]
    try:
        verify_maps(tuple(maps), tuple(shapes), loops)
    except ir.Invalid:
        return False
    return bool(shapes)


class Port(NamedTuple):
    """An operand of a structured op, with its indexing map and its argument in the body."""

    value: ir.Value
    map: ir.AffineMap
    argument: ir.Value


def ports_of(op: linalg.Structured) -> tuple[list[Port], list[Port]]:
    """Of the inputs, and of the inits."""
    ports, count = list(map(Port, op.operands, op.indexing_maps, op.body.arguments)), len(op.inputs)
    return ports[:count], ports[count:]


def can_run_on(ports: Sequence[Port], loops: int) -> bool:
    """Whether these operands alone say how far each loop runs."""
    maps = [port.map for port in ports]
    types = [port.value.type for port in ports]
    return len(loop_sources(maps)) == loops and fit(maps, types, loops)


def require_tensors(op: linalg.Structured) -> None:
    if not op.is_on_tensors:
        raise Decline("its operands are not tensors")


def _set_arguments(block: ir.Block, wanted: Sequence[ir.Value]) -> None:
    """Those of another block get stand-ins."""
    own = [old if old.owner is block else ir.BlockArgument(old.type, block) for old in wanted]
    block.set_arguments(cast("list[ir.BlockArgument]", own))
    for old, new in zip(wanted, block.arguments, strict=True):
        if new is not old:
            if isinstance(old, ir.BlockArgument):
                new.locate_at(old)
            old.replace_uses(new)


def rewired(
    body: ir.Region,
    inputs: Sequence[Port],
    inits: Sequence[Port],
    iterator_types: Sequence[str],
    others: Mapping[str, ir.Attribute] | None = None,
) -> linalg.Generic:
    """A generic op that takes over `body`, whose arguments become those of the ports."""
    ports = [*inputs, *inits]
    _set_arguments(body.entry, [port.argument for port in ports])
    op = linalg.Generic.of(
        [port.value for port in inputs],
        [port.value for port in inits],
        body.take(),
        indexing_maps=[port.map for port in ports],
        iterator_types=iterator_types,
    )
    return op.with_attributes({k: v for k, v in (others or {}).items() if k not in op.attributes})


def with_operands(op: DestinationStyle, operands: Sequence[ir.Value]) -> ir.Op:
    """A destination-style op like `op`, with its regions, and results to suit the new operands."""

    types = [operands[position].type for position in op.tied_positions()]
    return op.create(operands, types, op.attributes, [region.take() for region in op.regions])
