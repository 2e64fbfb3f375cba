"""The engine: its errors, its budgets, and programs that strain CPython."""

import subprocess
import sys
import traceback

import pytest

import irkit
from irkit import interpret
from irkit.define import Pure, Value, operand, returns
from irkit.interpret import AssertionFailed, BudgetExceeded, UndefinedBehavior, Unsupported

PRELUDE = """func.func private @free(!llvm.ptr)
func.func private @elsewhere()
memref.global constant @table : memref<4xi32> = dense<1>
func.func @leak() -> memref<4xi32> { %m = memref.alloca() : memref<4xi32> return %m : memref<4xi32> }
func.func @main() {
  %zero = arith.constant 0 : i32
  %top = arith.constant 2147483647 : i32
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %no = arith.constant false
  %poison = ub.poison : i1
  %m = memref.alloc() : memref<4xi32>
  %null = llvm.mlir.zero : !llvm.ptr
  %p = llvm.alloca %zero x i8 : (i32) -> !llvm.ptr
"""
LOAD = "%x = memref.load %m[%c0] : memref<4xi32>"
FREE = "memref.dealloc %m : memref<4xi32>"


@pytest.mark.parametrize(
    ("kind", "lines", "message"),
    [
        (UndefinedBehavior, ["%x = arith.divsi %top, %zero : i32"], "divides by zero"),
        (UndefinedBehavior, [LOAD.replace("c0", "c4")], "index [4] in shape [4]"),
        (UndefinedBehavior, ["affine.store %top, %m[-1] : memref<4xi32>"], "index [-1]"),
        (UndefinedBehavior, ["%x = vector.load %m[%c0] : memref<4xi32>, vector<5xi32>"], "bounds"),
        (UndefinedBehavior, [FREE, LOAD], "reads memory that has been freed"),
        (UndefinedBehavior, [FREE, FREE], "frees memory that has been freed"),
        (
            UndefinedBehavior,
            ["%n = call @leak() : () -> memref<4xi32>", LOAD.replace("%m", "%n")],
            "has been freed",
        ),
        (
            UndefinedBehavior,
            [
                "%g = memref.get_global @table : memref<4xi32>",
                "memref.store %top, %g[%c0] : memref<4xi32>",
            ],
            "writes to constant memory",
        ),
        (UndefinedBehavior, ["%x = llvm.load %null : !llvm.ptr -> i32"], "reads a null pointer"),
        (UndefinedBehavior, ["llvm.store %top, %p : i32, !llvm.ptr"], "writes out of bounds"),
        (UndefinedBehavior, ["call @free(%p) : (!llvm.ptr) -> ()"], "frees stack memory"),
        (UndefinedBehavior, ["scf.if %poison {}"], "branches on poison"),
        (
            UndefinedBehavior,
            [
                "%sum = arith.addi %top, %top overflow<nsw> : i32",
                "memref.store %sum, %m[%c0] : memref<4xi32>",
                LOAD,
                "%c = arith.cmpi eq, %x, %zero : i32",
                "cf.cond_br %c, ^end, ^end ^end:",
            ],
            "branches on poison",
        ),
        (UndefinedBehavior, ["vector.print %poison : i1"], "prints poison"),
        (UndefinedBehavior, ["scf.for %i = %c0 to %c4 step %c0 {}"], "not positive"),
        (AssertionFailed, ['cf.assert %no, "oh no"'], "failed: oh no"),
        (Unsupported, ['"toy.mystery"() : () -> ()'], "has no semantics"),
        (Unsupported, ["call @elsewhere() : () -> ()"], "calls @elsewhere, which has no body"),
        (Unsupported, ["%x = arith.sitofp %top : i32 to f80"], "exactly in 'f80'"),
        (BudgetExceeded, ["call @main() : () -> ()"], "nests calls"),
        (BudgetExceeded, ["%n = memref.alloc() : memref<9999999999xi8>"], "memory budget"),
        (BudgetExceeded, ["%x = arith.constant dense<1> : vector<9999999999xi8>"], "memory budget"),
        (BudgetExceeded, ["affine.for %i = 0 to 999999999999 {}"], "budget of 1,000,000 steps"),
    ],
)
def test_errors_are_located_at_the_op(kind, lines, message):
    text = PRELUDE + "\n".join(lines)
    with pytest.raises(kind) as caught:
        irkit.run(text + "\nreturn }", max_steps=1_000_000)
    (diagnostic,) = caught.value.diagnostics
    assert message in diagnostic.message
    assert diagnostic.line == text.count("\n") + 1


def test_an_error_keeps_the_output_so_far():
    with pytest.raises(UndefinedBehavior) as caught:
        irkit.run(PRELUDE + "vector.print %zero : i32\nub.unreachable }")
    assert (caught.value.output, caught.value.op.name) == ("0\n", "ub.unreachable")


def test_poison_and_unknown_ops_are_harmless_until_they_matter():
    text = """
      scf.if %no { "toy.mystery"() : () -> () }
      %bad = arith.shli %top, %top : i32
      memref.store %bad, %m[%c0] : memref<4xi32>
      memref.store %top, %m[%c0] : memref<4xi32>
      %x = memref.load %m[%c0] : memref<4xi32>
      %r = arith.select %no, %bad, %x : i32
      vector.print %r : i32
      return }"""
    assert irkit.run(PRELUDE + text).output == "2147483647\n"


def test_freed_memory_returns_to_the_budget_and_output_counts():
    loop = "func.func @main() {{ affine.for %i = 0 to 1000 {{ {} }} return }}"
    allocate = "%m = memref.alloc() : memref<4xi32>\n"
    assert irkit.run(loop.format(allocate + FREE), max_memory=1000).values == ()
    for body in allocate, "vector.print %i : index":
        with pytest.raises(BudgetExceeded, match="memory"):
            irkit.run(loop.format(body), max_memory=1000)


def test_deep_recursion():
    text = """func.func @sum(%n: i64) -> i64 {
      %one = arith.constant 1 : i64
      %done = arith.cmpi eq, %n, %one : i64
      cf.cond_br %done, ^done, ^more
    ^done:
      return %one : i64
    ^more:
      %less = arith.subi %n, %one : i64
      %rest = call @sum(%less) : (i64) -> i64
      %r = arith.addi %rest, %n : i64
      return %r : i64
    }"""
    limit = sys.getrecursionlimit()
    assert irkit.run(text, "sum", 10_000).values == (50_005_000,)
    assert sys.getrecursionlimit() == limit


def test_a_deep_nest():
    depth = 100
    opening = "".join(
        f"%r{i} = affine.for %i{i} = 0 to 1 iter_args(%a{i + 1} = %a{i}) -> i32 {{\n"
        for i in range(depth)
    )
    closing = "".join(f"affine.yield %r{i} : i32 }}\n" for i in range(depth, 0, -1))
    text = f"""func.func @f(%a0: i32) -> i32 {{
      {opening} %r{depth} = arith.addi %a{depth}, %a0 : i32 {closing} return %r0 : i32 }}"""
    assert irkit.run(text, "f", 21).values == (42,)


def test_thousands_of_blocks_and_cases():
    count = 2000
    cases = "".join(f", {i}: ^b{i}(%n : i32)" for i in range(count))
    blocks = "".join(
        f"^b{i}(%x{i}: i32): %y{i} = arith.addi %x{i}, %n : i32 cf.br ^b{i + 1}(%y{i} : i32)\n"
        for i in range(count)
    )
    text = f"""func.func @f(%n: i32) -> i32 {{
      cf.switch %n : i32, [default: ^b{count}(%n : i32){cases}]
      {blocks} ^b{count}(%r: i32): return %r : i32 }}"""
    assert irkit.run(text, "f", 7).values == (7 + 7 * (count - 7),)


def test_c_functions_and_llvm_globals():
    text = r"""
    llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.func @calloc(i64, i64) -> !llvm.ptr
    llvm.func @sqrtf(f32) -> f32
    llvm.mlir.global constant @format("%s %lu %.1f\0A\00")
    llvm.mlir.global constant @word("hi\00")
    llvm.mlir.global @pointer() : !llvm.ptr {
      %p = llvm.mlir.addressof @word : !llvm.ptr
      llvm.return %p : !llvm.ptr
    }
    llvm.func @main() {
      %three = llvm.mlir.constant(3) : i64
      %p = llvm.mlir.addressof @pointer : !llvm.ptr
      %word = llvm.load %p : !llvm.ptr -> !llvm.ptr
      %copy = llvm.call @calloc(%three, %three) : (i64, i64) -> !llvm.ptr
      "llvm.intr.memcpy"(%copy, %word, %three) <{isVolatile = false}>
        : (!llvm.ptr, !llvm.ptr, i64) -> ()
      %nine = llvm.mlir.constant(9.0 : f32) : f32
      %sqrt = llvm.mlir.addressof @sqrtf : !llvm.ptr
      %root = llvm.call %sqrt(%nine) : !llvm.ptr, (f32) -> f32
      %wide = llvm.fpext %root : f32 to f64
      %format = llvm.mlir.addressof @format : !llvm.ptr
      %n = llvm.call @printf(%format, %copy, %three, %wide) vararg(!llvm.func<i32 (ptr, ...)>)
        : (!llvm.ptr, !llvm.ptr, i64, f64) -> i32
      llvm.return
    }"""
    assert irkit.run(text).output == "hi 3 3.0\n"


def test_printf_cuts_an_integer_to_the_length_given():
    text = """llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.mlir.global constant @format("%hhd %hhu %d\\00")
    llvm.func @main(%x: i32) {
      %format = llvm.mlir.addressof @format : !llvm.ptr
      %n = llvm.call @printf(%format, %x, %x, %x) vararg(!llvm.func<i32 (ptr, ...)>)
        : (!llvm.ptr, i32, i32, i32) -> i32
      llvm.return
    }"""
    assert irkit.run(text, "main", 456).output == "-56 200 456"


def test_a_global_is_initialized_through_its_layout():
    text = """memref.global @g : T = dense<[[1, 2], [3, 4]]>
    func.func @main() -> T {
      %g = memref.get_global @g : T
      return %g : T
    }""".replace("T", "memref<2x2xi32, strided<[1, 2], offset: 1>>")
    assert irkit.run(text).values[0].tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("op", "arguments", "expected"),
    [
        ("apply affine_map<()[a, b] -> (a * b)>()[%a, %b]", (-(2**31), 2**32), -(2**63)),
        ("apply affine_map<()[a, b] -> (a * b)>()[%a, %b]", (2**31, 2**32), None),
        ("apply affine_map<()[a, b] -> (a + b)>()[%a, %b]", (2**63 - 1, 1), -(2**63)),
        ("min affine_map<()[a, b] -> (a * b, 0)>()[%a, %b]", (2**31, 2**32), None),
        ("linearize_index [%a, %b] by (2, 4) : index", (3, 5), 17),
        ("linearize_index [%a, %b] by (4) : index", (2**61, 0), None),
        ("linearize_index disjoint [%a, %b] by (2, 4) : index", (-1, 3), -1),
        ("linearize_index disjoint [%a, %b] by (2, 4) : index", (2, 3), None),
        ("linearize_index disjoint [%a, %b] by (4) : index", (2, 4), None),
        ("linearize_index disjoint [%a, %b] by (4) : index", (2, -1), None),
    ],
)
def test_index_arithmetic_that_breaks_its_promise_is_poison(op, arguments, expected):
    text = f"func.func @f(%a: index, %b: index) -> index {{ %r = affine.{op} return %r : index }}"
    assert irkit.run(text, "f", *arguments).values == (expected,)


@pytest.mark.parametrize("operator", ["floordiv", "ceildiv", "mod"])
def test_an_affine_divisor_must_be_positive(operator):
    text = f"""func.func @f(%n: index) -> index {{
      %r = affine.apply affine_map<()[n] -> (7 {operator} n)>()[%n]
      return %r : index
    }}"""
    with pytest.raises(UndefinedBehavior, match="divides by -2"):
        irkit.run(text, "f", -2)


def test_a_function_runs_whose_return_was_lowered_without_it():
    text = """func.func @f(%t: tensor<2xi8>, %v: vector<2x1xi8>, %i: index) -> (vector<2x1xi8>, index) {
      return %v, %i : vector<2x1xi8>, index
    }"""
    lowered = irkit.apply(text, "convert-func-to-llvm")
    assert {"func.func", "llvm.return"} <= {op.name for op in lowered.walk()}
    rows, index = irkit.run(lowered, "f", [0, 0], [[1], [2]], 3).values
    assert (rows.tolist(), index) == ([[1], [2]], 3)


class Halve(Pure, name="interpreted.halve"):
    input: Value = operand()
    result: Value = returns()


HALVE = """func.func @f(%x: vector<2xi8>) -> vector<2xi8> {
  %r = "interpreted.halve"(%x) : (vector<2xi8>) -> vector<2xi8>
  return %r : vector<2xi8>
}"""


def test_users_add_semantics():
    @interpret.scalar(Halve)
    def halve(a: interpret.Unsigned) -> int:
        return a // 2

    assert irkit.run(HALVE, "f", [-2, 9]).values[0].tolist() == [127, 4]

    @interpret.computes(Halve)
    def reverse(input):
        return input[::-1]

    assert irkit.run(HALVE, "f", [-2, 9]).values[0].tolist() == [9, -2]


@pytest.mark.parametrize("kind", [KeyboardInterrupt, ValueError])
def test_other_exceptions_pass_through_and_show_the_generated_line(kind):
    @interpret.computes(Halve)
    def stop(input):
        raise kind

    with pytest.raises(kind) as caught:
        irkit.run(HALVE, "f", [1, 2])
    assert "_compute_" in "".join(traceback.format_exception(caught.value))


def test_numpy_is_not_imported_without_need():
    script = (
        f"import irkit, sys; irkit.run({PRELUDE + 'return }'!r}); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
