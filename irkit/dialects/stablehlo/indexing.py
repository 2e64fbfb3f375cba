"""Reading and writing slices at computed places."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    NoEffects,
    RecursiveEffects,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    variadic,
    variadic_returns,
)
from irkit.dialects.stablehlo.attributes import Axes, GatherDimensions, ScatterDimensions
from irkit.dialects.stablehlo.families import (
    Checked,
    Inferred,
    check_axes,
    check_elements,
    check_lengths,
    common_shape,
    element,
    require,
    shape,
    tensor,
    without,
)
from irkit.dialects.stablehlo.fields import Dims, Integers, Sizes, Tensor, record
from irkit.dialects.stablehlo.reductions import check_combiner, check_shapes
from irkit.dialects.stablehlo.shapes import check_shape_operand
from irkit.dialects.stablehlo.slices import check_fits


def _check_numbers(
    numbers: GatherDimensions | ScatterDimensions, sizes: Axes, indices: Axes
) -> None:
    """A scatter's fields are a gather's under other names."""
    names = numbers._fields
    offsets, collapsed, batch, index_batch, mapped, vector = (getattr(numbers, n) for n in names)
    check_axes(names[5], [vector], len(indices) + 1)
    common_shape(f"the index vector and {names[4]}", [(*indices, 1)[vector]], [len(mapped)])
    check_axes(names[0], offsets, len(offsets) + len(without(indices, [vector])), is_sorted=True)
    check_axes(names[1], collapsed, len(sizes), is_sorted=True)
    check_axes(names[2], batch, len(sizes), is_sorted=True)
    check_axes(f"{names[1]} and {names[2]}", collapsed + batch, len(sizes))
    check_axes(f"{names[4]} and {names[2]}", mapped + batch, len(sizes))
    check_axes(names[3], index_batch, len(indices))
    require(vector not in index_batch, f"expects {names[5]} not to be in {names[3]}")
    check_lengths(
        len(sizes), **{f"{names[0]}, {names[1]} and {names[2]}": offsets + collapsed + batch}
    )
    paired = [sizes[axis] for axis in batch], [indices[axis] for axis in index_batch]
    common_shape("the batching dimensions", *paired)


def gathered_shape(numbers: GatherDimensions, sizes: Axes, indices: Axes, block: Axes) -> list[int]:
    _check_numbers(numbers, sizes, indices)
    check_fits("slice_sizes", block, sizes)
    dropped = numbers.collapsed_slice_dims + numbers.operand_batching_dims
    require(all(block[axis] <= 1 for axis in dropped), "cannot drop a slice size above 1")
    found = without(indices, [numbers.index_vector_dim])
    for axis, size in zip(numbers.offset_dims, without(block, dropped), strict=True):
        found.insert(axis, size)
    return found


class Gathering(NoEffects, Inferred):
    input: Value = operand(Tensor, key="operand")
    start_indices: Value = operand(Integers)
    dimension_numbers: GatherDimensions = attribute(record(GatherDimensions))
    indices_are_sorted: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    result: Value = returns(Tensor)

    def type_for(self, block: Axes) -> ir.Type:
        shapes = shape(self.input), shape(self.start_indices)
        return tensor(gathered_shape(self.dimension_numbers, *shapes, block), element(self.input))


class Gather(Gathering, name="stablehlo.gather"):
    """A slice for each index. A start is moved as far as it takes for the slice to fit.

    %r = "stablehlo.gather"(%u, %n) {dimension_numbers = #stablehlo.gather<
        collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
        slice_sizes = array<i64: 1>} : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
    """

    slice_sizes: Axes = attribute(Dims)

    def infer(self) -> ir.Type:
        return self.type_for(self.slice_sizes)


class DynamicGather(Gathering, name="stablehlo.dynamic_gather"):
    """A `gather` whose slice sizes are an operand.

    %r = "stablehlo.dynamic_gather"(%u, %n, %size) {dimension_numbers = #stablehlo.gather<
        collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
        : (tensor<4xf32>, tensor<4xi32>, tensor<1xi32>) -> tensor<4xf32>
    """

    slice_sizes: Value = operand(Sizes)

    def infer(self) -> ir.Type:
        check_shape_operand(self.slice_sizes, len(shape(self.input)))
        return self.type_for((ir.DYNAMIC,) * len(shape(self.input)))


class TorchIndexSelect(NoEffects, Inferred, name="stablehlo.torch_index_select"):
    """Takes slices along `dim`. The first `batch_dims` dimensions are paired with the index's.

    %r = "stablehlo.torch_index_select"(%u, %n) {dim = 0, batch_dims = 0}
        : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
    """

    input: Value = operand(Tensor, key="operand")
    index: Value = operand(Integers)
    dim: int = attribute(kinds.Int64)
    batch_dims: int = attribute(kinds.Int64)
    result: Value = returns(Tensor)

    def axes(self, rank: int, index_rank: int) -> tuple[int, int]:
        """`dim` and `batch_dims`, which may count from the end."""
        return self.dim + rank * (self.dim < 0), self.batch_dims + index_rank * (
            self.batch_dims < 0
        )

    def infer(self) -> ir.Type:
        sizes, index = shape(self.input), shape(self.index)
        axis, batch = self.axes(len(sizes), len(index))
        require(0 <= batch <= axis < len(sizes), "expects batch_dims <= dim < the operand's rank")
        common_shape("the batch dimensions", sizes[:batch], index[:batch])
        return tensor(sizes[:axis] + index[batch:] + sizes[axis + 1 :], element(self.input))


class Scatter(RecursiveEffects, Checked, name="stablehlo.scatter"):
    """Combines updates into tensors, in any order. Those out of bounds are dropped.

    Its operands are the tensors, the indices, and then an update for each tensor.

    %r = "stablehlo.scatter"(%u, %n, %u) ({
    ^bb0(%one: tensor<f32>, %other: tensor<f32>):
      %sum = stablehlo.add %one, %other : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
        : (tensor<4xf32>, tensor<4xi32>, tensor<4xf32>) -> tensor<4xf32>
    """

    arguments: Sequence[Value] = variadic(Tensor)
    update_computation: ir.Region = region("one")
    scatter_dimension_numbers: ScatterDimensions = attribute(record(ScatterDimensions))
    indices_are_sorted: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    unique_indices: bool = attribute(kinds.Bool, default=False, stored=False, kw_only=True)
    outputs: Sequence[Value] = variadic_returns(Tensor)

    @property
    def inputs(self) -> Sequence[Value]:
        return self._operands[: len(self._operands) // 2]

    @property
    def scatter_indices(self) -> Value:
        return self._operands[len(self._operands) // 2]

    @property
    def updates(self) -> Sequence[Value]:
        return self._operands[len(self._operands) // 2 + 1 :]

    def check(self) -> None:
        is_paired = len(self._operands) == 2 * len(self._results) + 1 > 1
        require(is_paired, "expects indices, and an input and an update for each of its results")
        require(Integers.accepts(self.scatter_indices.type), "expects integer scatter_indices")
        for pair in zip(self.inputs, self.updates, strict=True):
            check_elements("an input and its update", *pair)
        sizes = common_shape("the shapes of its inputs", *map(shape, self.inputs))
        update = common_shape("the shapes of its updates", *map(shape, self.updates))
        numbers, indices = self.scatter_dimension_numbers, shape(self.scatter_indices)
        _check_numbers(numbers, sizes, indices)
        window, places = numbers.update_window_dims, without(indices, [numbers.index_vector_dim])
        check_lengths(len(window) + len(places), **{"the shape of an update": update})
        common_shape("the numbers of updates and indices", without(update, window), places)
        room = without(sizes, numbers.inserted_window_dims + numbers.input_batching_dims)
        check_fits("the update's window", [update[axis] for axis in window], tuple(room))
        check_shapes(self._results, sizes)

    def verify_regions(self) -> None:
        check_combiner(self.update_computation, self.inputs, self._results)
