"""Holds every shipped op to its declaration and its documentation."""

import pytest

import irkit
from irkit import ir
from irkit.define.declaration import GENERATORS
from irkit.ir import registry
from irkit.reference import summary_and_example

registry.load_all()
SHIPPED = sorted(name for name, cls in registry.ops.items() if cls.__module__.startswith("irkit."))

# What the examples in docstrings may take for granted.
CONTEXT = """
func.func private @identity(i32) -> i32
func.func @example(%a: i32, %b: i32, %c: i1, %x: f32, %y: f32, %i: index, %j: index,
    %v: vector<4xf32>, %w: vector<4xf32>, %mask: vector<4xi1>, %grid: vector<2x4xf32>,
    %row: memref<8xf32>, %m: memref<8x8xf32>, %p: !llvm.ptr, %f: (i32) -> i32,
    %t: tensor<8x8xf32>, %z_1: complex<f32>, %z_2: complex<f32>) {{
  {}
  "test.end"() : () -> ()
^next(%passed: i32):
  return
}}
"""
MODEL_CONTEXT = """
func.func private @identity(i32) -> i32
func.func @example(%a: i32, %u: tensor<4xf32>, %n: tensor<4xi32>, %t: tensor<8x8xf32>,
    %s: tensor<f32>, %k: tensor<i32>, %pred: tensor<i1>, %size: tensor<1xi32>,
    %after: !stablehlo.token) {{
  {}
  return
}}
"""


@pytest.mark.parametrize("name", SHIPPED)
def test_generated_methods_build(name):
    cls = registry.ops[name]
    wanted = GENERATORS if cls.declaration.has_custom_form else ["__init__", "_check"]
    assert all(callable(getattr(cls, method)) for method in wanted)


def signature_of(op):
    """A stand-in that holds only what a `signature_only` check may read, and fails on the rest."""

    def typed(value):
        bare = object.__new__(ir.Value)
        bare._type = value.type
        return bare

    bare = object.__new__(type(op))
    bare._operands, bare._results = tuple(map(typed, op.operands)), tuple(map(typed, op.results))
    bare._regions, bare._successors = (None,) * len(op.regions), (None,) * len(op.successors)
    bare._attributes = {k: v for k, v in op.attributes.items() if k not in op.extra_attributes}
    return bare


@pytest.mark.parametrize("name", SHIPPED)
def test_documentation(name):
    cls = registry.ops[name]
    assert cls.__doc__, "say what the op does"
    if (example := summary_and_example(cls)[1]) is None:
        assert cls.is_terminator, "give an example, unless that of the enclosing op shows it"
        return
    ends_block = cls.is_terminator and example.startswith((name, "return"))
    context = CONTEXT.replace('"test.end"() : () -> ()', "") if ends_block else CONTEXT
    if name.startswith(("stablehlo.", "chlo.")):
        context = MODEL_CONTEXT
    if "%t = " in example:
        context = context.replace("%t:", "%other:")
    if name == "func.return":
        context = "func.func @example(%x: i32) -> i32 {{ {} }}"
    in_function, at_top_level = irkit.diagnose(context.format(example)), irkit.diagnose(example)
    assert not (in_function and at_top_level), f"{in_function}\n{at_top_level}"
    module = irkit.parse(example if in_function else context.format(example))
    op = next(op for op in module.walk() if op.name == name)
    cls.declaration.passed_signatures.clear()
    signature_of(op)._check(False)
