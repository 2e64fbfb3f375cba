"""The syntax of StableHLO and CHLO, and what their verifiers say."""

import pytest

import irkit
from irkit.ir import registry
from irkit.reference import summary_and_example

FUNCTION = """func.func private @identity(i32) -> i32
func.func @f(%a: i32, %u: tensor<4xf32>, %n: tensor<4xi32>, %t: tensor<8x8xf32>, %s: tensor<f32>,
    %k: tensor<i32>, %pred: tensor<i1>, %size: tensor<1xi32>, %after: !stablehlo.token,
    %any: tensor<*xf32>) {
HOLE
return
}"""
registry.load_all()
EXAMPLES = {
    name: example
    for name, cls in registry.ops.items()
    if name.startswith(("stablehlo.", "chlo.")) and (example := summary_and_example(cls)[1])
}


def test_examples_survive_both_forms():
    assert len(EXAMPLES) > 150
    for example in EXAMPLES.values():
        module = irkit.parse(FUNCTION.replace("HOLE", example))
        assert all(op.is_registered for op in module.walk())
        generic = module.to_text(generic=True)
        assert irkit.parse(str(module)).to_text(generic=True) == generic
        assert str(irkit.parse(generic)) == str(module)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("transpose", "[1, 0]", "[1, 1]", "no dimension twice in permutation"),
        ("reshape", "2x2", "2x3", "cannot make 6 elements out of 4"),
        ("broadcast_in_dim", "[0]", "[1]", "cannot broadcast size 4 to size 3"),
        ("slice", "0:4:2", "2:6:2", "cannot take 2:6"),
        ("pad", "low = [1]", "low = [2]", "'tensor<9xf32>' are incompatible"),
        ("dot_general", "[1] x [0]", "[1] x [2]", "of rhs to be in [0, 2)"),
        ("reduce", "[0]", "[]", "got [4] and []"),
        ("reduce_window", "i64: 2", "i64: 3", "got [2] and [3]"),
        ("gather", "i64: 1", "i64: 2", "cannot drop a slice size above 1"),
        ("convolution", "feature_group_count = 1", "feature_group_count = 3", "among 3 groups"),
        ("while", "%pred : tensor<i1>", "%s : tensor<f32>", "the results of its condition"),
        ("fft", "[4]", "[5]", "fft_length"),
    ],
)
def test_faults(name, old, new, message):
    text = FUNCTION.replace("HOLE", EXAMPLES[f"stablehlo.{name}"].replace(old, new))
    assert message in irkit.diagnose(text)[0].message


@pytest.mark.parametrize(
    "line",
    [
        '"stablehlo.reverse"(%u) {dimensions = dense<0> : tensor<1xi64>}'
        " : (tensor<4xf32>) -> tensor<4xf32>",
        '"stablehlo.compare"(%s, %s) {comparison_direction = #stablehlo<"comparison_direction LT">}'
        " : (tensor<f32>, tensor<f32>) -> tensor<i1>",
        "stablehlo.add %any, %u : (tensor<*xf32>, tensor<4xf32>) -> tensor<*xf32>",
        "stablehlo.not_invented_yet %u : tensor<4xf32>",
        "stablehlo.add %u, %u, mode = new : tensor<4xf32>",
    ],
)
def test_other_versions_load(line):
    assert line.split()[0].split("(")[0].strip('"') in str(
        irkit.parse(FUNCTION.replace("HOLE", f"%r = {line}"))
    )
