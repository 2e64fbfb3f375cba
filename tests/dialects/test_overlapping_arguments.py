"""No pass changes what a function computes when its arguments overlap, unless the IR says so."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from irkit.interpret import UndefinedBehavior
from irkit.lowerings.spirv_kernel import TO_VULKAN
from irkit.rewrite.passes import SHIPPED
from native import VECTORS, printed_everywhere

TILE = "affine-loop-tile{tile-size=2}"
SQUARE = "memref<4x4xi32>"
VIEW = "memref<4x4xi32, strided<[?, ?], offset: ?>>"


def matmul(type):
    return f"""func.func @f(%a: {type}, %b: {type}, %c: {type}) {{
      affine.for %i = 0 to 4 {{ affine.for %j = 0 to 4 {{ affine.for %k = 0 to 4 {{
        %x = affine.load %a[%i, %k] : {type}
        %y = affine.load %b[%k, %j] : {type}
        %z = affine.load %c[%i, %j] : {type}
        %p = arith.muli %x, %y : i32
        %s = arith.addi %z, %p : i32
        affine.store %s, %c[%i, %j] : {type}
      }} }} }}
      return
    }}"""


def shifting(inside, source, type=SQUARE, target_type=SQUARE):
    return f"""memref.global "private" @g : {SQUARE} = dense<1>
    func.func @f(%a: {type}, %b: {target_type}) {{
      affine.for %i = 1 to 4 {{ affine.for %j = 0 to 3 {{
        {inside}
        %v = affine.load {source}[%i - 1, %j + 1] : {type}
        affine.store %v, %b[%i, %j] : {target_type}
      }} }}
      return
    }}"""


def count(module, name):
    return sum(op.name == name for op in module.walk())


def square():
    return np.arange(16, dtype=np.int32).reshape(4, 4)


@pytest.mark.parametrize("pipeline", [TILE, f"{TILE},canonicalize,cse", f"{TILE},{TILE}"])
def test_what_is_only_read_may_overlap(pipeline):
    tiled = irkit.apply(matmul(SQUARE), pipeline)
    assert count(tiled, "affine.for") >= 6 and count(tiled, "memref.distinct_objects") == 2
    x, product = square(), np.zeros((4, 4), np.int32)
    irkit.run(tiled, "f", x, x, product)
    assert (product == x @ x).all()
    for arguments in (x, product, x), (product, x, x):
        with pytest.raises(UndefinedBehavior, match="distinct, but they overlap"):
            irkit.run(tiled, "f", *arguments)


def test_a_tiled_product_becomes_a_shader():
    x, product = square(), np.zeros((4, 4), np.int32)
    irkit.run(irkit.apply(matmul(SQUARE), f"{TILE},{TO_VULKAN}"), "f", x, x + 1, product)
    assert (product == x @ (x + 1)).all()


@pytest.mark.parametrize(
    ("inside", "source"),
    [
        (f"%s = memref.cast %a : {SQUARE} to {SQUARE}", "%s"),
        (f"%s = memref.get_global @g : {SQUARE}", "%s"),
    ],
)
def test_the_promise_covers_what_is_named_inside_the_nest(inside, source):
    tiled = irkit.apply(shifting(inside, source), TILE)
    assert (count(tiled, "affine.for"), count(tiled, "memref.distinct_objects")) == (4, 1)
    x, y = square(), square()
    irkit.run(shifting(inside, source), "f", square(), x)
    irkit.run(tiled, "f", square(), y)
    assert (x == y).all()


def test_a_view_that_may_leave_its_source_is_not_tiled():
    cast = f"%s = memref.reinterpret_cast %a to offset: [0], sizes: [4, 4], strides: [4, 1] : {SQUARE} to {SQUARE}"
    assert count(irkit.apply(shifting(cast, "%s"), TILE), "affine.for") == 2


AXES = st.tuples(st.integers(0, 4), st.sampled_from([1, 2, -1, -2]))


def view_of(array, axes):
    for axis, (start, step) in enumerate(axes):
        span = slice(start, start + 4 * abs(step), abs(step))
        array = array[(slice(None),) * axis + (span,)]
        array = np.flip(array, axis) if step < 0 else array
    return array


@settings(max_examples=100)
@given(st.tuples(AXES, AXES), st.tuples(AXES, AXES))
def test_exactly_the_views_that_share_an_element_are_refused(first, second):
    text = """func.func @f(%a: V, %b: V) {
      %r:2 = memref.distinct_objects %a, %b : V, V
      return
    }""".replace("V", VIEW)
    buffer = np.arange(144, dtype=np.int32).reshape(12, 12)
    a, b = view_of(buffer, first), view_of(buffer, second).T
    try:
        irkit.run(text, "f", a, b)
        is_refused = False
    except UndefinedBehavior:
        is_refused = True
    assert is_refused == bool(set(a.flat) & set(b.flat))


def test_disjoint_views_of_one_buffer_survive_an_optimizer():
    left, right = (f"memref<4x4xi32, strided<[8, 1], offset: {n}>>" for n in (0, 4))
    main = f"""memref.global "private" @both : memref<4x8xi32> = dense<{np.arange(32).reshape(4, 8).tolist()}>
    func.func @main() {{
      %m = memref.get_global @both : memref<4x8xi32>
      %a = memref.subview %m[0, 0] [4, 4] [1, 1] : memref<4x8xi32> to {left}
      %b = memref.subview %m[0, 4] [4, 4] [1, 1] : memref<4x8xi32> to {right}
      call @f(%a, %b) : ({left}, {right}) -> ()
      %v = affine.vector_load %b[3, 0] : {right}, vector<4xi32>
      vector.print %v : vector<4xi32>
      return
    }}"""
    kernel = irkit.apply(shifting("", "%a", left, right), TILE)
    assert count(kernel, "memref.distinct_objects") == 1
    text = str(kernel).rstrip().removesuffix("}") + main + "}"
    assert printed_everywhere(text, f"lower-affine,{VECTORS}", "-O3") == "( 17, 18, 19, 31 )\n"
    assert "separate_storage" not in str(irkit.apply(kernel, "finalize-memref-to-llvm"))


REREADING = f"""func.func @f(%a: {SQUARE}, %b: {SQUARE}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %i = 1 to 4 {{
    %x = memref.load %a[%c1, %c1] : {SQUARE}
    %row = vector.transfer_read %a[%c0, %c0], %x : {SQUARE}, vector<4xi32>
    %sum = arith.addi %row, %row : vector<4xi32>
    vector.transfer_write %sum, %b[%i, %c0] : vector<4xi32>, {SQUARE}
    affine.store %x, %b[0, %i] : {SQUARE}
    %y = memref.load %a[%c1, %c1] : {SQUARE}
    %again = vector.transfer_read %a[%c0, %c0], %x : {SQUARE}, vector<4xi32>
    vector.transfer_write %again, %a[%i, %c0] : vector<4xi32>, {SQUARE}
    affine.store %y, %b[%i, 0] : {SQUARE}
  }}
  return
}}"""


@pytest.mark.parametrize(
    "name", [name for name in SHIPPED if not any(w in name for w in ("spirv", "substrait", "llvm"))]
)
def test_no_other_pass_takes_arguments_to_be_distinct(name):
    x, y = square(), square()
    irkit.run(REREADING, "f", x, x)
    irkit.run(irkit.apply(REREADING, f"{name},canonicalize,cse"), "f", y, y)
    assert (x == y).all() and (x != square()).any()
