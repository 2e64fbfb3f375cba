"""A second run may use the first one's code, but must not show it."""

import weakref

import numpy as np
import pytest

import irkit
from irkit import ir
from irkit.interpret import machine, scalars

TEXT = """func.func @main(%a: i32, %b: i32) -> (i32, tensor<2xi32>) {
  %k = arith.constant 5 : i32
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %r = arith.subi %a, %k : i32
  return %r, %t : i32, tensor<2xi32>
}"""


@pytest.fixture
def module(monkeypatch):
    monkeypatch.setattr("irkit.interpret.reuse.has_user_entries", lambda: False)
    module = irkit.parse(TEXT)
    for _ in range(2):  # the first run loads semantics
        assert first(module) == 2
    return module


def first(module):
    return irkit.run(module, "main", 7, 100).values[0]


def test_a_second_run_compiles_nothing(module, monkeypatch):
    monkeypatch.delattr(machine, "Compiler")
    assert irkit.run(module, "main", 9, 0).values[0] == 4


def test_edits_show(module):
    body = module.children()[0].regions[0].entry
    constant, _, difference, _ = body.ops
    constant.set_attribute("value", ir.IntegerAttr(ir.i32, 6))
    assert first(module) == 1
    constant.results[0].replace_uses(body.arguments[1])
    assert first(module) == -93
    difference.move_before(constant)
    assert first(module) == -93
    body.ops[-1].move_before(difference)
    with pytest.raises(ir.Error, match="last operation"):
        first(module)


def test_new_semantics_show(module):
    scalars.scalars["arith.subi"] = lambda a, b: a * b
    try:
        assert first(module) == 35
    finally:
        scalars.scalars.retract(lambda entry: "arith.subi" in entry.about)
    assert first(module) == 2


def test_a_result_can_be_changed(module):
    irkit.run(module, "main", 0, 0).values[1][:] = 0
    assert irkit.run(module, "main", 0, 0).values[1].tolist() == [1, 2]


def test_the_arguments_are_let_go(module):
    module = irkit.parse("func.func @main(%a: tensor<2xf32>) { return }")
    array = np.zeros(2, np.float32)
    irkit.run(module, "main", array)
    alive = weakref.ref(array)
    del array
    assert alive() is None
