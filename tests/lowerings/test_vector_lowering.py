"""Lowered vector programs print what the interpreter prints for the originals."""

import random

import pytest

import irkit
from native import VECTORS, native_output
from support import irkit_opt
from vector_programs import FLOAT_KINDS, INTEGER_KINDS, OPS, program


@pytest.mark.parametrize(
    ("pipeline", "ops"),
    [
        (VECTORS, OPS),
        (VECTORS, ["transfer", "contract"] * 4),
        ("convert-vector-to-scf{full-unroll},convert-vector-to-llvm", ["transfer"] * 6),
        (
            "convert-vector-to-scf,convert-vector-to-llvm{vector-contract-lowering=outerproduct "
            "vector-transpose-lowering=shuffle1d force-32bit-vector-indices}",
            ["contract", "transpose", "masks"] * 2,
        ),
    ],
    ids=["every op", "transfers and contractions", "unrolled", "other strategies"],
)
def test_lowered_programs_print_the_same(pipeline, ops):
    text = program(ops, random.Random(pipeline))
    assert native_output(text, pipeline) == irkit.run(text, "main").output != ""


@pytest.mark.parametrize(
    "options", ["", "full-unroll", "target-rank=0", "target-rank=2", "full-unroll target-rank=0"]
)
def test_transfers_keep_their_meaning_as_loops(options):
    text = program(["transfer"] * 10, random.Random(options))
    lowered = irkit.apply(text, f"convert-vector-to-scf{{{options}}}")
    assert irkit.run(lowered, "main").output == irkit.run(text, "main").output != ""


def test_lanes_that_are_off_never_decide_a_reduction():
    infinity = 0x7F800000
    extremes = [("i8", kind, [-128, -1, 0, 127]) for kind in INTEGER_KINDS]
    extremes += [
        ("f32", kind, [hex(infinity), hex(infinity | 1 << 31), -2.5]) for kind in FLOAT_KINDS
    ]
    functions, calls, expected = "", "", ""
    for element, kind, numbers in extremes:
        type, name = f"vector<2x{element}>", f"{kind}_{element}"
        functions += f"""
            func.func @{name}(%v: {type}, %on: vector<2xi1>) {{
              %r = vector.mask %on {{ vector.reduction <{kind}>, %v : {type} into {element} }}
                  : vector<2xi1> -> {element}
              vector.print %r : {element}
              return
            }}"""
        for count, number in enumerate(numbers):
            calls += f"""
                %{name}{count} = arith.constant dense<{number}> : {type}
                call @{name}(%{name}{count}, %on) : ({type}, vector<2xi1>) -> ()"""
            expected += {hex(infinity): "inf", hex(infinity | 1 << 31): "-inf"}.get(
                number, str(number)
            )
            expected += "\n"
    mask = "%on = arith.constant dense<[false, true]> : vector<2xi1>"
    text = f"{functions}\nfunc.func @main() {{\n{mask}{calls}\nreturn\n}}"
    assert native_output(text) == expected


def fma_on(type):
    return f"""func.func @f(%a: {type}) -> {type} {{
      %r = vector.fma %a, %a, %a : {type}
      return %r : {type}
    }}"""


def test_a_long_unrolling_is_not_taken_for_a_rewrite_loop():
    text = fma_on("vector<700x1x4xf32>")
    lowered = irkit.apply(text, "convert-vector-to-llvm")
    assert sum(op.name == "llvm.intr.fma" for op in lowered.walk()) == 700


def test_a_huge_vector_is_an_error_and_is_not_unrolled():
    text = fma_on("vector<1000000000x4xf32>")
    with pytest.raises(irkit.Error, match="is too large to lower") as caught:
        irkit.apply(text, "convert-vector-to-llvm")
    assert caught.value.diagnostics[0].line == 2


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--convert-vector-to-llvm=vector-contract-lowering=llvmintr", "use dot or outerproduct"),
        ("--convert-vector-to-llvm=enable-amx", "has no option 'enable-amx'"),
        ("--convert-vector-to-scf=target-rank=-1", "not a valid value for 'target-rank'"),
    ],
)
def test_options_that_are_not_implemented_are_refused(flag, message):
    done = irkit_opt("", flag)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_matmul_with_only_scalable_rows_is_no_outer_product():
    text = """func.func @f(%a: vector<[2]x2xf32>, %b: vector<2x2xf32>) -> vector<[2]x2xf32> {
      %r = vector.contract {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
        affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>
      ]} %a, %b, %a : vector<[2]x2xf32>, vector<2x2xf32> into vector<[2]x2xf32>
      return %r : vector<[2]x2xf32>
    }"""
    lowered = irkit.apply(text, "convert-vector-to-llvm{vector-contract-lowering=outerproduct}")
    assert "vector.contract" in str(lowered)
