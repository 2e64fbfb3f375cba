"""Memory that was never written, and NumPy arrays that share theirs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irkit
from irkit.interpret import UndefinedBehavior, Unsupported

TO_LLVM = "lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"
SUM = """memref.global "private" @g : memref<4xi32> = uninitialized
func.func @add(%to: memref<4xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    %old = affine.load %to[%i] : memref<4xi32>
    %new = arith.addi %old, %x : i32
    affine.store %new, %to[%i] : memref<4xi32>
  }
  return
}
func.func @main(%x: i32) {
  %unrelated = memref.alloc() : memref<i32>
  %sums = PLACE : memref<4xi32>
  %out = memref.alloc() : memref<4xi32>
  call @add(%sums, %x) : (memref<4xi32>, i32) -> ()
  memref.copy %sums, %out : memref<4xi32> to memref<4xi32>
  %harmless = affine.load %unrelated[] : memref<i32>
  %r = affine.load %out[2] : memref<4xi32>
  vector.print %r : i32
  return
}"""


@pytest.mark.parametrize("pipeline", ["", TO_LLVM])
@pytest.mark.parametrize(
    ("place", "line"),
    [("memref.alloc()", 12), ("memref.alloca()", 12), ("memref.get_global @g", 1)],
)
def test_a_use_of_unwritten_memory_names_its_allocation(place, line, pipeline):
    with pytest.raises(UndefinedBehavior, match="poison") as caught:
        irkit.run(irkit.apply(SUM.replace("PLACE", place), pipeline), "main", 1)
    [error] = caught.value.diagnostics
    assert (error.line, [note.line for note in error.notes]) == (18, [line])


def test_other_poison_is_not_put_down_to_memory():
    text = SUM.replace("PLACE", "memref.alloc()").replace(
        "affine.load %out[2] : memref<4xi32>", "arith.shli %x, %x : i32"
    )
    with pytest.raises(UndefinedBehavior, match="poison") as caught:
        irkit.run(text, "main", 40)
    assert not caught.value.diagnostics[0].notes


def test_only_calloc_gives_zeros():
    text = """
    llvm.func @malloc(i64) -> !llvm.ptr
    llvm.func @calloc(i64, i64) -> !llvm.ptr
    llvm.func @realloc(!llvm.ptr, i64) -> !llvm.ptr
    func.func @main(%n: i64) -> (i8, vector<2xi8>, i8) {
      %m = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
      %c = llvm.call @calloc(%n, %n) : (i64, i64) -> !llvm.ptr
      %two = llvm.add %n, %n : i64
      %r = llvm.call @realloc(%c, %two) : (!llvm.ptr, i64) -> !llvm.ptr
      %x = llvm.load %m : !llvm.ptr -> i8
      %y = llvm.load %r : !llvm.ptr -> vector<2xi8>
      %z = llvm.mlir.undef : i8
      return %x, %y, %z : i8, vector<2xi8>, i8
    }"""
    fresh, grown, undefined = irkit.run(text, "main", 1).values
    assert (fresh, grown.tolist(), undefined) == (None, [0, None], None)


VIEWS = [
    lambda x: x[:3, :3],
    lambda x: x[:3, :3].T,
    lambda x: x[::2, ::2],
    lambda x: x[1:4, 2:5],
    lambda x: x[4::-2, 2::-1].T,
    lambda x: x.reshape(-1)[3:12].reshape(3, 3),
    lambda x: np.lib.stride_tricks.as_strided(x, (3, 3), (4, 4)),
]
LAYOUTS = ["", ", strided<[?, ?], offset: ?>", ", strided<[1, 5]>", ", strided<[10, 2], offset: 1>"]
_place = st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 2))


@given(
    st.lists(st.tuples(st.sampled_from(VIEWS), st.sampled_from(LAYOUTS)), min_size=3, max_size=3),
    st.sampled_from(["f32", "bf16"]),
    st.lists(st.tuples(_place, _place), min_size=8, max_size=20),
)
def test_views_of_one_array_share_every_store(arguments, element, moves):
    types = [f"memref<3x3x{element}{layout}>" for _, layout in arguments]
    lines = [f"func.func @main({', '.join(f'%m{i}: {type}' for i, type in enumerate(types))}) {{"]
    want, got = (np.arange(25, dtype=np.float32).reshape(5, 5) for _ in range(2))
    views = [view(want) for view, _ in arguments]
    for n, ((a, i, j), (b, k, m)) in enumerate(moves):
        lines.append(f"%x{n} = affine.load %m{a}[{i}, {j}] : {types[a]}")
        lines.append(f"affine.store %x{n}, %m{b}[{k}, {m}] : {types[b]}")
        views[b][k, m] = views[a][i, j]
    irkit.run("\n".join([*lines, "return }"]), "main", *[view(got) for view, _ in arguments])
    assert got.tolist() == want.tolist()


def test_only_the_elements_that_are_written_are_rounded():
    text = """func.func @main(%m: memref<3xbf16>) {
      %x = affine.load %m[1] : memref<3xbf16>
      affine.store %x, %m[1] : memref<3xbf16>
      return
    }"""
    array = np.full(3, 1.001, np.float32)
    irkit.run(text, "main", array)
    assert array.tolist() == [np.float32(1.001), 1, np.float32(1.001)]


def test_poison_is_seen_through_every_view():
    text = """func.func @main(%a: memref<4xi32>, %b: memref<3xi32>) -> i32 {
      %p = ub.poison : i32
      affine.store %p, %a[1] : memref<4xi32>
      %x = affine.load %b[0] : memref<3xi32>
      return %x : i32
    }"""
    array = np.arange(4, dtype=np.int32)
    assert irkit.run(text, "main", array, array[1:]).values == (None,)


def test_one_array_as_two_types_may_be_read_but_not_written():
    text = """func.func @main(%a: memref<1xbf16>, %b: memref<1xf32>) -> f32 {
      %x = affine.load %b[0] : memref<1xf32>
      // affine.store %x, %b[0] : memref<1xf32>
      return %x : f32
    }"""
    array = np.ones(1, np.float32)
    assert irkit.run(text, "main", array, array).values == (1,)
    with pytest.raises(Unsupported, match="shares its memory"):
        irkit.run(text.replace("//", ""), "main", array, array)


def test_copied_views_of_one_array_are_not_distinct():
    text = """func.func @main(%a: memref<2x2xf32>, %b: memref<2x2xf32>) {
      %x, %y = memref.distinct_objects %a, %b : memref<2x2xf32>, memref<2x2xf32>
      return
    }"""
    array = np.ones((2, 4), np.float32)
    assert irkit.run(text, "main", array[:, ::2], array[:, 1::2]).values == ()
    with pytest.raises(UndefinedBehavior, match="they overlap"):
        irkit.run(text, "main", array[:, :2], array[:, :2].T)
