"""A kernel lives long: its cells are interrupted, and run again and again."""

import gc
import signal
import subprocess
import sys

import pytest

import irkit
from irkit.ir import links
from irkit.rewrite import define_pass

TEXT = "func.func @f(%a: i32) -> i32 {\n  %b = arith.addi %a, %a : i32\n  return %a : i32\n}"
CELL = '''
import irkit
from irkit import ir
from irkit.define import Commutative, FloatLike, Pure, Value, operand, returns
from irkit.dialects import arith
from irkit.rewrite import PatternSet, Target, convert, define_pass, simplify

Number = FloatLike.shared()

class Point(ir.Type, name="geo.point"):
    dimensions: int

class Binary(Pure):
    lhs: Value = operand(Number)
    rhs: Value = operand(Number)
    result: Value = returns(Number)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"

class Larger(Binary, Commutative, name="geo.larger"):
    """The larger of the two."""

@simplify.add
def same(op: Larger, rewriter):
    return op.lhs if op.lhs is op.rhs else None

lowering = PatternSet()

@lowering.add
def expand(op: Larger, rewriter):
    return arith.MaximumF(op.lhs, op.rhs)

@define_pass("lower-geo")
def lower_geo(module):
    convert(module, lowering, Target(legal=["arith"], illegal=["geo"]))

module = irkit.parse("""
func.func @f(%x: f32, %y: f32, %p: !geo.point<2>) -> f32 {
  %a = geo.larger %x, %x : f32
  %b = geo.larger %a, %y : f32
  return %b : f32
}""")
trace = irkit.trace(module, "canonicalize,lower-geo")
assert "arith.maximumf" in str(trace.passes[1].diff) and str(module)
assert irkit.diagnose("%a = geo.larger %b")
'''
RERUN = """
import gc, sys
cell, names, counts = compile(sys.stdin.read(), "<cell>", "exec"), {"__name__": "__main__"}, []
for runs in 50, 200:
    for _ in range(runs):
        exec(cell, names)
    gc.collect()
    counts.append(sys.getallocatedblocks())
print((counts[1] - counts[0]) / 200)
"""


def test_running_a_cell_200_times_keeps_nothing():
    done = subprocess.run([sys.executable, "-c", RERUN], input=CELL, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) < 5, "blocks of memory that each run left behind"


@pytest.fixture(autouse=True)
def hear_control_c():
    """A process that is started in the background ignores it."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, handler)


def press_control_c():
    signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("run", [irkit.apply, lambda *given: irkit.trace(*given).result])
@pytest.mark.parametrize("fail", [press_control_c, lambda: 1 / 0], ids=["interrupt", "bug"])
@pytest.mark.parametrize("collects", [True, False])
def test_a_pass_that_stops_halfway_leaves_no_trace(run, fail, collects, request):
    @define_pass("stop-halfway")
    def stop_halfway(module):
        module.walk()[2].erase()
        fail()

    request.addfinalizer(gc.enable)
    (gc.enable if collects else gc.disable)()
    module, limit = irkit.parse(TEXT), sys.getrecursionlimit()
    with pytest.raises((KeyboardInterrupt, ZeroDivisionError, irkit.Error)):
        run(module, "stop-halfway")
    assert (gc.isenabled(), sys.getrecursionlimit()) == (collects, limit)
    assert str(module) == str(irkit.parse(TEXT))
    module.verify()
    assert "arith.addi" not in str(irkit.trace(module, "cse").result)


def test_an_interrupt_while_a_trace_is_rewound_leaves_it_whole(monkeypatch):
    trace = irkit.trace(TEXT, "convert-to-llvm,canonicalize")
    steps = [step for run in trace.passes for step in run.rewrites]
    expected = [str(step.module) for step in steps]
    unlink, calls = links.unlink, []
    monkeypatch.setattr(
        links, "unlink", lambda node: (calls.append(unlink(node)), press_control_c())
    )
    with pytest.raises(KeyboardInterrupt):
        trace.input  # noqa: B018
    monkeypatch.undo()
    assert len(calls) > 1, "the replay stopped halfway, and another could loop for ever"
    assert [str(step.module) for step in steps] == expected
