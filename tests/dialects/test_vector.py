"""What passes read off vector ops, beyond their text."""

import pytest

import irkit
from irkit import ir
from irkit.define import effects_of
from irkit.dialects import vector

CONTEXT = """
func.func @f(%i: index, %x: f32, %v: vector<4xf32>, %grid: vector<2x[4]xf32>, %k: vector<4xi1>,
    %m: memref<8xf32>, %t: tensor<8xf32>, %huge: vector<99999999999xf32>) {{
  {}
  return
}}
"""
WRITE_MEMREF = "vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<8xf32>"


def first_op(line):
    return next(op for op in irkit.parse(CONTEXT.format(line)).walk() if op.dialect == "vector")


@pytest.mark.parametrize(
    ("line", "effects"),
    [
        ("vector.transfer_read %m[%i], %x : memref<8xf32>, vector<4xf32>", ir.READ),
        ("vector.transfer_read %t[%i], %x : tensor<8xf32>, vector<4xf32>", ir.NO_EFFECT),
        ("vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<8xf32>", ir.NO_EFFECT),
        (WRITE_MEMREF, ir.WRITE),
        (f"vector.mask %k {{ {WRITE_MEMREF} }} : vector<4xi1>", ir.WRITE),
        ("vector.load %m[%i] : memref<8xf32>, vector<4xf32>", ir.READ),
        ("vector.print %x : f32", ir.WRITE),
    ],
)
def test_effects(line, effects):
    assert effects_of(first_op(line)) == effects


def test_constructors_work_out_result_types():
    i, x, v, grid, k, m, t, _ = first_op("vector.vscale").block.arguments
    identity = ir.AffineMap.identity(1)
    built = {
        vector.Extract.at(grid, [i]): ["vector<[4]xf32>"],
        vector.Insert.at(x, v, [2]): ["vector<4xf32>"],
        vector.Shuffle(v, v, [0, 7]): ["vector<2xf32>"],
        vector.Deinterleave(grid): ["vector<2x[2]xf32>"] * 2,
        vector.ToElements(v): ["f32"] * 4,
        vector.Reduction("add", v): ["f32"],
        vector.OuterProduct(v, v): ["vector<4x4xf32>"],
        vector.MaskedLoad(m, [i], k, v): ["vector<4xf32>"],
        vector.TransferWrite(v, t, [i], identity, [True]): ["tensor<8xf32>"],
        vector.TransferWrite(v, m, [i], identity, [True], k): [],
    }
    for op, types in built.items():
        op.verify()
        assert [str(result.type) for result in op.results] == types


def test_position_mixes_constants_and_values():
    op = first_op("vector.extract %grid[1, %i] : f32 from vector<2x[4]xf32>")
    assert op.position == [1, op.block.arguments[0]]


def test_a_mask_does_not_hide_a_second_op():
    mask = first_op(f"vector.mask %k {{ {WRITE_MEMREF} }} : vector<4xi1>")
    mask.body.entry.insert(vector.VScale(), mask.masked_op)
    assert "vector.vscale" in str(mask)
    assert "transfer_write" in str(mask)


@pytest.mark.parametrize(
    "line",
    [
        "vector.to_elements %huge : vector<99999999999xf32>",
        "vector.from_elements %x : vector<99999999999xf32>",
        "vector.to_elements %x : f32",
        "vector.shuffle %x, %x [0] : f32, f32",
        "vector.shuffle %v, %v [] : vector<4xf32>, vector<4xf32>",
        "vector.transfer_read %m[%i], %x {permutation_map = 1} : memref<8xf32>, vector<4xf32>",
        "vector.contract {iterator_types = [1]} %v, %v, %x : vector<4xf32>, vector<4xf32> into f32",
    ],
)
def test_types_that_cannot_be_inferred_give_a_located_error(line):
    assert [diagnostic.line for diagnostic in irkit.diagnose(CONTEXT.format(line))] == [4]
