"""Times one loop in irkit's interpreter and in xDSL's, and a matmul in irkit's.

Run it with `python benchmarks/interpreter.py`. It fails unless irkit is ten times as fast.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import irkit

TRIPS = 20_000
LOOP = """
func.func @main(%n: index, %seed: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factor = arith.constant 1103515245 : i32
  %addend = arith.constant 12345 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %seed) -> (i32) {
    %product = arith.muli %x, %factor : i32
    %sum = arith.addi %product, %addend : i32
    %mixed = arith.xori %sum, %factor : i32
    scf.yield %mixed : i32
  }
  func.return %r : i32
}
"""
MATMUL = """
!matrix = memref<128x128xf32>
func.func @main(%a: !matrix, %b: !matrix, %c: !matrix) {
  affine.for %i = 0 to 128 {
    affine.for %j = 0 to 128 {
      affine.for %k = 0 to 128 {
        %x = affine.load %a[%i, %k] : !matrix
        %y = affine.load %b[%k, %j] : !matrix
        %z = affine.load %c[%i, %j] : !matrix
        %product = arith.mulf %x, %y : f32
        %sum = arith.addf %z, %product : f32
        affine.store %sum, %c[%i, %j] : !matrix
      }
    }
  }
  return
}
"""


def timed(work: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """The least processor time, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def in_xdsl() -> Callable[[], Any]:
    from xdsl.context import Context
    from xdsl.dialects import arith, builtin, func, scf
    from xdsl.interpreter import Interpreter
    from xdsl.interpreters.arith import ArithFunctions
    from xdsl.interpreters.func import FuncFunctions
    from xdsl.interpreters.scf import ScfFunctions
    from xdsl.parser import Parser

    context = Context()
    for dialect in arith.Arith, builtin.Builtin, func.Func, scf.Scf:
        context.load_dialect(dialect)
    interpreter = Interpreter(Parser(context, LOOP).parse_module())
    for functions in ArithFunctions(), FuncFunctions(), ScfFunctions():
        interpreter.register_implementations(functions)
    arguments = builtin.IntegerAttr(TRIPS, builtin.IndexType()), builtin.IntegerAttr(1, 32)
    return lambda: interpreter.call_op("main", arguments)[0].value.data


def main() -> int:
    loop = irkit.parse(LOOP)
    ours, result = timed(lambda: irkit.run(loop, "main", TRIPS, 1).values[0])
    theirs, wanted = timed(in_xdsl())
    assert result == wanted, (result, wanted)
    print(f"loop of {TRIPS:,} trips: irkit {ours:.3f} s, xDSL {theirs:.3f} s, {theirs / ours:.0f}x")

    a, b = np.random.default_rng(0).integers(-9, 9, (2, 128, 128)).astype(np.float32)
    c = np.zeros_like(a)
    seconds, _ = timed(lambda: irkit.run(MATMUL, "main", a, b, c), repeats=1)
    assert (c == a @ b).all()
    print(f"128x128 matmul: irkit {seconds:.1f} s")
    return int(theirs < 10 * ours)


if __name__ == "__main__":
    sys.exit(main())
