"""Building affine ops from Python, and the check of dimensions and symbols on awkward input."""

import pytest

import irkit
from irkit import ir
from irkit.dialects import affine
from irkit.dialects.affine.validity import Roles


def in_loop(*lines):
    return f"""func.func @f(%m: memref<?xf32>) {{
      affine.for %v0 = 0 to 4 {{ {" ".join(lines)} }}
      return
    }}"""


def test_for_is_built_from_numbers_and_values():
    size, start = ir.Block([ir.index, ir.f32]).arguments
    loop = affine.For.build(1, size, step=4, inits=[start])
    assert (loop.lower.constant, loop.upper.symbols, loop.trip_count) == (1, (size,), None)
    assert ir.types_of(loop.outputs) == ir.types_of(loop.carried) == (ir.f32,)
    loop.upper = affine.AppliedMap.of(10)
    assert (loop.trip_count, loop.operands) == (3, (start,))


def test_apply_has_the_type_of_its_inputs():
    lanes = ir.VectorType((2,), ir.index)
    assert affine.Apply(ir.AffineMap.identity(1), ir.Block([lanes]).arguments).result.type is lanes
    assert affine.Apply(ir.AffineMap.constant(1), []).result.type is ir.index


def test_parallel_has_a_bound_for_each_counter():
    loop = irkit.parse("affine.parallel (%i, %j) = (0, 1) to (min(2, 3), 4) {}").walk()[1]
    assert [bound.constant for bound in loop.lowers + loop.uppers] == [0, 1, None, 4]


def test_each_value_of_a_long_chain_is_classified_once(monkeypatch):
    seen, classify = [], Roles._evident_role
    monkeypatch.setattr(Roles, "_evident_role", lambda *a: seen.append(a[1]) or classify(*a))
    steps = [
        f"%v{i + 1} = affine.apply affine_map<(a, b) -> (a + b)>(%v{i}, %v{i}) "
        f"%x{i} = affine.load %m[%v{i + 1}] : memref<?xf32>"
        for i in range(500)
    ]
    irkit.parse(in_loop(*steps))
    assert len(seen) == len(set(seen)) == 501


@pytest.mark.parametrize(
    "cycle",
    [
        "%i = affine.apply affine_map<(d0) -> (d0)>(%i)",
        "%c = memref.cast %c : memref<?xf32> to memref<?xf32> "
        "%i = memref.dim %c, %v0 : memref<?xf32>",
    ],
)
def test_a_cycle_of_uses_is_no_dimension(cycle):
    faults = irkit.diagnose(in_loop(cycle, "%x = affine.load %m[%i] : memref<?xf32>"))
    assert "cannot be used as a dimension id" in faults[0].message


def test_ops_that_only_mlir_knows_may_be_symbols():
    load = "%x = affine.load %m[symbol(%i)] : memref<?xf32>"
    assert not irkit.diagnose(in_loop('%i = "gpu.thread_id"() : () -> index', load))
    assert irkit.diagnose(in_loop('%i = "toy.random"() : () -> index', load))
