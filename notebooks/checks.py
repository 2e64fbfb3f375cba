"""The checks of the tutorials' exercises. Each tries the answer and prints a verdict."""

import sqlite3
import tempfile
from contextlib import closing
from functools import wraps
from itertools import product
from pathlib import Path

import numpy as np
from IPython import get_ipython

import irkit
from irkit import ir
from irkit.lowerings.spirv_kernel import TO_VULKAN


class NotYet(Exception):
    """Says what is still wrong with an answer."""


def check(judge):
    @wraps(judge)
    def print_verdict(*arguments):
        try:
            print(f"✓ Solved. {judge(*arguments)}")
        except (NotYet, irkit.Error) as problem:
            print(f"✗ Not yet. {problem}")
        except Exception as error:  # the answer is the reader's own code
            print(f"✗ Not yet. The answer raises {type(error).__name__}: {error}")

    return print_verdict


def expect_module(answer):
    if not isinstance(answer, ir.Op):
        raise NotYet(f"The answer should be a module, and is of type {type(answer).__name__}.")
    answer.verify()
    return answer


def expect_function(answer):
    if not callable(answer):
        raise NotYet(f"The answer should be a function, and is of type {type(answer).__name__}.")


def cell_module(name):
    """What `%%mlir NAME` bound. An invalid cell binds nothing, so it cannot be an argument."""
    if name not in (variables := get_ipython().user_ns):
        raise NotYet(f"The cell `%%mlir {name}` must run without errors first.")
    return expect_module(variables[name])


def ops_named(module, name):
    return [op for op in module.walk() if op.name == name]


def expect_signature(module, name, signature):
    types = {op.sym_name: str(op.function_type) for op in ops_named(module, "func.func")}
    if types.get(name) != signature:
        raise NotYet(f"Keep the function @{name}, with the type {signature}.")


def run(module, name, *arguments, **options):
    try:  # an endless loop is stopped soon
        return irkit.run(module, name, *arguments, max_steps=100_000, **options).values
    except irkit.Error as error:
        raise NotYet(f"Running it fails.\n{error}") from None


def samples(*shapes):
    """A few sets of arrays. They hold small integers, so that sums are exact in any order."""
    random = np.random.default_rng(0)
    return [[np.float32(random.integers(-9, 10, shape)) for shape in shapes] for _ in range(3)]


def expect_product(module, rows, inner, columns):
    if "@matmul(" not in str(module):
        raise NotYet("The function @matmul is gone.")
    shapes = (rows, inner), (inner, columns), (rows, columns)
    signature = ir.FunctionType(tuple(ir.MemRefType(shape, ir.f32) for shape in shapes), ())
    for a, b, c in samples(*shapes):
        wanted = c + a @ b
        run(module, "matmul", a, b, c, signature=signature)
        if not np.array_equal(c, wanted):
            raise NotYet("It has the right ops, but it no longer adds A @ B to C.")


@check
def only_llvm_is_left(module):
    if left := {op.name for op in expect_module(module).walk()[1:] if op.dialect != "llvm"}:
        raise NotYet(f"Still to lower: {', '.join(sorted(left))}.")
    expect_product(module, 4, 8, 4)
    with tempfile.TemporaryDirectory() as folder:
        irkit.save(module, Path(folder, "matmul.ll"))
    return 'It still multiplies, and irkit.save(lowered, "matmul.ll") writes it as LLVM IR.'


@check
def absolute_is_repaired():
    module = cell_module("absolute")
    expect_signature(module, "absolute", "(i32) -> i32")
    for x in -7, 5, 0, -1, 1, 2**31 - 1, 1 - 2**31:
        [got] = run(module, "absolute", x)
        if got != abs(x):
            raise NotYet(f"It is valid, but gives {got} for {x}.")
    if not any(block.arguments for op in module.walk() for block in op.successors):
        raise NotYet("The results are right. Now get them by passing a block argument to ^done.")
    return "The answer reaches the last block as an argument, and is right on both paths."


def _swaps(type, times):
    lines = [f"%x{n + 1} = bits.swap %x{n} : {type}" for n in range(times)]
    body = "\n".join([*lines, f"return %x{times} : {type}"])
    return f"func.func @swap(%x0: {type}) -> {type} {{\n{body}\n}}"


@check
def swap_exchanges_halves():
    for width in 8, 16, 2, 32:
        type, half = f"i{width}", width // 2
        if errors := irkit.diagnose(_swaps(type, 1)):
            raise NotYet(f"An {type} needs {width} wires, each below {width}: {errors[0].message}")
        lowered = irkit.apply(_swaps(type, 1), "lower-bits")
        for given in 0x12345678 >> 32 - width, *[1 << bit for bit in range(width)]:
            got = run(lowered, "swap", given)[0] % 2**width
            if got != (wanted := (given >> half | given << half) % 2**width):
                raise NotYet(f"As an {type}, {given:#x} becomes {got:#x}, and not {wanted:#x}.")
    twice = irkit.apply(_swaps("i8", 2), "canonicalize")
    if left := [op.name for op in twice.walk() if op.dialect == "bits"]:
        raise NotYet(f"canonicalize leaves {left[0]} of two swaps. Run the fold's cell again.")
    return "canonicalize also cancels two swaps, with the fold and the pattern that you have."


@check
def inner_loop_is_unrolled(module):
    loops, products = (
        len(ops_named(expect_module(module), x)) for x in ("affine.for", "arith.mulf")
    )
    if (loops, products) != (5, 4):
        raise NotYet(f"It has {loops} affine.for and {products} arith.mulf, and not 5 and 4.")
    expect_product(module, 8, 8, 8)
    return "Five loops are left, and the product is the same."


@check
def hidden_is_not_copied(module, pipeline):
    shapes = (2, 3), (3, 4), (4,), (1, 4)
    inputs = "tensor<2x3xf32>, tensor<3x4xf32>, tensor<4xf32>, tensor<1x4xf32>"
    expect_signature(
        expect_module(module), "main", f"({inputs}) -> (tensor<2x4xf32>, tensor<4xf32>)"
    )
    trace = irkit.trace(module, pipeline)
    for x, w, b, row in samples(*shapes):
        hidden = np.maximum(x @ w + b, 0)
        updated, total = run(trace.result, "main", x, w, b, row)
        if not np.array_equal(updated, [row[0], hidden[1]]):
            raise NotYet("`updated` is no longer `hidden` with a new first row.")
        if not np.array_equal(total, hidden.sum(axis=0)):
            raise NotYet("`total` is no longer the sum of `hidden` as it was before the update.")
    steps = [step for each in trace.passes for step in each.rewrites]
    if copy := next((step for step in steps if step.pattern == "copy_tensor"), None):
        raise NotYet(f"The copy is still there: {copy.reason}")
    if not (buffers := ops_named(trace.result, "memref.alloc")):
        raise NotYet("Keep the pipeline as it was: this one does not bufferize.")
    return f"The results are the same, from {len(buffers)} buffers and with no copy of `hidden`."


_INTERLEAVE = """
func.func @transpose(%a: vector<3xi32>, %b: vector<3xi32>) -> vector<6xi32> {
  %r = vector.interleave %a, %b : vector<3xi32> -> vector<6xi32>
  return %r : vector<6xi32>
}"""


@check
def mask_transposes():
    module = cell_module("transpose")
    expect_signature(module, "transpose", "(vector<3xi32>, vector<3xi32>) -> vector<6xi32>")
    for a, b in ([10, 11, 12], [20, 21, 22]), ([7, -3, 0], [5, 99, -8]):
        got, wanted = (run(x, "transpose", a, b)[0].tolist() for x in (module, _INTERLEAVE))
        if got != wanted:
            raise NotYet(f"{a} and {b} give {got}, and not {wanted}.")
    return "It gives what vector.interleave gives, an op that exists for this shuffle."


@check
def locates_each_position(locate, program, pipeline):
    expect_function(locate)
    for left, right in (2, 3), (3, 1), (1, 4), (2, 2):
        a, b = f"vector<{left}xi32>", f"vector<{right}xi32>"
        text = f"func.func @f(%a: {a}, %b: {b}) {{ vector.shuffle %a, %b [0] : {a}, {b} return }}"
        [op] = ops_named(irkit.parse(text), "vector.shuffle")
        places = [(op.lhs, n) for n in range(left)] + [(op.rhs, n) for n in range(right)]
        for position, (operand, lane) in enumerate(places):
            if locate(op, position) not in ((operand, lane), [operand, lane]):
                given = f"With operands of {left} and {right} lanes, position {position}"
                raise NotYet(
                    f"{given} should give op.{'lhs' if operand is op.lhs else 'rhs'}, {lane}."
                )
    if found := irkit.blame(program, pipeline):
        raise NotYet(f"`locate` is right, but blame says: {str(found).splitlines()[0]}")
    return "Each position is right, whichever operand is longer, and blame finds no fault."


_ANOTHER_KERNEL = """
func.func @fill(%data: memref<9xi32>) {
  %one = arith.constant 1 : i32
  affine.parallel (%i) = (0) to (9) { affine.store %one, %data[%i] : memref<9xi32> }
  return
}"""


@check
def lists_the_opcodes(opcodes, binary):
    expect_function(opcodes)
    another = irkit.disassemble(irkit.apply(_ANOTHER_KERNEL, TO_VULKAN))
    for which, each in ("this shader", binary.disassembly), ("another shader", another.disassembly):
        wanted = [instruction.opcode for instruction in each.instructions[5:]]
        got = opcodes(np.frombuffer(each.data, "<u4").tolist())
        if not isinstance(got, list):
            raise NotYet(f"It should return a list, and returns one of type {type(got).__name__}.")
        for number, (a, b) in enumerate(zip(got, wanted, strict=False)):
            if a != b:
                raise NotYet(f"In {which}, instruction {number} has the opcode {b}, and not {a!r}.")
        if len(got) != len(wanted):
            found = f"In {which} it finds {len(got)} of {len(wanted)} instructions"
            raise NotYet(f"{found}. A length is word >> 16.")
    return "It lists every instruction of this shader, and of another."


@check
def city_comes_before_name():
    plan = irkit.apply(cell_module("cities"), "canonicalize")
    people = [(1, "Ada", "Oslo"), (2, "Bo", "Lima"), (3, "Cy", "Oslo")]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table people (id, name, city)")
        database.executemany("insert into people values (?, ?, ?)", people)
        result = database.execute(irkit.substrait.to_sql(plan))
        labels, rows = [column[0] for column in result.description], result.fetchall()
    if labels != ["city", "name"]:
        raise NotYet(f"Keep the labels city and name. They are now {' and '.join(labels)}.")
    if rows != (wanted := [(city, name) for _, name, city in people]):
        raise NotYet(f"It gives {rows}, and not {wanted}.")
    return f"Its SQL gives {rows}."


@check
def finds_the_last_pass(removed_by, trace):
    expect_function(removed_by)
    loop = "func.func @f() { affine.for %i = 0 to 4 {} return }"
    another = irkit.trace(loop, "lower-affine,convert-scf-to-cf")
    for each, text, wanted, why in (
        (trace, "math.exp", "iree-codegen-math-transform", "some are left after the other passes"),
        (trace, "arith.shli", "iree-convert-to-llvm", "it goes, comes back, and goes again"),
        (trace, "vm.call", None, "it is still there at the end"),
        (trace, "tosa.add", None, "it is never there"),
        (another, "scf.for", "convert-scf-to-cf", "this is another trace"),
    ):
        if (got := removed_by(each, text)) != wanted:
            raise NotYet(f"For {text} it gives {got!r}, and not {wanted!r}: {why}.")
    return "It is right for this log, and for a trace of irkit's own passes."


@check
def masked_lanes_never_win():
    module = cell_module("mended")
    expect_signature(module, "main", "(vector<4xf32>, vector<4xi1>) -> f32")
    if left := {op.name for op in module.walk() if op.dialect == "vector"}:
        raise NotYet(f"A lowering must do without {', '.join(sorted(left))}.")
    scores = [-8, -2, -6, -4], [3, 9, 1, 5], [-np.inf] * 4, [1, np.nan, -2, 0]
    for lanes, mask in product(np.float32(scores), product([True, False], repeat=4)):
        [got] = run(module, "main", lanes, mask)
        wanted = lanes.max(initial=-np.inf, where=np.array(mask))
        if got is None or not np.array_equal(got, wanted, equal_nan=True):
            given = f"For {lanes.tolist()} under the mask {np.int8(mask).tolist()}"
            raise NotYet(f"{given} it gives {got}, and not {wanted}.")
    return "It is right under all 16 masks, also for lanes that are infinite or NaN."
