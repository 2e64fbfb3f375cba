"""`lower-vector-mask` keeps what a masked access does."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import irkit
from native import VECTORS, lowered
from vector_programs import loops_map, vec

SIZES = (3, 2, 3)
BASE = "memref<3x2x3xi32>"


def constant(name, array, element="i32"):
    return f"%{name} = arith.constant dense<{array.tolist()}> : {vec(array.shape, element)}"


def expected_transfer(memory, start, dims, value, outer, own, passthru):
    """Writes `value` into `memory`, and gives what a read would have given before."""
    read = np.full(value.shape, -1)
    before = memory.copy()
    for lane in np.ndindex(value.shape):
        steps = {dim: i for dim, i in zip(dims, lane, strict=True) if dim is not None}
        bit = tuple(steps[dim] for dim in sorted(steps)) or (0,)
        at = tuple(start + steps.get(dim, 0) for dim in range(3))
        if outer[bit] and own[bit] and all(np.less(at, SIZES)):
            read[lane], memory[at] = before[at], value[lane]
        elif passthru and not outer[bit]:
            read[lane] = value[lane]
    return read


@settings(max_examples=40)
@given(
    st.randoms(use_true_random=False),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["read", "passthru", "write"]),
)
def test_transfers_keep_their_result(random, start, has_own_mask, kind):
    dims = random.sample([0, 1, 2] + [None] * (kind != "write"), random.randint(1, 3))
    shape = [random.randint(2, 3) for _ in dims]
    mask_shape = [shape[dims.index(dim)] for dim in range(3) if dim in dims] or [1]
    outer, own = np.random.default_rng(random.randrange(99)).integers(0, 2, [2, *mask_shape])
    own |= not has_own_mask
    value = np.arange(100, 100 + np.prod(shape)).reshape(shape)
    type, mask = vec(shape, "i32"), vec(mask_shape, "i1")
    bounds = str([dim is None for dim in dims]).lower()
    tail = f"{', %own' * has_own_mask} {{permutation_map = {loops_map(3, dims)}, in_bounds = {bounds}}}"
    if kind == "write":
        op = f"vector.transfer_write %v, %m[%i, %i, %i]{tail} : {type}, {BASE}"
        body = f"vector.mask %outer {{ {op} }} : {mask}\nreturn %v : {type}"
    else:
        op = f"vector.transfer_read %m[%i, %i, %i], %pad{tail} : {BASE}, {type}"
        operands = "%outer" + ", %v" * (kind == "passthru")
        body = f"%r = vector.mask {operands} {{ {op} }} : {mask} -> {type}\nreturn %r : {type}"
    text = f"""func.func @f(%m: {BASE}, %i: index, %outer: {mask}, %own: {mask}) -> {type} {{
      %pad = arith.constant -1 : i32
      {constant("v", value)}
      {body}
    }}"""
    fresh = np.arange(18, dtype=np.int32).reshape(SIZES)
    read = expected_transfer(
        written := fresh.copy(), int(start), dims, value, outer, own, kind == "passthru"
    )
    unmasked = irkit.apply(text, "lower-vector-mask")
    assert "vector.mask " not in str(unmasked)
    lowered(unmasked, VECTORS)
    for module in text, unmasked, irkit.apply(unmasked, VECTORS.partition(",")[0]):
        memory = fresh.copy()
        (result,) = irkit.run(module, "f", memory, int(start), outer != 0, own != 0).values
        assert np.array_equal(memory, written if kind == "write" else fresh)
        assert np.array_equal(result, value if kind == "write" else read)


@pytest.mark.parametrize(
    ("masked", "expected"),
    [
        (
            """%outer { vector.gather %m[%c0] [%at], %own, %v
              : memref<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32> }""",
            [13, 6, 7, 8],
        ),
        ("%outer { vector.yield %v : vector<4xi32> }", [5, 6, 7, 8]),
        ("%outer, %at { vector.yield %v : vector<4xi32> }", [5, 6, 1, 0]),
    ],
)
def test_gathers_and_empty_regions_keep_their_result(masked, expected):
    text = f"""func.func @f(%m: memref<4xi32>, %outer: vector<4xi1>, %own: vector<4xi1>) -> vector<4xi32> {{
      %c0 = arith.constant 0 : index
      {constant("v", np.array([5, 6, 7, 8]))}
      {constant("at", np.array([3, 2, 1, 0]))}
      %r = vector.mask {masked} : vector<4xi1> -> vector<4xi32>
      return %r : vector<4xi32>
    }}"""
    unmasked = irkit.apply(text, "lower-vector-mask")
    assert "vector.mask " not in str(unmasked)
    arguments = (
        np.arange(10, 14, dtype=np.int32),
        [True, True, False, False],
        [True, False, True, False],
    )
    for module in text, unmasked:
        assert list(irkit.run(module, "f", *arguments).values[0]) == expected
