"""The stepper asks "why not?" of a copy of one function, where that gives the same answer."""

import pytest

import irkit
from debug.trace.test_rerun import TENSORS
from debug.trace.test_trace import MATMUL
from irkit.debug.trace.journal import setting
from irkit.rewrite import define_pass

TABLE = """
memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]>
func.func @look(%m: memref<2xi32>, %x: i32) -> i32 {
  %i = arith.constant 1 : index
  %t = memref.get_global @table : memref<2xi32>
  %a = memref.load %m[%i] : memref<2xi32>
  memref.store %x, %m[%i] : memref<2xi32>
  %b = memref.load %t[%i] : memref<2xi32>
  %c = arith.addi %a, %b : i32
  return %c : i32
}"""
TEXT = MATMUL + TENSORS + TABLE


def settings(step):
    with step.peek(True) as (ops, _):
        owners = list(ops)
    return [(step.setting_of(x), x, op) for x, op in zip(owners, step.module.walk(), strict=True)]


@pytest.mark.parametrize("name", [*sorted(setting.LOCAL_PASSES), "affine-loop-unroll"])
def test_a_function_alone_gets_the_answer_of_the_whole_module(name, monkeypatch):
    monkeypatch.setattr(setting, "edited_tables", list)  # other tests declare ops of their own
    run = irkit.trace(TEXT, name).passes[0]
    found = settings(step := (run.rewrites or [run])[0])
    assert min(len(copies) for copies, _, _ in found) < len(found) / 2
    for copies, owner, op in found:
        assert repr(step.why_not(copies[owner])) == repr(step.why_not(op))


@pytest.mark.parametrize("name", ["inline", "symbol-dce", "func.func(test-looks-around)"])
def test_other_passes_see_all_of_it(name):
    define_pass("test-looks-around")(lambda op: None)
    found = settings(irkit.trace(TEXT, name).passes[0])
    assert {len(copies) for copies, _, _ in found} == {len(found)}
