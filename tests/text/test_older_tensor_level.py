"""What other versions of MLIR print for tensor, linalg, bufferization and index still loads."""

import warnings

import pytest

import irkit
from irkit import ir
from irkit.text.read.file import parse_module

MAP = """%0 = linalg.map ins(%t : !t) outs(%t : !t)
  ({}) {{
    linalg.yield %a : f32
  }}"""
GENERIC_MAP = """%0 = "linalg.map"(%t, %t) ({{
^bb0({}):
  "linalg.yield"(%a) : (f32) -> ()
}}) : (!t, !t) -> !t"""
OLDER = [
    MAP.format("%a: f32"),
    GENERIC_MAP.format("%a: f32"),
    "%0 = linalg.fill ins(%n : i32) outs(%t : !t) -> !t",
    "linalg.copy ins(%t : !t) outs(%m : !m)",
    "%0 = linalg.elemwise_binary {fun = #linalg.binary_fn<add>} ins(%t, %t : !t, !t) outs(%t : !t)",
    """%0 = "linalg.generic"(%t) ({ ^bb0(%a: f32): linalg.yield %a : f32 }) {
      indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"],
      operand_segment_sizes = array<i32: 0, 1>} : (!t) -> !t""",
    "%0 = tensor.expand_shape %t [[0, 1]] : !t into tensor<2x2xf32>",
    '%0 = "tensor.expand_shape"(%t) <{reassociation = [[0, 1]]}> : (!t) -> tensor<2x2xf32>',
    "%0 = tensor.extract_slice %t[2] [4] [1] : !t to !t",
    """%0 = "tensor.extract_slice"(%t) {operand_segment_sizes = dense<[1, 0, 0, 0]> : vector<4xi32>,
      static_offsets = [0], static_sizes = [4], static_strides = [1]} : (!t) -> !t""",
    """%0 = "tensor.extract_slice"(%t, %i) {operand_segment_sizes = array<i32: 1, 0, 1, 0>,
      static_offsets = array<i64: 0>, static_sizes = array<i64: -1>,
      static_strides = array<i64: 1>} : (!t, index) -> tensor<?xf32>""",
    "%0 = bufferization.to_memref %t : !m",
    "%0 = bufferization.to_tensor %m : !m",
    '%0 = "index.constant"() {value = 4 : i64} : () -> index',
]


def function(body):
    return f"""!t = tensor<4xf32>
!m = memref<4xf32>
func.func @f(%t: !t, %m: !m, %i: index, %n: i32) {{
{body}
return
}}"""


def unknown(text):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = irkit.parse(text)
        assert str(irkit.parse(str(module))) == str(module)
    return [op.name for op in module.walk() if not op.is_registered]


@pytest.mark.parametrize("op", OLDER)
def test_it_is_kept_but_not_by_a_strict_reader(op):
    [name] = unknown(function(op))
    assert name in op.splitlines()[0]
    with pytest.raises(irkit.Error):
        parse_module(ir.Source(function(op)), strict=True, allow_unregistered=False)


@pytest.mark.parametrize("form", [MAP, GENERIC_MAP])
def test_an_old_map_is_not_taken_for_the_new_ones_read_before(form):
    ops = [form.format("%a: f32, %old: f32")] * 4 + [form.format("%a: f32")] * 4
    body = "\n".join(op.replace("%0", f"%{number}") for number, op in enumerate(ops))
    assert unknown(function(body)) == ["linalg.map"] * 4


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (MAP.format("%a: f32, %b: f32, %c: f32"), "arity of mapper"),
        ("%0 = tensor.extract_slice %t[0] [2] [1] : !t to !t", "size mismatch"),
    ],
)
def test_what_no_version_accepts_is_an_error(op, message):
    with pytest.raises(irkit.Error, match=message):
        irkit.parse(function(op))
