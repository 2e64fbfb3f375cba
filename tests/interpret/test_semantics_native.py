"""Holds each op's scalar semantics against the machine code that MLIR makes for it."""

import math
import random
from itertools import product
from pathlib import Path

import pytest

import irkit
from irkit import ir
from irkit.interpret import UndefinedBehavior
from irkit.interpret.numbers import from_bits, to_bits
from irkit.interpret.scalars import kernel_of
from support import run_tool, tool

TO_LLVM = [
    "--lower-vector-mask",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def mlir_opt(text, *flags):
    done = run_tool("mlir-opt-22", text, *flags)
    assert not done.returncode, done.stderr
    return done.stdout


def native_output(lowered):
    folder = Path(tool("mlir-runner-22")).resolve().parents[1] / "lib"
    libraries = ",".join(str(folder / f"libmlir_{c}runner_utils.so") for c in ("c_", ""))
    flags = "-e", "main", "--entry-point-result=void", f"--shared-libs={libraries}"
    done = run_tool("mlir-runner-22", lowered, *flags)
    assert not done.returncode, done.stderr
    return done.stdout


def extremes(type):
    """Bit patterns."""
    if isinstance(type, ir.FloatType):
        format = type.format
        plain = [format.encode(x) for x in (0.0, 0.1, 0.5, 1.0, 2.5, 3.0, 200.0, math.inf)]
        sizes = [*plain, 1, format.largest]
        return [*sizes, *[bits | format.sign_bit for bits in sizes], format.nan]
    width = type.width
    sizes = 0, 1, 2, 7, width - 1, (1 << width - 1) - 1, 1 << width - 1, (1 << 60) + (1 << 36) + 1
    return sorted({number % (1 << width) for size in sizes for number in (size, -size)})


def printing(value, type):
    """Lines that print a value's bits, 64 at a time. All NaNs print alike."""
    word, lines = f"i{type.width}", []
    if isinstance(type, ir.FloatType):
        lines += [
            f"{value}_nan = arith.cmpf uno, {value}, {value} : {type}",
            f"{value}_raw = arith.bitcast {value} : {type} to {word}",
            f"{value}_ones = arith.constant -1 : {word}",
            f"{value}_bits = arith.select {value}_nan, {value}_ones, {value}_raw : {word}",
        ]
        value += "_bits"
    if type.width <= 64:
        return [*lines, f"vector.print {value} : {'index' if type is ir.index else word}"]
    for shift in range(0, type.width, 64):
        lines += [
            f"{value}_by{shift} = arith.constant {shift} : {word}",
            f"{value}_at{shift} = arith.shrui {value}, {value}_by{shift} : {word}",
            f"{value}_{shift} = arith.trunci {value}_at{shift} : {word} to i64",
            f"vector.print {value}_{shift} : i64",
        ]
    return lines


def program(cases, samples=40):
    """Calls each op on the operands for which it is defined. Also, what each output line is of."""
    functions, calls, labels, rng = [], [], [], random.Random(0)
    for number, (line, spelled) in enumerate(cases):
        parameters = ", ".join(f"%{n}: {type}" for n, type in zip("abc", spelled, strict=False))
        head = f"func.func @f{number}({parameters}) {{\n{line}\n"
        op = irkit.parse(head + "return }").walk()[2]
        prints = [text for value in op.results for text in printing(value.name, value.type)]
        functions.append(head + "\n".join(prints) + "\nreturn }")
        types = ir.types_of(op.operands)
        points = list(product(*map(extremes, types)))
        for point in rng.sample(points, min(samples, len(points))):
            values = list(map(from_bits, point, types))
            if is_specified(op, values):
                names = [f"%v{len(calls)}_{i}" for i in range(len(point))]
                for name, value, type in zip(names, values, types, strict=True):
                    literal = hex(to_bits(value, type)) if isinstance(value, float) else value
                    calls.append(f"{name} = arith.constant {literal} : {type}")
                calls.append(f"call @f{number}({', '.join(names)}) : ({', '.join(spelled)}) -> ()")
                labels += [(line, values)] * sum(text.startswith("vector") for text in prints)
    return "\n".join([*functions, "func.func @main() {", *calls, "return }"]), labels


def is_specified(op, values):
    if op.name == "arith.remsi" and values == [-(1 << op.result.type.width - 1), -1]:
        return False  # it is 0, but MLIR lowers it to a division that traps
    if op.name.endswith(("numf", "mumf")) and values == [0, 0]:
        return False  # MLIR's --arith-expand does not order the two zeros
    try:
        result = kernel_of(op)(*values)
    except UndefinedBehavior:
        return False
    return result not in (None, (None, None))


def alike(forms, types, arity):
    operands = ", ".join(["%a", "%b", "%c"][:arity])
    return [
        (f"%r = {form} {operands} : {type}", [type] * arity) for form in forms for type in types
    ]


def named(prefix, names, suffix=""):
    return [f"{prefix}{name}{suffix}" for name in names.split()]


def intrinsic(names, types, arity):
    operands = ", ".join(["%a", "%b", "%c"][:arity])
    return [
        (f'%r = "{name}"({operands}) : ({", ".join([t] * arity)}) -> {t}', [t] * arity)
        for name in named("llvm.intr.", names)
        for t in types
    ]


def casts(names, sources, targets):
    pairs = product(named("arith.", names), sources, targets)
    return [(f"%r = {name} %a : {source} to {target}", [source]) for name, source, target in pairs]


INTEGERS, FLOATS = ("i1", "i5", "i32", "i64", "i100"), ("f16", "f32", "f64")
DIVISIONS = "divui divsi ceildivui ceildivsi floordivsi remui remsi"
GROUPS = {
    "integers": [
        *alike(named("arith.", "addi subi muli andi ori xori shli shrui shrsi"), INTEGERS, 2),
        *alike(named("arith.", "maxsi maxui minsi minui"), INTEGERS, 2),
    ],
    "divisions": alike(named("arith.", DIVISIONS), INTEGERS[1:4], 2),
    "comparisons": [
        *alike(named("arith.cmpi ", "eq ne slt sle sgt sge ult ule ugt uge", ","), ["i1", "i8"], 2),
        *alike(named("arith.cmpf ", "false oeq ogt oge olt ole one ord", ","), ["f32"], 2),
        *alike(named("arith.cmpf ", "ueq ugt uge ult ule une uno true", ","), ["f32"], 2),
    ],
    "extended": [
        (f"%r, %s = arith.{name} %a, %b : {type}{', i1' * name.startswith('add')}", [type] * 2)
        for name in ("addui_extended", "mulsi_extended", "mului_extended")
        for type in INTEGERS[:4]
    ],
    "floats": [
        *alike(named("arith.", "addf subf mulf divf remf"), FLOATS, 2),
        *alike(named("arith.", "maximumf minimumf maxnumf minnumf"), FLOATS[1:], 2),
        *alike(["arith.negf"], FLOATS, 1),
    ],
    "casts": [
        *casts("extsi extui", ["i1", "i5"], ["i32", "i100"]),
        *casts("trunci", ["i64", "i100"], ["i1", "i5"]),
        *casts("index_cast index_castui", ["i5", "i100"], ["index"]),
        *casts("index_cast index_castui", ["index"], ["i5", "i100"]),
        *casts("sitofp uitofp", ["i1", "i32", "i64"], FLOATS[1:]),
        *casts("fptosi fptoui", FLOATS[1:], ["i8", "i64"]),
        *casts("extf", FLOATS[:2], ["f64"]),
        *casts("truncf", ["f32"], ["f16"]),
        *casts("truncf", ["f64"], ["f32"]),
    ],
    "math": [
        *alike(named("math.", "absf ceil floor trunc round roundeven sqrt rsqrt"), FLOATS[1:], 1),
        *alike(named("math.", "exp exp2 log log2 log10 sin cos tan asin acos atan"), ["f64"], 1),
        *alike(named("math.", "sinh cosh tanh"), ["f64"], 1),
        *alike(named("math.", "isnan isfinite"), ["f32"], 1),
        *alike(named("math.", "copysign powf atan2"), ["f64"], 2),
        *alike(["math.fma"], FLOATS[1:], 3),
        *alike(named("math.", "absi ctlz cttz ctpop"), INTEGERS[1:], 1),
    ],
    "intrinsics": [
        *intrinsic("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", ["i8", "i64"], 2),
        *intrinsic("scmp ucmp", ["i8"], 2),
        *intrinsic("bswap bitreverse", ["i32"], 1),
        *intrinsic("fshl fshr", ["i5", "i32"], 3),
    ],
}


def differences(labels, wanted, found):
    lines = zip(labels, wanted.splitlines(), found.splitlines(), strict=True)
    return [line for line in lines if line[1] != line[2]]


@pytest.mark.parametrize("group", GROUPS)
def test_extreme_values(group):
    text, labels = program(GROUPS[group])
    lowered = mlir_opt(text, *TO_LLVM)
    wanted = native_output(lowered)
    assert len(labels) > 100
    assert differences(labels, wanted, irkit.run(text).output) == []
    assert differences(labels, wanted, irkit.run(lowered).output) == []
