"""Both engines beside `mlir-opt` piped into `mlir-runner`, and the checked one beside xDSL's."""

import random
import shutil
import subprocess

from peers import command, compile_irkit, xdsl_parse
from timing import side_by_side, table

import irkit

RUNS = 7
TO_BRANCHES = "--lower-affine --convert-scf-to-cf"
TO_LLVM = f"{TO_BRANCHES} --convert-to-llvm --reconcile-unrealized-casts"

IN_MEMORY = """affine.for %k = 0 to {size} {{
        {product}
        %z = affine.load %c[%i, %j] : !m
        %sum = arith.{add} %z, %product : {type}
        affine.store %sum, %c[%i, %j] : !m
      }}"""
CARRIED = """%first = affine.load %c[%i, %j] : !m
      %total = affine.for %k = 0 to {size} iter_args(%z = %first) -> {type} {{
        {product}
        %sum = arith.{add} %z, %product : {type}
        affine.yield %sum : {type}
      }}
      affine.store %total, %c[%i, %j] : !m"""


def matmul(size, type, inner=IN_MEMORY):
    """Each has a constant of its own, so that nothing compiled serves twice."""
    add, multiply = ("addf", "mulf") if type == "f32" else ("addi", "muli")
    cast = "sitofp %n : i64 to f32" if type == "f32" else "trunci %n : i64 to i32"
    product = f"""%x = affine.load %a[%i, %k] : !m
        %y = affine.load %b[%k, %j] : !m
        %product = arith.{multiply} %x, %y : {type}"""
    return f"""!m = memref<{size}x{size}x{type}>
func.func @main() -> {type} {{
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  affine.for %i = 0 to {size} {{
    affine.for %j = 0 to {size} {{
      %s = affine.apply affine_map<(i, j) -> ((i * {random.randrange(10**6)} + j) mod 7)>(%i, %j)
      %n = arith.index_cast %s : index to i64
      %x = arith.{cast}
      affine.store %x, %a[%i, %j] : !m
      affine.store %x, %b[%j, %i] : !m
      affine.store %x, %c[%i, %j] : !m
    }}
  }}
  affine.for %i = 0 to {size} {{
    affine.for %j = 0 to {size} {{
      {inner.format(size=size, type=type, add=add, product=product)}
    }}
  }}
  %r = affine.load %c[{size - 1}, {size - 1}] : !m
  return %r : {type}
}}"""


def with_mlir(text, type):
    pipe = f"mlir-opt-22 {TO_LLVM} | mlir-runner-22 -e main --entry-point-result={type}"
    return subprocess.run(pipe, shell=True, input=text.encode(), capture_output=True, check=True)


FORMS = {
    "": matmul,
    ", sum in `iter_args`": lambda *given: matmul(*given, CARRIED),
    ", lowered to `cf`": lambda *given: str(irkit.apply(matmul(*given), TO_BRANCHES)),
}


def matmul_row(engine, size, form, type):
    contenders = (
        lambda text: irkit.run(text, engine=engine),
        lambda text: with_mlir(text, type),
        command("irkit", "run", "-", f"--engine={engine}"),
    )
    texts = [FORMS[form](size, type) for _ in range(RUNS)]
    assert contenders[0](texts[0]).values == (float(with_mlir(texts[0], type).stdout),)
    ours, theirs, whole = side_by_side(contenders, zip(texts))
    times = [f"{1e3 * seconds:.0f}" for seconds in (ours, theirs)]
    return (
        f"{engine}, {size}x{size}, `{type}`{form}",
        *times,
        f"{ours / theirs:.2f}",
        f"{1e3 * whole:.0f}",
    )


LOOP = """func.func @main(%n: index, %seed: i32) -> i32 {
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
}"""


def with_xdsl(trips):
    from xdsl.dialects import builtin
    from xdsl.interpreter import Interpreter
    from xdsl.interpreters.arith import ArithFunctions
    from xdsl.interpreters.func import FuncFunctions
    from xdsl.interpreters.scf import ScfFunctions

    interpreter = Interpreter(xdsl_parse(LOOP))
    for functions in ArithFunctions(), FuncFunctions(), ScfFunctions():
        interpreter.register_implementations(functions)
    arguments = builtin.IntegerAttr(trips, builtin.IndexType()), builtin.IntegerAttr(1, 32)
    return interpreter.call_op("main", arguments)[0].value.data


def loop_row(trips):
    contenders = lambda n: irkit.run(LOOP, "main", n, 1).values[0], with_xdsl
    assert len({run(100) for run in contenders}) == 1
    ours, theirs = side_by_side(contenders, [(trips,)] * 3)
    return f"{trips:,} trips", f"{1e3 * ours:.0f}", f"{1e3 * theirs:.0f}", f"{theirs / ours:.0f}"


if __name__ == "__main__":
    table(
        ["Loop of three integer ops", "irkit, ms", "xDSL, ms", "Times faster"], [loop_row(20_000)]
    )
    if shutil.which("mlir-runner-22"):
        compile_irkit()
        sizes = *[("checked", 100, form) for form in FORMS], ("native", 300, "")
        table(
            ["Matmul in `affine`", "`irkit.run`, ms", "MLIR, ms", "Ratio", "`irkit run`, ms"],
            (matmul_row(*each, type) for each in sizes for type in ("f32", "i32")),
        )
