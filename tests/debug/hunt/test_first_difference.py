import numpy as np
import pytest

import irkit
import planted
import support
import watched
from irkit import ir
from irkit.debug.hunt.blame.first_difference import find_first_difference
from irkit.debug.hunt.blame.report import Blame
from irkit.debug.hunt.watch import streams
from irkit.dialects import arith, memref
from irkit_widgets.blame import BlameView
from irkit_widgets.stepper import Stepper

LOOP = """
func.func @main(%m: memref<300xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 300 : index
  %four = arith.constant 4 : i32
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %four) -> i32 {
    %x = memref.load %m[%i] : memref<300xi32>
    %part = arith.divsi %x, %four : i32
    memref.store %part, %m[%i] : memref<300xi32>
    %next = arith.addi %acc, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
}"""


def add_for_multiply(op: arith.MulI, rewriter):
    return arith.AddI(op.lhs, op.rhs)


def numbers():
    array = np.arange(300, dtype="i4")
    array[250] = -1
    return (array,)


@pytest.mark.parametrize("room", [1 << 20, 50_000])
def test_in_a_late_trip(room, monkeypatch):
    monkeypatch.setattr(streams, "KEPT_BYTES", room)
    with planted.pattern(planted.shift_for_divide):
        first = irkit.blame(LOOP, "canonicalize", args=numbers()).first_difference
    assert (first.before.name, first.after.name) == ("arith.divsi", "arith.shrsi")
    assert (first.occurrence, first.expected, first.actual) == (250, 0, -1)


def test_of_tensors():
    with planted.pattern(add_for_multiply):
        found = irkit.blame(watched.PRODUCT, "canonicalize", args=watched.factors())
    np.testing.assert_array_equal(found.first_difference.differs, watched.factors()[0] != 0)
    text = BlameView(found).fallbacks()["text/plain"]
    assert "%product, in 300 of 12,000 elements; [2, 10, 30] is 8, not 12" in text


def test_a_result_that_became_a_constant():
    def zero_for_divide(op: arith.DivSI, rewriter):
        return arith.Constant(ir.IntegerAttr(op.lhs.type, 0))

    with planted.pattern(zero_for_divide):
        first = irkit.blame(LOOP, "canonicalize", args=numbers()).first_difference
    assert (first.after.name, first.occurrence, first.expected) == ("arith.constant", 4, 1)


def test_an_erased_store():
    def erase_store(op: memref.Store, rewriter):
        return []

    with planted.pattern(erase_store):
        first = irkit.blame(LOOP, "canonicalize", args=numbers()).first_difference
    assert first.before.name == "scf.for" and first.differs.sum() == 299
    assert (first.expected[8], first.actual[8]) == (2, 8)


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (LOOP, "--convert-scf-to-cf"),
        (LOOP, "--convert-arith-to-llvm"),
        (
            LOOP.replace("%n step %c1", "%n step %four_").replace(
                "%four =", "%four_ = arith.constant 7 : index\n%four ="
            ),
            "--scf-for-loop-peeling",
        ),
    ],
)
def test_a_right_pass_of_a_tool_has_none(text, flag):
    trace = irkit.trace(text, flag, tool=support.tool("mlir-opt-22"))
    assert trace.passes[0].changed
    found = Blame("result", trace, 0, step=trace.passes[0], args=numbers(), expected=())
    assert find_first_difference(found) is None


def test_values_beside_a_step():
    with planted.pattern(planted.shift_for_divide):
        stepper = Stepper(irkit.trace(LOOP, "canonicalize"))
    stepper.watch("main", *numbers())

    def beside(code):
        lines = stepper.fallbacks()["text/plain"].splitlines()
        return next(x for x in lines if code in x and "│" in x).partition("│ ")[2]

    rows = stepper._diff.rows
    row = next(n for n in range(len(rows)) if "shrsi" in str(rows[n]))
    stepper._lineage("diff", stepper._shown["diff"]["version"], row)
    stepper._pick(0, 250)
    assert (beside("divsi"), beside("shrsi"), beside("memref.load")) == ("0", "-1", "-1")
    stepper.values = False
    assert "│" not in stepper.fallbacks()["text/plain"]
