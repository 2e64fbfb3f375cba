"""Compiled code gives what the interpreter gives, and its faults stay in its own process."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import irkit
from interpret.test_semantics_programs import PROGRAMS, expected, lines, module
from irkit.debug.hunt.blame import cases, judges
from irkit.debug.native import Crashed, lowering
from irkit.dialects import arith
from irkit.interpret import AssertionFailed, BudgetExceeded, Unsupported
from irkit.rewrite import PatternSet, apply_greedily, define_pass


def natively(*arguments, **options):
    return irkit.run(*arguments, engine="native", **options)


def both(text, *arrays):
    runs = []
    for run in irkit.run, natively:
        given = [np.copy(x) if isinstance(x, np.ndarray) else x for x in arrays]
        result = run(text, "main", *given)
        runs.append([result.output, *[np.asarray(x).tolist() for x in (*result.values, *given)]])
    assert runs[0] == runs[1]


@pytest.mark.parametrize("name", PROGRAMS)
def test_small_programs_print_the_same(name):
    text = module(PROGRAMS[name])
    assert lines(natively(text).output) == expected(text)


def test_tensors_go_in_and_out():
    both(
        """func.func @main(%a: tensor<?x3xf32>, %k: i1) -> (tensor<?x3xf32>, tensor<?x3xf32>, i1) {
          %e = math.exp %a : tensor<?x3xf32>
          %r = math.erf %a : tensor<?x3xf32>
          return %e, %r, %k : tensor<?x3xf32>, tensor<?x3xf32>, i1
        }""",
        np.random.default_rng(0).standard_normal((500, 3)).astype(np.float32),
        True,
    )


@pytest.mark.parametrize("type", ["f16", "bf16"])
def test_doubles_round_once_to_narrow_floats(type):
    ties = np.array([1 + 2.0**-8, 1 + 2.0**-11, -1 - 3 * 2.0**-8, 1e300, 1e-300])
    both(
        f"""func.func @main(%a: tensor<15xf64>) -> tensor<15x{type}> {{
          %r = arith.truncf %a : tensor<15xf64> to tensor<15x{type}>
          return %r : tensor<15x{type}>
        }}""",
        np.concatenate([ties, ties * (1 + 2.0**-40), ties * (1 - 2.0**-40)]),
    )


STORE = """func.func @main(%a: memref<?xi32>, %b: memref<?xi32>, %i: index) -> i32 {
  %c = arith.constant 7 : i32
  memref.store %c, %a[%i] : memref<?xi32>
  %r = memref.load %b[%i] : memref<?xi32>
  return %r : i32
}"""


def test_arguments_overlap_and_are_written_in_place():
    array = np.zeros(6, np.int32)
    assert natively(STORE, "main", array, array, 1).values == (7,)
    natively(STORE, "main", array[::2], np.zeros(3, np.int32), 2)
    assert array.tolist() == [0, 7, 0, 0, 7, 0]


def test_a_crash_is_an_error_and_the_next_run_is_whole():
    array = np.zeros(6, np.int32)
    with pytest.raises(Crashed, match=r"1:1: error: .* crashed with SIG"):
        natively(STORE, "main", array, array, 1 << 30)
    array.flags.writeable = False
    with pytest.raises(Crashed):
        natively(STORE, "main", array, array, 0)
    assert natively(STORE, "main", array.copy(), array, 0).values == (0,)


def test_an_endless_loop_ends():
    with pytest.raises(BudgetExceeded, match=r"timeout of 0\.5 s"):
        natively("func.func @main() { cf.br ^a ^a: cf.br ^a }", timeout=0.5)
    assert natively("func.func @main() { return }").values == ()


def test_an_assertion_keeps_the_output():
    with pytest.raises(AssertionFailed) as caught:
        natively(
            'func.func @main(%c: i1) { vector.print %c : i1 cf.assert %c, "no" return }',
            "main",
            False,
        )
    assert caught.value.output == "0\nno\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%r = llvm.call @getpid() : () -> i32", "has no body and is not one that irkit provides"),
        ("%p = llvm.mlir.addressof @getpid : !llvm.ptr", "is not defined here"),
        ('llvm.inline_asm "nop", "" : () -> ()', "has no semantics"),
        ('"toy.op"() : () -> ()', "has no lowering"),
    ],
)
def test_only_what_the_interpreter_knows_is_run(body, message):
    with pytest.raises(Unsupported, match=message):
        natively(f"llvm.func @getpid() -> i32\nllvm.func @main() {{ {body}\nllvm.return }}")


def test_the_command(tmp_path):
    (file := tmp_path / "store.mlir").write_text(STORE)
    command = [
        Path(sys.executable).with_name("irkit"),
        "run",
        file,
        "--engine=native",
        "[1]",
        "[2]",
        "0",
    ]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "2\n"
    refused = subprocess.run([*command, "--max-steps=9"], capture_output=True, text=True)
    assert "takes --timeout" in refused.stderr


SQUARES = """func.func @main(%a: tensor<64x64xi32>) -> tensor<64x64xi32> {
  %r = linalg.matmul ins(%a, %a : tensor<64x64xi32>, tensor<64x64xi32>) outs(%a : tensor<64x64xi32>) -> tensor<64x64xi32>
  return %r : tensor<64x64xi32>
}"""
TO_LOOPS = "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(judges, "_PATIENCE", 20_000)
    patterns = PatternSet()

    @patterns.add
    def subtract(op: arith.AddI, rewriter):
        return rewriter.emit(arith.SubI(op.lhs, op.rhs)) if op.result.type is irkit.ir.i32 else None

    @define_pass("spoil")
    def spoil(op):
        apply_greedily(op, patterns)


def test_blame_compiles_long_steps_and_says_so(impatient):
    with pytest.warns(
        UserWarning, match="after convert-linalg-to-loops .* not checked for undefined"
    ):
        assert irkit.blame(SQUARES, TO_LOOPS) is None
    found = irkit.blame(SQUARES, f"{TO_LOOPS},spoil,cse")
    assert (found.kind, found.pattern) == ("result", "subtract")
    assert "not checked for undefined behavior" in found.summary


def test_a_fault_in_the_engines_lowering_is_not_put_on_an_earlier_pass(impatient, monkeypatch):
    stages = lowering._STAGES
    monkeypatch.setattr(lowering, "_STAGES", (*stages[:6], ("arith", "spoil"), *stages[6:]))
    assert irkit.blame(SQUARES, TO_LOOPS, args=[np.ones((64, 64), np.int32)]) is None


def test_blame_compiles_an_input_that_is_too_long(impatient, monkeypatch):
    monkeypatch.setattr(cases, "LONG_RUN", 20_000)
    monkeypatch.setattr(cases, "MAX_STEPS", 20_000)
    found = irkit.blame(irkit.apply(SQUARES, TO_LOOPS), "cse,spoil")
    assert found.pass_name == "spoil"
    assert "The input was too long to interpret" in found.summary
