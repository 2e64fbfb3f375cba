"""Strides, the types that constructors infer, and what memref ops do to memory."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit import ir
from irkit.define import is_dead
from irkit.dialects import memref
from irkit.ir.strides import strides_and_offset

ANY = ir.DYNAMIC
quick = settings(derandomize=True, max_examples=40, deadline=None)
shapes = st.lists(st.integers(1, 5), min_size=1, max_size=4).map(tuple)


def value_of(type):
    return irkit.parse(f'%0 = "test.make"() : () -> {type}').walk()[1].results[0]


def buffer_and_array(shape):
    """Each element of the array is its own address."""
    return value_of(ir.MemRefType(shape, ir.f32)), np.arange(np.prod(shape)).reshape(shape)


def assert_views(op, array):
    """The result type addresses the elements that NumPy's view has."""
    type = op.result.type
    strides, offset = strides_and_offset(type)
    addresses = offset + np.tensordot(strides, np.indices(type.shape), 1)
    assert addresses.tolist() == array.tolist()


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("memref<f32>", ((), 0)),
        ("memref<2x?x3x4xf32>", ((ANY, 12, 4, 1), 0)),
        ("memref<2x0xf32>", ((ANY, 1), 0)),
        ("memref<2x3xf32, strided<[?, -1], offset: 5>>", ((ANY, -1), 5)),
        ("memref<2x3xf32, affine_map<(i, j)[s] -> ((i + 2) * 3 + j * s)>>", ((3, ANY), 6)),
        ("memref<2x3xf32, affine_map<(i, j)[s] -> (j + s)>>", ((0, 1), ANY)),
        ("memref<8xf32, affine_map<(i) -> ((i floordiv 4) * 4 + i mod 4)>>", ((1,), 0)),
        ("memref<8xf32, affine_map<(i) -> (i floordiv 2)>>", None),
        ("memref<2x3xf32, affine_map<(i, j) -> (j, i)>>", None),
    ],
)
def test_strides_and_offset(type, expected):
    assert strides_and_offset(value_of(type).type) == expected


@quick
@given(shapes, st.data())
def test_chained_views_address_what_numpy_does(shape, data):
    source, array = buffer_and_array(shape)
    order = data.draw(st.permutations(range(len(shape))))
    transpose, array = memref.Transpose.of(source, order), array.transpose(order)
    assert_views(transpose, array)

    offsets = [data.draw(st.integers(0, size - 1)) for size in array.shape]
    steps = [data.draw(st.integers(1, 3)) for _ in shape]
    array = array[tuple(slice(o, None, s) for o, s in zip(offsets, steps, strict=True))]
    part = memref.SubView.of(transpose.result, offsets, array.shape, steps)
    assert_views(part, array)

    groups = [(2 * i, 2 * i + 1) for i in range(len(shape))]
    split = [n for size in array.shape for n in ((size, 1) if size % 2 else (size // 2, 2))]
    expand = memref.ExpandShape.of(part.result, groups, split)
    assert_views(expand, array.reshape(split))
    assert_views(memref.CollapseShape.of(expand.result, groups), array)


def test_dynamic_operands_make_dynamic_types():
    source, index = value_of("memref<4x6xf32, 1>"), value_of("index")
    part = memref.SubView.of(source, [index, 0], [2, index], [1, 2])
    assert str(part.result.type) == "memref<2x?xf32, strided<[6, 2], offset: ?>, 1>"
    assert part.mixed_sizes == [2, index]
    cast = memref.ReinterpretCast.of(source, [3], [index], [2])
    assert str(cast.result.type) == "memref<?xf32, strided<[2], offset: 3>, 1>"
    pieces = memref.ExtractStridedMetadata(part.result)
    assert str(pieces.base_buffer.type) == "memref<f32, 1>"
    assert (pieces.sizes, pieces.strides) == (pieces.results[2:4], pieces.results[4:])


@pytest.mark.parametrize(("stride", "dropped"), [(30, {1}), (6, {0})])
def test_strides_tell_which_dimension_a_subview_drops(stride, dropped):
    type = ir.MemRefType((1, 6), ir.f32, ir.StridedLayout((stride, 1)))
    source = value_of("memref<4x5x6xf32>")
    assert memref.SubView.of(source, [0, 0, 0], [1, 1, 6], [1, 1, 1], type).dropped == dropped


def test_dma_operands_divide_by_rank():
    grid, tag, i = value_of("memref<4x6xf32>"), value_of("memref<i32>"), value_of("index")
    place = memref.Place(grid, (i, i))
    transfer = memref.Transfer(place, place, i, memref.Place(tag, ()), (i, i))
    assert memref.DmaStart.of(transfer).transfer == transfer


def test_only_ops_that_leave_memory_alone_are_dead_when_unused():
    cell, number = value_of("memref<f32>"), value_of("f32")
    assert is_dead(memref.Alloc(result_types=[cell.type]))
    assert is_dead(memref.Load(cell))
    assert not is_dead(memref.Store(number, cell))
    assert not is_dead(memref.AtomicRMW("addf", number, cell))
    assert not is_dead(memref.Prefetch(cell, (), False, 0, True))
    assert not is_dead(memref.Dealloc(cell))
