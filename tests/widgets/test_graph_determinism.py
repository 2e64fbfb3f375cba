"""A graph is the same in every process. Run as a script, this prints many of them."""

import json
import os
import subprocess
import sys

import irkit
from irkit_widgets.stepper import Stepper

PROGRAM = """
memref.global "private" @table : memref<4xi32> = uninitialized
func.func private @external(i32) -> i32
func.func @sum(%n: index, %x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %table = memref.get_global @table : memref<4xi32>
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    %item = memref.load %table[%i] : memref<4xi32>
    %less = arith.cmpi slt, %a, %item : i32
    %next = scf.if %less -> i32 {
      %called = func.call @choose(%a, %b) : (i32, i32) -> i32
      scf.yield %called : i32
    } else {
      scf.yield %item : i32
    }
    scf.yield %b, %next : i32, i32
  }
  %total = arith.addi %r#0, %r#1 : i32
  return %total : i32
}
func.func @choose(%x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^join(%y : i32), 1: ^call, 2: ^call, 3: ^join(%x : i32)]
^call:
  %n = arith.index_cast %x : i32 to index
  %outside = call @external(%y) : (i32) -> i32
  %again = call @sum(%n, %outside, %x) : (index, i32, i32) -> i32
  cf.br ^join(%again : i32)
^join(%chosen: i32):
  return %chosen : i32
}
"""


def graphs():
    module = irkit.parse(PROGRAM)
    foci = [op for op in module.walk() if op.name in ("func.call", "arith.addi", "scf.if")]
    for kind in "data", "control", "calls":
        for max_ops in 200, 6:
            view = irkit.graph(module, kind=kind, max_ops=max_ops)
            view.query = "call"
            for number, focus in enumerate([None, *foci]):
                view.focus = focus
                # A toggle's value is its op's id, which the browser only uses to find the op again.
                picture = view._picture | {"toggles": list(view._picture["toggles"])}
                drawn = [view.digraph.source, view.svg, picture, view._marks]
                yield f"{kind} {max_ops} {number}", [*drawn, view.fallbacks()]
    stepper = Stepper(irkit.trace(module, "convert-scf-to-cf"))
    stepper.mode = "graph"
    for index in None, 0, 1:
        stepper.go_to(0, index)
        yield f"step {index}", stepper._shown["graph"]


def test_graphs_depend_on_no_hash_address_or_op_id():
    def drawn_with(seed):
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        command = [sys.executable, __file__, seed]
        return json.loads(subprocess.check_output(command, env=environment, timeout=300))

    first, *others = map(drawn_with, ["0", "1", "7"])
    assert len({json.dumps(graph) for graph in first.values()}) > 25
    for other in others:
        assert other == first


if __name__ == "__main__":
    # Sets of ops go by address, which no seed moves. Earlier work moves it, and the ops' ids too.
    earlier = [irkit.parse(PROGRAM) for _ in range(int(sys.argv[1]))]
    json.dump(dict(graphs()), sys.stdout)
